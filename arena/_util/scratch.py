"""A temporary folder for a confined bot or a build. A later run removes one that was left."""

import fcntl
import os
import shutil
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

_PREFIX = "arena-scratch-"


class Scratch:
    """The folder is locked while it is in use. The system frees the lock of a killed run."""

    def __init__(self) -> None:
        self.path, descriptor = _new_locked_folder()
        self.remove = weakref.finalize(self, _remove, self.path, descriptor)


def remove_abandoned_scratch() -> None:
    """Delete the folders that this user's killed runs and workers have left."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):  # it is in use, or has just gone
            if folder.lstat().st_uid == os.getuid():
                _remove(str(folder), _lock(str(folder)))


def _new_locked_folder() -> tuple[str, int]:
    while True:  # another run may remove the folder before it is locked
        folder = tempfile.mkdtemp(prefix=_PREFIX)
        with suppress(FileNotFoundError, BlockingIOError):
            descriptor = _lock(folder)
            if Path(folder).exists():
                return folder, descriptor
            os.close(descriptor)


def _lock(folder: str) -> int:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


def _remove(folder: str, descriptor: int) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    os.close(descriptor)
