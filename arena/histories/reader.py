"""Reads history files one hand at a time, and accounts for every hand."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from arena._util.text import narrow_blocks
from arena.errors import InputError
from arena.histories.ohh.record import InvalidHand, Record, UnsupportedHand, parse_record
from arena.histories.ohh.source import CUT_SHORT, TORN_GZIP, Blocks, Piece, split_hands
from arena.histories.replay import Replay, replay

SUFFIXES = (".ohh", ".jsonl", ".ohh.gz", ".jsonl.gz")
MAX_PROBLEMS_KEPT = 100
_MAX_STRAYS_BEFORE_A_HAND = 100
_GAME_NUMBER = re.compile(rb'"game_number"\s*:\s*"?([^"\\,}\s]{1,100})')
_HAND_KEY = re.compile(rb'"ohh"', re.IGNORECASE)


class Entry(NamedTuple):
    """One hand of a file, not yet parsed."""

    file: str
    piece: Piece

    @property
    def game_number(self) -> str:
        found = _GAME_NUMBER.search(self.piece.text)
        return found[1].decode(errors="replace") if found else ""

    def problem(self, cause: Exception) -> "Problem":
        return Problem(self.file, self.piece.line, self.game_number, str(cause))

    def record(self) -> Record:
        if self.piece.problem:
            raise InvalidHand(self.piece.problem)
        return parse_record(self.piece.text)


def history_files(paths: Iterable[str]) -> list[str]:
    """The files named, with the history files of each directory. "-" is standard input."""
    files = []
    for name in paths:
        if name != "-" and Path(name).is_dir():
            inside = [str(path) for path in Path(name).iterdir() if not path.name.startswith(".")]
            if not (found := sorted(file for file in inside if file.lower().endswith(SUFFIXES))):
                raise InputError(f"{name}: no .ohh files in this directory")
            files += found
        elif name == "-" or Path(name).exists():
            files.append(name)
        else:
            raise InputError(f"{name}: no such file or directory")
    return files


def entries(files: Iterable[str]) -> Iterator[Entry]:
    for name in files:
        shown = "standard input" if name == "-" else name
        try:
            with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
                yield from (Entry(shown, piece) for piece in _if_a_history(shown, _pieces(file)))
        except OSError as error:
            raise InputError(f"{shown}: cannot read it: {error.strerror}") from None


def _pieces(file: BinaryIO) -> Iterator[Piece]:
    blocks, last = Blocks(file), Piece(b"", 0, 1)
    for last in split_hands(narrow_blocks(blocks)):
        yield last
    if blocks.damage and (blocks.damage, last.problem) != (TORN_GZIP, CUT_SHORT):
        yield Piece(b"", last.offset, last.line, blocks.damage)


def _if_a_history(name: str, pieces: Iterator[Piece]) -> Iterator[Piece]:
    seen: list[Piece] = []
    for piece in pieces:
        if _HAND_KEY.search(piece.text):
            return chain(seen, [piece], pieces)
        seen.append(piece._replace(text=b"", problem=piece.problem or 'the key "ohh" is missing'))
        if len(seen) > _MAX_STRAYS_BEFORE_A_HAND:
            break
    if not seen:
        raise InputError(f"{name}: it holds no hands")
    raise InputError(f"{name}: not an Open Hand History: line {seen[0].line}: {seen[0].problem}")


class Problem(NamedTuple):
    file: str
    line: int
    game_number: str
    cause: str

    def __str__(self) -> str:
        hand = f", hand {self.game_number}" if self.game_number else ""
        return f"{self.file}, line {self.line}{hand}: {self.cause}"


@dataclass
class ReadSummary:
    """What became of the hands read so far."""

    valid: int = 0
    invalid: int = 0
    skipped_by_reason: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)  # the first ones only

    @property
    def skipped(self) -> int:
        return self.skipped_by_reason.total()

    @property
    def hands(self) -> int:
        return self.valid + self.invalid + self.skipped

    def replay(self, entry: Entry) -> Replay | None:
        """Count the hand, and return it if it is valid."""
        try:
            played = replay(entry.record())
        except UnsupportedHand as reason:
            self.skipped_by_reason[str(reason)] += 1
        except InvalidHand as cause:
            self.invalid += 1
            if len(self.problems) < MAX_PROBLEMS_KEPT:
                self.problems.append(entry.problem(cause))
        else:
            self.valid += 1
            return played
        return None

    def to_dict(self) -> dict[str, Any]:
        return {
            "hands": self.hands,
            "valid": self.valid,
            "invalid": self.invalid,
            "skipped": self.skipped,
            "skipped_by_reason": dict(self.skipped_by_reason.most_common()),
            "problems": [problem._asdict() for problem in self.problems],
        }
