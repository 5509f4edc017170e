"""Finds history files, and the hands in them, one at a time."""

import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

from arena._util.text import narrow_blocks
from arena.errors import InputError
from arena.histories.acpc.parser import Stakes
from arena.histories.formats import READERS, SNIFFED_BYTES, sniff
from arena.histories.parsed_hand import UNREAD, InvalidHand, ParsedHand, UnreadHand
from arena.histories.source import CUT_SHORT, TORN_GZIP, Blocks, Piece

_HISTORIES = (".ohh", ".jsonl", ".phh", ".phhs")
_PERHAPS_HISTORIES = (".txt", ".log", ".json", ".xml", ".csv", ".dat", ".hh")
_NAMED_IF_PASSED_OVER = (".txt", ".log", ".xml", ".zip", ".rar", ".7z")
FORMATS = "Open Hand History, PHH, PokerStars or GGPoker text in English, or an ACPC log"
_ACPC_STAKES = Stakes()


class Entry(NamedTuple):
    """One hand of a file, not yet parsed."""

    file: str
    format: str
    piece: Piece
    stakes: Stakes

    @property
    def game_number(self) -> str:
        return READERS[self.format].game_number(self.piece.text).decode(errors="replace")

    @property
    def date(self) -> str:
        """As `HandInfo.date`."""
        return "" if self.piece.problem else READERS[self.format].date(self.piece.text)

    def parse(self) -> ParsedHand:
        if self.piece.problem == UNREAD:
            raise UnreadHand(UNREAD)
        if self.piece.problem:
            raise InvalidHand(self.piece.problem)
        return READERS[self.format].parse(self.piece.text, self.stakes)


def history_files(paths: Iterable[str], passed_over: list[str] | None = None) -> list[str]:
    """The files named, with the history files of each directory. "-" is standard input.

    Whatever else in those directories may hold hands is added to `passed_over`.
    """
    files = []
    for name in paths:
        if name != "-" and Path(name).is_dir():
            if not (found := _histories_in(Path(name), [] if passed_over is None else passed_over)):
                raise InputError(f"{name}: no hand histories in this directory")
            files += found
        elif name == "-" or Path(name).exists():
            files.append(name)
        else:
            raise InputError(f"{name}: no such file or directory")
    return files


def _histories_in(directory: Path, passed_over: list[str]) -> list[str]:
    """Those of the directory itself, and if none of them is read, of the directories in it."""
    try:
        inside = sorted(path for path in directory.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise InputError(f"{directory}: cannot read it: {error.strerror}") from None
    files, below = [], []
    for path in inside:
        if path.is_dir():
            below.append(path)
        elif _is_history(path):
            files.append(str(path))
        elif _may_hold_hands(path):
            passed_over.append(str(path))
    looks_below = bool(below) and not any(map(_has_a_known_format, files))
    for path in below:
        if looks_below and not path.is_symlink():
            files += _histories_in(path, passed_over)
        else:
            passed_over.append(f"{path}/")
    return files


def _is_history(path: Path) -> bool:
    name = path.name.lower().removesuffix(".gz")
    if name.endswith(_PERHAPS_HISTORIES) or "." not in name:
        return _starts_as_a_history(path)
    return name.endswith(_HISTORIES)


def _may_hold_hands(path: Path) -> bool:
    """For a file that is not read, such as an archive or the backup of a history."""
    name = path.name.lower().removesuffix(".gz")
    return name.endswith(_NAMED_IF_PASSED_OVER) or _starts_as_a_history(path)


def _starts_as_a_history(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            head, _ = with_head(narrow_blocks(Blocks(file)))
    except OSError:
        return True  # so that the error is reported
    return sniff(head) is not None


def _has_a_known_format(name: str) -> bool:
    if name.lower().removesuffix(".gz").endswith(_HISTORIES):
        return True
    return any(entry.piece.problem != UNREAD for entry in entries([name]))


def with_head(blocks: Iterable[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Enough of a stream to tell its format, and the whole stream."""
    rest, head = iter(blocks), b""
    while len(head) < SNIFFED_BYTES and (block := next(rest, None)) is not None:
        head += block
    return head[:SNIFFED_BYTES], chain([head], rest)


def entries(files: Iterable[str], stakes: Stakes | None = None) -> Iterator[Entry]:
    """`stakes` are for ACPC logs, of which there must then be one."""
    formats = set()
    for name in files:
        shown = "standard input" if name == "-" else name
        try:
            with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
                formats.add((yield from entries_of(file, shown, stakes or _ACPC_STAKES)))
        except OSError as error:
            raise InputError(f"{shown}: cannot read it: {error.strerror}") from None
    if stakes and "acpc" not in formats:
        raise InputError("blinds and stacks are for ACPC logs only; these files state their own")


def entries_of(
    file: BinaryIO, name: str, stakes: Stakes = _ACPC_STAKES
) -> Generator[Entry, None, str]:
    """The hands of one open file. It returns their format."""
    blocks, last = Blocks(file), Piece(b"", 0, 1)
    head, text = with_head(narrow_blocks(blocks))
    if (format := sniff(head)) is None:
        if blocks.damage:
            raise InputError(f"{name}: {blocks.damage}")
        if not head.strip(b" \t\r\n\xef\xbb\xbf[]"):
            raise InputError(f"{name}: it holds no hands")
        raise InputError(f"{name}: not a hand history; the formats are {FORMATS}")
    for last in READERS[format].split(text):
        yield Entry(name, format, last, stakes)
    if blocks.damage and (blocks.damage, last.problem) != (TORN_GZIP, CUT_SHORT):
        yield Entry(name, format, Piece(b"", last.offset, last.line, blocks.damage), stakes)
    return format
