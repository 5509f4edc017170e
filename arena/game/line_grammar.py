"""Splits a line such as "check bet 12 3x call 7h" into words. docs/reference/notation.md has it.

`notation` plays the words on a `GameState`, and the postflop solver follows them through its tree.
"""

import re
from enum import Enum
from typing import NamedTuple

from arena.errors import InputTypeError

_VERBS = {
    "fold": "fold",
    "check": "check",
    "call": "call",
    "limp": "call",
    "allin": "all-in",
    "bet": "bet",
    "raise": "raise",
}
_ALL_IN = re.compile(r"all[-_ ]in")
_WORD = re.compile(r"(?:bet|raise)\s+(?:to\s+)?[\d.]+(?:%|x|bb)?(?!\S)|\S+")
_AMOUNT = re.compile(
    r"(?:(?:bet|raise)(?:_|\s+(?:to\s+)?)?|r)?(?P<number>\d+\.?\d*|\.\d+)(?P<unit>%|x|bb|)"
)
_CARDS = re.compile(r"(?:(?:10|[2-9tjqka])[cdhs])+")


class Unit(Enum):
    PLAIN = ""  # a street total, in whatever the reader counts in
    BIG_BLINDS = "bb"
    POT_PERCENT = "%"
    TIMES_THE_BET = "x"


class Amount(NamedTuple):
    number: float
    unit: Unit


class Word(NamedTuple):
    """One action, or some cards. A word that is neither has only its `text`."""

    text: str
    verb: str | None = None  # of an action without an amount: "fold", "call", "all-in", "bet"...
    amount: Amount | None = None
    is_cards: bool = False


def split_line(line: str) -> list[Word]:
    if not isinstance(line, str):
        raise InputTypeError(f'actions are text, as in "check 50% call", not {line!r:.200}')
    plain = _ALL_IN.sub("allin", line.lower().replace(",", " "))
    return [_read_word(text) for text in _WORD.findall(plain)]


def _read_word(text: str) -> Word:
    if text in _VERBS:
        return Word(text, verb=_VERBS[text])
    if found := _AMOUNT.fullmatch(text):
        return Word(text, amount=Amount(float(found["number"]), Unit(found["unit"])))
    return Word(text, is_cards=bool(_CARDS.fullmatch(text)))
