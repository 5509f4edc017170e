"""A destination for hands that only ever holds whole ones."""

import fcntl
import gzip
import os
import select
import stat
import weakref
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

from arena.errors import InputError, RunError
from arena.histories.ohh.append import mend
from arena.histories.ohh.writer import count_hands

_HAND_END = b"\n\n"
_FILE_PIECE_BYTES = 1 << 20
_READER_PATIENCE_SECONDS = 2


class HandFile:
    """A file, a `.gz` file, a pipe, or "-" for standard output.

    `next_game_number` is the first number that the file did not use when it was opened.
    """

    def __init__(
        self, path: str | os.PathLike[str], *, append: bool = False, force: bool = False
    ) -> None:
        if append and force:
            raise InputError("give --append or --force, not both")
        to_stdout = os.fspath(path) == "-"
        self.name = "standard output" if to_stdout else os.fspath(path)
        self.next_game_number, self.hands_written = 1, 0
        self._packed, self._separator = self.name.lower().endswith(".gz"), b""
        try:
            self._hold(os.dup(1) if to_stdout else self._open())
            if self._regular and not to_stdout:
                self._take_over(append, force)
        except OSError as error:
            raise InputError(f"cannot write {self.name}: {error.strerror}") from None

    def _open(self) -> int:
        return os.open(self.name, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o666)

    def _hold(self, descriptor: int) -> None:
        self._descriptor, self._release = descriptor, weakref.finalize(self, os.close, descriptor)
        self._regular = stat.S_ISREG(os.fstat(descriptor).st_mode)

    def _take_over(self, append: bool, force: bool) -> None:
        try:
            self._lock()
            if force:
                os.ftruncate(self._descriptor, 0)
            elif os.fstat(self._descriptor).st_size:
                if not append:
                    raise InputError(
                        f"{self.name} already exists: add to it with --append, "
                        "or replace it with --force"
                    )
                self._resume()
        except BaseException:
            self.close()
            raise

    def _lock(self) -> None:
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{self.name} is being written by another run") from None
        except OSError:
            pass  # some network file systems have no locks

    def _resume(self) -> None:
        try:
            self._packed, last_game_number, self._separator = mend(Path(self.name))
        except InputError as error:
            raise InputError(f"cannot append to {self.name}: {error}") from None
        self.next_game_number = last_game_number + 1
        if not os.path.samestat(os.fstat(self._descriptor), Path(self.name).stat()):
            self.close()  # a torn gzip file is mended by replacing it
            self._hold(self._open())
            self._lock()

    def write(self, data: bytes) -> None:
        """Add hands, each ending in a blank line. If that fails, as many as fit are kept."""
        if not self._release.alive:
            raise RunError(f"cannot write {self.name}: it has been closed")
        # A pipe takes a small write whole or not at all.
        size = _FILE_PIECE_BYTES if self._regular or self._packed else select.PIPE_BUF
        try:
            for piece in _pieces(data, size):
                try:
                    self._put(piece)
                except OSError:
                    if not self._regular:
                        raise
                    for hand in _pieces(piece, 0):
                        self._put(hand)
        except OSError as error:
            cause = "its reader has closed the pipe" if isinstance(error, BrokenPipeError) else None
            raise RunError(
                f"cannot write {self.name}: {cause or error.strerror}; "
                f"{self.hands_written:,} whole hands were written"
            ) from None

    def _put(self, hands: bytes) -> None:
        """Write all of `hands` or none. Each piece of a gzip file is a complete member."""
        data, count = self._separator + hands, self.hands_written + count_hands(hands)
        if self._packed:
            data = gzip.compress(data, compresslevel=1, mtime=0)
        before = os.fstat(self._descriptor).st_size if self._regular else 0
        sent: list[int] = []
        try:
            while sum(sent) < len(data):
                self._send(data[sum(sent) :], sent)
        except BaseException as error:
            if self._regular and sum(sent) < len(data):
                os.ftruncate(self._descriptor, before)
                os.lseek(self._descriptor, before, os.SEEK_SET)
            elif sent and not isinstance(error, OSError):
                self._finish(data, sent)
            raise
        finally:
            if sum(sent) == len(data):
                self._separator, self.hands_written = b"", count

    def _send(self, data: bytes, sent: list[int]) -> None:
        try:
            # No bytecode runs between the write and the note of its size, so no Ctrl-C can.
            sent.extend(map(os.write, [self._descriptor], [data]))
        except BlockingIOError:
            select.select([], [self._descriptor], [])

    def _finish(self, data: bytes, sent: list[int]) -> None:
        """A pipe cannot take bytes back, so complete the hand unless its reader has stalled."""
        with suppress(OSError):
            while sum(sent) < len(data):
                if not select.select([], [self._descriptor], [], _READER_PATIENCE_SECONDS)[1]:
                    return
                self._send(data[sum(sent) : sum(sent) + select.PIPE_BUF], sent)

    def close(self) -> None:
        try:
            self._release()
        except OSError as error:
            raise RunError(f"cannot write {self.name}: {error.strerror}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _pieces(data: bytes, size: int) -> Iterator[bytes]:
    """Runs of whole hands of at most `size` bytes, or else single hands."""
    start = 0
    while start < len(data):
        end = data.rfind(_HAND_END, start, start + size)
        if end < 0:
            end = data.index(_HAND_END, start)
        yield data[start : end + len(_HAND_END)]
        start = end + len(_HAND_END)
