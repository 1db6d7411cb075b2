import errno

import pytest

from lexsmith import InputError
from lexsmith.core.atomic import check_output, writing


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
    with pytest.raises(raised), writing(folder, overwrite=True) as scratch:
        scratch.mkdir()
        (scratch / "weights").write_text("half")
        raise fault
    assert (folder / "weights").read_text() == "old"
    assert list(folder.parent.iterdir()) == [folder]


def test_a_folder_is_replaced_whole_and_only_on_request(folder):
    with pytest.raises(InputError, match="--overwrite"), writing(folder):
        pass
    with writing(folder, overwrite=True) as scratch:
        scratch.mkdir()
        (scratch / "new").write_text("new")
    assert [path.name for path in folder.iterdir()] == ["new"]


def test_an_input_is_never_replaced(folder):
    with pytest.raises(InputError, match="would replace the input"):
        check_output(folder, overwrite=True, inputs=[folder / "weights"])
