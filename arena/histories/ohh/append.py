"""Getting an existing history file ready for more hands."""

import codecs
import gzip
import os
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from arena._util.files import atomic_writer
from arena.errors import InputError
from arena.histories.ohh.source import CUT_SHORT, TORN_GZIP, Blocks, Piece, split_hands

_GAME_NUMBER = re.compile(rb'"game_number"\s*:\s*"?([0-9]{1,18})\b')  # longer ones cannot clash
_NO_HISTORY = "it is not an Open Hand History file"
_OPENING = b'{"ohh"'


class Mended(NamedTuple):
    packed: bool
    last_game_number: int
    separator: bytes  # what the file lacks of a blank line at its end


def mend(path: Path) -> Mended:
    """Cut off a torn last hand. A file that is no history is refused and left as it is."""
    with path.open("rb") as file:
        blocks = Blocks(file)
        extent = _Extent()
        highest, last, whole_until = 0, None, 0
        for piece in split_hands(map(extent.note, blocks)):
            if last is None:
                _check_opening(piece, extent.head)
            if not piece.problem:
                whole_until = piece.line + piece.text.count(b"\n")
                if found := _GAME_NUMBER.search(piece.text):
                    highest = max(highest, int(found[1]))
            last = piece
    if blocks.damage not in (None, TORN_GZIP):
        raise InputError(blocks.damage)
    if last is None and extent.head.removeprefix(codecs.BOM_UTF8).strip():
        raise InputError(_NO_HISTORY)
    if last is not None and last.problem:
        if not _is_torn(last):
            raise InputError(f"line {last.line}: {last.problem}")
        _cut(path, blocks.packed, last.offset)
        line_ends = last.line - whole_until if whole_until else 2
    else:
        if blocks.damage:
            _cut(path, blocks.packed, extent.size)
        line_ends = extent.lines - whole_until if whole_until else 2
    return Mended(blocks.packed, highest, b"\n" * (2 - line_ends))


class _Extent:
    """How the blocks that have passed began, and how far they went."""

    head, size, lines = b"", 0, 1

    def note(self, block: bytes) -> bytes:
        self.head = (self.head + block[:8])[:8]
        self.size += len(block)
        self.lines += block.count(b"\n")
        return block


def _is_torn(piece: Piece) -> bool:
    opening = b"".join(piece.text.split())[: len(_OPENING)]
    return piece.problem == CUT_SHORT and _OPENING.startswith(opening)


def _check_opening(first: Piece, head: bytes) -> None:
    if b"\0" in head or b"[" in head[: first.offset]:
        raise InputError("it is not a series of Open Hand History hands in UTF-8")
    if not (_is_torn(first) if first.problem else b'"ohh"' in first.text.lower()):
        raise InputError(_NO_HISTORY)


def _cut(path: Path, packed: bool, size: int) -> None:
    """Keep the first `size` bytes of the text."""
    if not packed:
        os.truncate(path, size)
        return
    path = path.resolve()
    with path.open("rb") as old, atomic_writer(path) as new:
        shutil.copymode(path, new.name)
        with gzip.GzipFile("", "wb", compresslevel=1, fileobj=new, mtime=0) as packer:
            for block in Blocks(old):
                size -= packer.write(block[:size])
