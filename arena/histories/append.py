"""Getting an existing history file ready for more hands."""

import codecs
import gzip
import os
import re
from pathlib import Path
from typing import NamedTuple

from arena._util.files import atomic_writer
from arena.errors import InputError
from arena.histories.acpc.parser import Stakes
from arena.histories.formats import READERS, WRITERS, sniff
from arena.histories.hand_info import HANDS_PER_RUN, number_in_run
from arena.histories.phh.splitter import table_name
from arena.histories.reader import Entry, with_head
from arena.histories.source import CUT_SHORT, TORN_GZIP, Blocks, Piece
from arena.histories.summary import LeftOut, replay_entry

_OPENING = b'{"ohh"'
_HEAD_BYTES = 8  # enough for a BOM and what follows it
_TAIL_BYTES = 16  # enough for the blank lines after a hand
_DIGITS = re.compile(rb"[0-9]{1,18}")  # a longer number cannot clash with ours


class Ending(NamedTuple):
    packed: bool
    separator: bytes = b""  # what the file lacks of the blank lines after a hand
    hands: int = 0
    highest_number: int = 0
    highest_in_run: int = 0  # the same without the digits that name a run
    highest_table: int = 0  # of PHH


def format_of_file(path: Path) -> str | None:
    with path.open("rb") as file:
        return sniff(with_head(Blocks(file))[0])


def mend(path: Path, format: str, keep: range | None = None) -> Ending:
    """Cut off a torn last hand, and with `keep` all from the first hand beyond that range.

    A file that holds anything else is refused and left as it is.
    """
    if (found := format_of_file(path)) not in (format, None):
        raise InputError(f"it is {READERS[found or format].title}, not {READERS[format].title}")
    with path.open("rb") as file:
        blocks, extent = Blocks(file), _Extent()
        ending, last, cut_at = Ending(blocks.packed), None, None
        for piece in READERS[format].split(map(extent.note, blocks)):
            if last is None:
                _check_opening(piece, format, extent.head, found)
            last = piece
            number = _whole_number(READERS[format].game_number(piece.text))
            if piece.problem or cut_at is not None:
                continue
            if keep is not None and number not in keep:
                cut_at = piece.offset
            if keep is not None and not 0 <= number - keep.start < HANDS_PER_RUN:
                raise InputError(f"line {piece.line} has a hand of another run")
            if cut_at is None:
                ending = _with_hand(ending, piece, number, format)
    if blocks.damage not in (None, TORN_GZIP):
        raise InputError(blocks.damage)
    if last is None and extent.head.removeprefix(codecs.BOM_UTF8).strip():
        raise InputError(f"it is not {READERS[format].title}")
    if last and cut_at is None and _is_unfinished(last, format, extent.tail):
        cut_at = last.offset
    if cut_at is not None or blocks.damage:
        _cut(path, blocks.packed, extent.size if cut_at is None else cut_at)
    return ending._replace(separator=_separator(path, format) if ending.hands else b"")


class _Extent:
    """How the blocks that have passed began and ended, and how far they went."""

    head, tail, size = b"", b"", 0

    def note(self, block: bytes) -> bytes:
        self.head = (self.head + block[:_HEAD_BYTES])[:_HEAD_BYTES]
        self.tail = (self.tail + block[-_TAIL_BYTES:])[-_TAIL_BYTES:]
        self.size += len(block)
        return block


def _whole_number(text: bytes) -> int:
    return int(text) if _DIGITS.fullmatch(text) else 0


def _with_hand(ending: Ending, piece: Piece, number: int, format: str) -> Ending:
    in_run = int(number_in_run(str(number)))
    table = _whole_number(table_name(piece.text)) if format == "phh" else 0
    return Ending(
        ending.packed,
        hands=ending.hands + 1,
        highest_number=max(ending.highest_number, number),
        highest_in_run=max(ending.highest_in_run, in_run if in_run < 10**9 else 0),
        highest_table=max(ending.highest_table, table),
    )


def _is_torn_ohh(piece: Piece) -> bool:
    opening = b"".join(piece.text.split())[: len(_OPENING)]
    return piece.problem == CUT_SHORT and _OPENING.startswith(opening)


def _check_opening(first: Piece, format: str, head: bytes, found: str | None) -> None:
    title = READERS[format].title
    if b"\0" in head or (format == "ohh" and b"[" in head[: first.offset]):
        raise InputError(f"it is not a series of hands of {title} in UTF-8")
    if not (_is_torn_ohh(first) if first.problem else found):
        raise InputError(f"it is not {title}")
    if format == "phh" and not table_name(first.text):
        raise InputError("it is a single hand of PHH, and only a .phhs file holds more")


def _is_unfinished(last: Piece, format: str, tail: bytes) -> bool:
    """Only JSON shows for sure that a hand is torn. In other formats it may be a user's edit."""
    if format == "ohh" and _is_torn_ohh(last):
        return True
    cause = last.problem
    if not cause and format != "ohh" and not tail.endswith(WRITERS[format].hand_end):
        outcome = replay_entry(Entry("", format, last, Stakes()))
        cause = outcome.problem.cause if isinstance(outcome, LeftOut) and outcome.problem else None
    if cause:
        raise InputError(f"line {last.line}: {cause}")
    return False


def _separator(path: Path, format: str) -> bytes:
    extent = _Extent()
    with path.open("rb") as file:
        blocks = Blocks(file)
        if not blocks.packed:
            file.seek(max(path.stat().st_size - _TAIL_BYTES, file.tell()))
        for block in blocks:
            extent.note(block)
    line_ends = extent.tail[len(extent.tail.rstrip()) :].count(b"\n")
    return WRITERS[format].hand_end[line_ends:]


def _cut(path: Path, packed: bool, size: int) -> None:
    """Keep the first `size` bytes of the text."""
    if not packed:
        os.truncate(path, size)
        return
    with (
        path.open("rb") as old,
        atomic_writer(path) as new,
        gzip.GzipFile("", "wb", compresslevel=1, fileobj=new, mtime=0) as packer,
    ):
        for block in Blocks(old):
            size -= packer.write(block[:size])
