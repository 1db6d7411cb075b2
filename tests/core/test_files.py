import errno
import os
import subprocess
import sys

import psutil
import pytest

from lexsmith import InputError
from lexsmith.core.files import Destination


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "weights").write_text("old")
    return tmp_path / "model"


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt),
        (OSError(errno.ENOSPC, "No space left on device"), InputError),
    ],
)
def test_a_fault_leaves_the_old_folder_and_nothing_else(folder, fault, raised):
    with pytest.raises(raised), Destination(folder, overwrite=True).writing() as scratch:
        scratch.mkdir()
        (scratch / "weights").write_text("half")
        raise fault
    assert (folder / "weights").read_text() == "old"
    assert list(folder.parent.iterdir()) == [folder]


def test_a_folder_is_replaced_whole_and_only_on_request(folder):
    with pytest.raises(InputError, match="--overwrite"), Destination(folder).writing():
        pass
    with Destination(folder, overwrite=True).writing() as scratch:
        scratch.mkdir()
        (scratch / "new").write_text("new")
    assert [path.name for path in folder.iterdir()] == ["new"]


def test_an_input_is_never_replaced(folder):
    with pytest.raises(InputError, match="would replace the input"):
        Destination(folder, overwrite=True).check([folder / "weights"])


WRITER = """
import pathlib, sys
from lexsmith.core.files import Destination
with Destination(pathlib.Path(sys.argv[1])).writing() as scratch:
    scratch.write_text("confidential")
    print(flush=True)
    input()
"""


@pytest.fixture
def writer(tmp_path):
    """A run that is half-way through its output."""
    command = [sys.executable, "-c", WRITER, tmp_path / "out.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process


def test_a_killed_run_leaves_nothing(writer, tmp_path):
    (watcher,) = psutil.Process(writer.pid).children()
    writer.kill()
    while any(tmp_path.iterdir()) and watcher.is_running() and watcher.status() != psutil.STATUS_ZOMBIE:
        psutil.wait_procs([watcher], timeout=0.05)
    assert not list(tmp_path.iterdir())


def test_the_next_run_removes_what_a_power_cut_left(writer, tmp_path):
    psutil.Process(writer.pid).children()[0].kill()
    writer.kill()
    writer.wait()
    assert list(tmp_path.rglob("out.csv"))
    Destination(tmp_path / "other.csv").check()
    assert not list(tmp_path.iterdir())


def test_a_live_run_keeps_its_folder(writer, tmp_path):
    with Destination(tmp_path / "own.csv").writing() as scratch:
        scratch.write_text("own")
        Destination(tmp_path / "other.csv").check()
    writer.communicate(b"\n")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "out.csv": "confidential",
        "own.csv": "own",
    }


def test_a_folder_without_a_lock_is_removed_once_it_is_old(tmp_path):
    for name in (".lexsmith-old_1234", ".lexsmith-new_1234", ".lexsmith-my-notes"):
        (tmp_path / name).mkdir(mode=0o700)
        os.utime(tmp_path / name, None if "new" in name else (0, 0))
    Destination(tmp_path / "out.csv").check()
    assert {path.name for path in tmp_path.iterdir()} == {".lexsmith-new_1234", ".lexsmith-my-notes"}
