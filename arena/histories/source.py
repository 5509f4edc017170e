"""From the bytes of a history file to its lines and hands, in constant memory."""

import re
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO, NamedTuple

from arena._util.text import decode_text
from arena.errors import InputError
from arena.histories.parsed_hand import InvalidHand

GZIP_MAGIC = b"\x1f\x8b"
MAX_HAND_BYTES = 32 << 20
TOO_LONG = f"the hand is longer than the limit of {MAX_HAND_BYTES >> 20} MB"
CUT_SHORT = "the hand is cut short"
NOT_A_HAND = "this text is not a hand"
TORN_GZIP = "the gzip data is cut short"
_GZIP_WBITS = 16 + zlib.MAX_WBITS  # tells zlib to expect a gzip header
_BLOCK_BYTES = 1 << 18
_SAMPLE_BYTES = 200
_NO_BREAK_SPACE = re.compile(rb"\xc2?\xa0|\xe2\x80[\x87\xaf]")  # in UTF-8 or Windows-1252


class Piece(NamedTuple):
    """The text of one hand, or with a `problem` the first bytes of a stretch that is none."""

    text: bytes
    offset: int
    line: int
    problem: str | None = None


class Blocks:
    """A file's bytes, unpacked if gzip. Afterwards `damage` says why that stopped early."""

    def __init__(self, file: BinaryIO) -> None:
        head = file.read(4)
        self.packed = head.startswith(GZIP_MAGIC)
        self.damage: str | None = None
        self._stored = chain([head], iter(partial(file.read, _BLOCK_BYTES), b""))

    def __iter__(self) -> Iterator[bytes]:
        return self._unpacked() if self.packed else self._stored

    def _unpacked(self) -> Iterator[bytes]:
        # The gzip module would lose the last hands of a torn file.
        member = zlib.decompressobj(_GZIP_WBITS)
        for stored in self._stored:
            while stored:
                try:
                    yield member.decompress(stored, _BLOCK_BYTES)
                except zlib.error as error:
                    self.damage = f"the gzip data is damaged, and the rest unreadable ({error})"
                    return
                if member.eof:
                    self.damage, stored = None, member.unused_data
                    member = zlib.decompressobj(_GZIP_WBITS)
                else:
                    self.damage, stored = TORN_GZIP, member.unconsumed_tail
        yield member.flush()


def lines_of(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Lines with their endings, of any convention. One beyond the limit of a hand is cut."""
    unfinished: list[bytes] = []
    size = 0
    for block in blocks:
        if b"\n" in block or b"\r" in block:
            *whole, last = b"".join([*unfinished, block]).splitlines(keepends=True)
            yield from whole
            unfinished, size = [last], len(last)
        elif size <= MAX_HAND_BYTES:
            unfinished.append(block)
            size += len(block)
    yield from b"".join(unfinished).splitlines(keepends=True)


class PieceBuilder:
    """Gathers lines into pieces, and keeps count of where each began."""

    def __init__(self) -> None:
        self._lines: list[bytes] = []
        self._offset, self._line = 0, 1  # where the piece starts
        self._size, self._count = 0, 0  # its bytes and its whole lines

    def add(self, line: bytes) -> None:
        if self._size <= MAX_HAND_BYTES:
            self._lines.append(line)
        self._size += len(line)
        self._count += line.endswith((b"\n", b"\r"))

    def take(self, problem: str | None = None) -> Piece:
        text = b"".join(self._lines)
        problem = TOO_LONG if self._size > MAX_HAND_BYTES else problem
        piece = Piece(text[:_SAMPLE_BYTES] if problem else text, self._offset, self._line, problem)
        self._offset += self._size
        self._line += self._count
        self._lines, self._size, self._count = [], 0, 0
        return piece


def with_plain_spaces(text: bytes) -> bytes:
    """For matching text from a web page or an e-mail. Every other byte keeps its place."""
    if text.isascii():
        return text
    return _NO_BREAK_SPACE.sub(lambda found: b" " * len(found[0]), text)


def hand_text(data: bytes) -> str:
    try:
        return data.decode("ascii") if data.isascii() else decode_text(data)
    except InputError as error:
        raise InvalidHand(str(error)) from None
