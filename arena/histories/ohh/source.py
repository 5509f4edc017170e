"""From the bytes of a history file to the text of each hand, in constant memory."""

import re
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO, NamedTuple

from arena.histories.ohh import json_scan

GZIP_MAGIC = b"\x1f\x8b"
MAX_HAND_BYTES = 4 << 20
CUT_SHORT = "the hand is cut short"
TORN_GZIP = "the gzip data is cut short"
_BLOCK_BYTES = 1 << 18
_PROBLEMS = {
    json_scan.UNFINISHED: CUT_SHORT,
    json_scan.INTERRUPTED: CUT_SHORT,
    json_scan.TOO_DEEP: f"the hand is nested deeper than the limit of {json_scan.MAX_DEPTH} levels",
}
# Brackets and commas let a JSON list of hands through; joined files have a BOM in the middle.
_BETWEEN_HANDS = re.compile(rb"(?:[\s\[\],]+|\xef\xbb\xbf)*+")
_NEXT_HAND = re.compile(rb'\{(?:(?<=\n\{)|\s{0,64}"ohh")', re.IGNORECASE)
_LOOKAHEAD = 80  # more than either pattern needs to decide


class Piece(NamedTuple):
    """A JSON object, or with a `problem` the first bytes of a stretch that is none."""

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
        member = zlib.decompressobj(wbits=31)
        for stored in self._stored:
            while stored:
                try:
                    yield member.decompress(stored, _BLOCK_BYTES)
                except zlib.error as error:
                    self.damage = f"the gzip data is damaged, and the rest unreadable ({error})"
                    return
                self.damage, stored = None if member.eof else TORN_GZIP, member.unconsumed_tail
                if member.eof:
                    stored, member = member.unused_data, zlib.decompressobj(wbits=31)
        yield member.flush()


class _Window:
    """The part of a stream that is being looked at."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self.data, self.at, self.offset, self.line = b"", 0, 0, 1
        self._blocks = filter(None, blocks)

    def extend(self) -> bool:
        block = next(self._blocks, None)
        if block is not None:
            self.data, self.at = self.data[self.at :] + block, 0
        return block is not None

    def move_to(self, index: int) -> None:
        self.line += self.data.count(b"\n", self.at, index)
        self.offset += index - self.at
        self.at = index

    def skip_separators(self) -> bool:
        """Move to whatever comes next, and say whether anything does."""
        while True:
            if found := _BETWEEN_HANDS.match(self.data, self.at):
                self.move_to(found.end())
            if len(self.data) - self.at > _LOOKAHEAD or not self.extend():
                return self.at < len(self.data)

    def skip_damage(self) -> None:
        while not (found := _NEXT_HAND.search(self.data, self.at + 1)):
            self.move_to(max(self.at, len(self.data) - _LOOKAHEAD))
            if not self.extend():
                return self.move_to(len(self.data))
        return self.move_to(found.start())

    def object_end(self) -> int | str:
        """Where the object here ends, or why it does not."""
        if self.data[self.at] != ord("{"):
            return "this text is not a hand"
        while True:
            end = json_scan.object_end(self.data, self.at)
            if (len(self.data) if end == json_scan.UNFINISHED else end) - self.at > MAX_HAND_BYTES:
                return f"the hand is longer than the limit of {MAX_HAND_BYTES >> 20} MB"
            if end != json_scan.UNFINISHED or not self.extend():
                return _PROBLEMS.get(end, end)


def split_hands(blocks: Iterable[bytes]) -> Iterator[Piece]:
    """Each top-level object, however laid out. Damage costs only the hand that it is in."""
    window = _Window(blocks)
    while window.skip_separators():
        end = window.object_end()
        if isinstance(end, int):
            yield Piece(window.data[window.at : end], window.offset, window.line)
            window.move_to(end)
        else:
            head = window.data[window.at : window.at + _LOOKAHEAD]
            yield Piece(head, window.offset, window.line, end)
            window.skip_damage()
