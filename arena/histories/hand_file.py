"""A destination for hands that only ever holds whole ones."""

import gzip
import os
import select
import stat
import weakref
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import Self

from arena._util.files import DASH
from arena._util.numbers import switch
from arena._util.output_kinds import is_hand_history
from arena._util.outputs import Output
from arena.errors import InputError, RunError
from arena.histories.append import Ending, format_of_file, mend
from arena.histories.formats import WRITERS
from arena.histories.hand_ends import count_hands

_FILE_PIECE_BYTES = 1 << 20
_STALLED_READER_SECONDS = 2
_STANDARD_OUTPUT = 1


class HandFile:
    """A file, a `.gz` file, a pipe, or "-" for standard output.

    `ending` tells what the file held when it was opened. With `any_format`, a file that is appended
    to keeps the format that it has. `keep` is the range of game numbers that it may keep.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        format: str = "ohh",
        *,
        append: bool = False,
        force: bool = False,
        any_format: bool = False,
        keep: range | None = None,
        advice: str = "add to it with --append, or replace it with --force",
        inputs: Iterable[str | os.PathLike[str]] = (),
    ) -> None:
        append, force = switch("--append", append), switch("--force", force)
        if append and force:
            raise InputError("give --append or --force, not both")
        self.format, self.hands_written = format, 0
        held = ExitStack()
        self._release = weakref.finalize(self, held.close)
        try:
            if path == DASH:
                self.name = "standard output"
                self.ending = Ending(packed=False)
                descriptor = os.dup(_STANDARD_OUTPUT)
            else:
                output = held.enter_context(
                    Output(path, force=force or append, advice=advice, inputs=inputs, in_place=True)
                )
                self.name = output.name
                self.ending = Ending(packed=output.name.lower().endswith(".gz"))
                if append and not output.is_stream and output.path.exists():
                    self._mend(output, any_format, keep)
                if force and _may_be_a_bots_data(output):
                    descriptor = os.dup(held.enter_context(output.open()).fileno())
                else:
                    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | (os.O_TRUNC if force else 0)
                    descriptor = os.open(output.path, flags, 0o666)
        except BaseException as error:
            held.close()
            if isinstance(error, OSError):
                raise InputError(f"cannot write {path}: {error.strerror}") from None
            raise
        held.callback(os.close, descriptor)
        self._descriptor = descriptor
        self._regular = stat.S_ISREG(os.fstat(descriptor).st_mode)
        self._packed, self._separator = self.ending.packed, self.ending.separator
        self._hand_end = WRITERS[self.format].hand_end

    def _mend(self, output: Output, any_format: bool, keep: range | None) -> None:
        if not output.path.stat().st_size:
            return
        try:
            if any_format and (found := format_of_file(output.path)) in WRITERS:
                self.format = found
            self.ending = mend(output.path, self.format, keep)
        except InputError as error:
            raise InputError(f"cannot append to {self.name}: {error}") from None

    def write(self, data: bytes) -> None:
        """Add encoded hands. If that fails, as many as fit are kept."""
        if not self._release.alive:
            raise RunError(f"cannot write {self.name}: it has been closed")
        # A pipe takes a small write whole or not at all.
        size = _FILE_PIECE_BYTES if self._regular or self._packed else select.PIPE_BUF
        try:
            for piece in _pieces(data, size, self._hand_end):
                try:
                    self._put(piece)
                except OSError:
                    if not self._regular:
                        raise
                    for hand in _pieces(piece, 0, self._hand_end):
                        self._put(hand)
        except OSError as error:
            cause = "its reader has closed the pipe" if isinstance(error, BrokenPipeError) else None
            raise RunError(
                f"cannot write {self.name}: {cause or error.strerror}; "
                f"{self.hands_written:,} whole hands were written"
            ) from None

    def _put(self, hands: bytes) -> None:
        """Write all of `hands` or none. Each piece of a gzip file is a complete member."""
        data = self._separator + hands
        count = self.hands_written + count_hands(hands, self._hand_end)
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
                if not select.select([], [self._descriptor], [], _STALLED_READER_SECONDS)[1]:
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


def _may_be_a_bots_data(output: Output) -> bool:
    """A bot may open it late in the run, so such a file is replaced only at the end."""
    path = output.path
    if output.is_stream or not (path.is_file() and path.stat().st_size):
        return False
    return os.access(path.parent, os.W_OK) and not is_hand_history(path)


def _pieces(data: bytes, size: int, hand_end: bytes) -> Iterator[bytes]:
    """Runs of whole hands of at most `size` bytes, or else single hands."""
    start = 0
    while start < len(data):
        end = data.rfind(hand_end, start, start + size)
        if end < 0:
            end = data.index(hand_end, start)
        yield data[start : end + len(hand_end)]
        start = end + len(hand_end)
