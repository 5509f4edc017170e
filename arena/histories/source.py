"""From the bytes of a history file to the text of its hands, in constant memory."""

import re
import zlib
from collections.abc import Iterator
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
