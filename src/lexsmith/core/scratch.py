"""The hidden folder in which an output is made. It holds users' text, so it never outlives its run.

Its owner removes it. If the owner is killed, a watching process does. After a power cut, the next run does.
"""

import re
import shutil
import sqlite3
import stat
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

NEW, OLD = "new", "old"
"""Inside it: the folder for the output, and the one for what the output replaces."""

_LOCK = "lexsmith.lock"
_NAME = re.compile(r"\.lexsmith-[a-z0-9_]{8}")
_DAY = 24 * 3600
# Its standard input closes when the owner ends, however that happens.
_WATCHER = """import sys
sys.stdin.read()
sys.path.insert(0, sys.argv[1])
from lexsmith.core.scratch import Path, discard
discard(Path(sys.argv[2]))"""


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    with ExitStack() as stack:
        folder = Path(tempfile.mkdtemp(prefix=".lexsmith-", dir=parent))
        watcher = stack.enter_context(
            subprocess.Popen(
                [sys.executable, "-I", "-c", _WATCHER, Path(__file__).parents[2], folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        )
        stack.callback(watcher.kill)
        stack.callback(discard, folder)
        # Where the file system has no locks, no other run can take this one either.
        with suppress(sqlite3.Error):
            stack.callback(_locked(folder).close)
        (folder / NEW).mkdir()
        yield folder


def discard(folder: Path) -> None:
    """An output that had stepped aside for a new one returns, if the new one did not arrive."""
    for old in (folder / OLD).glob("*"):
        if not (folder.parent / old.name).exists():
            old.rename(folder.parent / old.name)
    shutil.rmtree(folder, ignore_errors=True)


def sweep(parent: Path) -> None:
    """Remove the scratch folders whose run has ended."""
    for folder in parent.glob(".lexsmith-*"):
        # Another user's cannot be read, and a live run's cannot be locked.
        with suppress(OSError, sqlite3.Error):
            if _NAME.fullmatch(folder.name) and not folder.is_symlink() and _is_abandoned(folder):
                discard(folder)


def _locked(folder: Path) -> sqlite3.Connection:
    """SQLite's is the standard library's one lock that works on every system and ends with its process."""
    connection = sqlite3.connect(folder / _LOCK, timeout=0, check_same_thread=False)
    try:
        connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _is_abandoned(folder: Path) -> bool:
    if (folder / NEW).is_dir() and (folder / _LOCK).exists():
        _locked(folder).close()
        return True
    # Version 0.2 took no lock.
    changed = max(path.lstat().st_mtime for path in (folder, *folder.rglob("*")))
    return stat.S_IMODE(folder.stat().st_mode) == 0o700 and time.time() - changed > _DAY
