"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from arena.errors import InputError, RunError


def detect_encoding(head: bytes) -> str:
    """The codec of a JSON text that starts with `head` (four bytes or more); it drops any BOM."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # JSON opens with an ASCII character, so a zero byte gives UTF-16 away without a BOM.
    if head[:1] == b"\0":
        return "utf-16-be"
    if head[1:2] == b"\0":
        return "utf-16-le"
    return "utf-8-sig"


def decode_text(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or UTF-32, or failing UTF-8 the Windows "ANSI" code page."""
    encoding = detect_encoding(data[:4])
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding == "utf-8-sig":
            try:
                return data.decode("cp1252")
            except UnicodeDecodeError:
                pass
        raise InputError(f"not readable as text at byte {error.start}; save it as UTF-8") from None


def prepare_output(path: Path) -> None:
    """Refuse an output file that cannot be written, before any work is spent on it.

    Also removes the drafts of it that killed runs have left.
    """
    if path.is_dir():
        raise InputError(f"{path}: is a directory; name a file")
    if not path.parent.is_dir():
        raise InputError(f"{path}: the directory {path.parent} does not exist")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"{path}: no permission to write in {path.parent}")
    for draft in path.parent.glob(f".{glob.escape(path.name)}.*.tmp"):
        with suppress(ValueError, OverflowError, OSError):
            if not _is_running(int(draft.suffixes[-2][1:])):
                draft.unlink()


def _is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)  # sends nothing
    except ProcessLookupError:
        return False
    return True


@contextmanager
def atomic_writer(path: Path) -> Iterator[BinaryIO]:
    """Open a file that replaces `path` only once the block has ended without an error."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise RunError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes) -> None:
    with atomic_writer(path) as file:
        file.write(data)
