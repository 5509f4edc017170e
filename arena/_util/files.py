"""Writes files whole or not at all. `outputs` decides whether a user's file may be written."""

import glob
import hashlib
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from arena.errors import InputTypeError, RunError

DASH = "-"  # where a command takes it, it stands for standard output
STDOUT = (DASH, "/dev/stdout")

_MAX_NAME_BYTES = 230  # leaves room for a suffix within the usual limit of 255


def as_path(name: str, value: object) -> Path:
    """A path that a user has passed, or an InputError that calls it `name`."""
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or "\0" in text:
        raise InputTypeError(f"{name} must be a path, not {value!r:.60}")
    return Path(text)


def is_stream(path: Path) -> bool:
    """Whether it cannot be replaced by name: a pipe, a device, or /dev/fd/N of a deleted file."""
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return not (stat.S_ISREG(status.st_mode) and status.st_nlink)


def hidden_beside(path: Path, suffix: str) -> Path:
    name = os.fsencode(path.name)
    stem = path.name if len(name) <= _MAX_NAME_BYTES else hashlib.sha256(name).hexdigest()
    return path.with_name(f".{stem}.{suffix}")


def remove_drafts(path: Path) -> None:
    """Remove what killed writers have left. The caller must hold the file's lock."""
    start = hidden_beside(path, "").name
    for draft in path.parent.glob(f"{glob.escape(start)}*.tmp"):
        if draft.name.removeprefix(start).removesuffix(".tmp").isdigit():
            with suppress(OSError):
                draft.unlink()


@contextmanager
def atomic_writer(path: Path, name: str | None = None) -> Iterator[BinaryIO]:
    """A file whose content reaches `path` only once the block has ended without an error."""
    try:
        with _spooled(path) if is_stream(path) else _drafted(path.resolve()) as file:
            yield file
    except OSError as error:
        raise RunError(f"cannot write {name or path}: {error.strerror or error}") from error


@contextmanager
def _drafted(path: Path) -> Iterator[BinaryIO]:
    draft = hidden_beside(path, f"{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            with suppress(OSError):  # there is no old file, or it cannot be given away
                shutil.copymode(path, draft)
                os.chown(draft, path.stat().st_uid, path.stat().st_gid)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _spooled(path: Path) -> Iterator[BinaryIO]:
    with tempfile.TemporaryFile() as file:  # some formats seek as they write
        yield file
        file.seek(0)
        with path.open("wb") as stream:
            shutil.copyfileobj(file, stream)


def write_atomically(path: Path, data: bytes) -> None:
    with atomic_writer(path) as file:
        file.write(data)
