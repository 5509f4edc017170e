"""Reads a bot's game from the source of its skeleton, since the protocol never mentions it."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from arena.errors import InputError

_SOURCES = {".py", ".h", ".hpp", ".cc", ".cpp", ".java", ".kt", ".cs", ".go", ".js", ".ts", ".rs"}
_MAX_SOURCE_BYTES = 200_000  # a larger file is a table
_COMMENT_LINE = re.compile(r"^[ \t]*(#(?!define)|//|/?\*).*", re.MULTILINE)
_CONSTANT = re.compile(
    r"\b(STARTING_STACK|SMALL_BLIND|BIG_BLIND|NUM_ROUNDS)"
    r"(?:[ \t]*:[ \t]*\w+)?(?:[ \t]*=[ \t]*|[ \t]+)"  # with or without a type, or after #define
    r"([1-9][0-9_]{0,8})(?=[ \t]*(?:;|#|//|\r|$))",
    re.MULTILINE,
)


class Variant(NamedTuple):
    name: str
    sign: str  # a pattern in the skeleton, in any case
    difference: str


# These games need messages or actions that hold'em does not have.
_REFUSED = (
    Variant("Blotto hold'em (2021)", r"assign_?action|Type::ASSIGN", "three boards at once"),
    Variant("Auction hold'em (2024)", r"bid_?action|Type::BID", "bids for a third hole card"),
    Variant("Bounty hold'em (2025)", r"bounty_?hits", "a bounty on a secret rank"),
    Variant("Toss hold'em (2026)", r"discard_?action|Type::DISCARD", "discards to the board"),
    Variant("Redraw hold'em", r"redraw_?action|Type::REDRAW", "cards that a player can replace"),
)
# A hand of hold'em is also a hand of these games, in which the rule happens not to apply.
_PLAYED_PLAIN = (
    Variant("Swap hold'em (2022)", r"(==|case) 'U'", "no hole card is ever swapped"),
    Variant(
        "River of Blood (2023)",
        r"proceed_?street\(\w*\)[^=(]{0,300}new_?street",  # without a test for the river first
        "the board always ends at the river",
    ),
)


class Skeleton:
    def __init__(self, folder: Path, files: list[Path]) -> None:
        """A bot without a folder named `skeleton` is searched whole."""
        sources = [
            file
            for file in files
            if file.suffix in _SOURCES and file.stat().st_size <= _MAX_SOURCE_BYTES
        ]
        in_skeleton = [file for file in sources if "skeleton" in file.relative_to(folder).parts]
        self._text = "\n".join(_without_comments(file) for file in in_skeleton or sources)
        self._constants: dict[str, set[int]] = defaultdict(set)
        for name, digits in _CONSTANT.findall(self._text):
            self._constants[name].add(int(digits.replace("_", "")))

    def constant(self, name: str, key: str) -> int | None:
        """The value of a constant, or None if it is not there. `key` sets it in a config."""
        values = sorted(self._constants[name])
        if len(values) > 1:
            raise InputError(
                f"its source sets {name} to both {values[0]} and {values[1]}; say which holds, "
                f'with {{"type": "pokerbots", "folder": ..., "{key}": ...}}'
            )
        return values[0] if values else None

    def refused_variant(self) -> Variant | None:
        return self._first_of(_REFUSED)

    def variant_played_plain(self) -> Variant | None:
        return self._first_of(_PLAYED_PLAIN)

    def _first_of(self, variants: tuple[Variant, ...]) -> Variant | None:
        found = (each for each in variants if re.search(each.sign, self._text, re.IGNORECASE))
        return next(found, None)


def _without_comments(file: Path) -> str:
    try:
        return _COMMENT_LINE.sub("", file.read_bytes().decode(errors="replace"))
    except OSError as error:
        raise InputError(f"cannot read {file.name}: {error.strerror}") from None
