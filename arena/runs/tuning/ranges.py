"""What a parameter may be, as users write it and as the optimiser sees it.

The optimiser works on coordinates that run from 0 to 1. A number has one, and a set of choices has
one for each choice, of which the largest wins.
"""

import ast
import json
import math
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, TypeAlias

from arena.errors import InputError

MAX_CHOICES = 20
MAX_NUMBER = 1e15  # whole numbers are exact up to here
DIGITS = 4  # of a real value; no run could tell finer ones apart
HEAD_START = 0.1  # of the present choice over the others
_FORMS = "LOW:HIGH, LOW:HIGH:log, LOW:HIGH:int, or choices such as tight,loose"
_WORDS = {"true": True, "false": False, "null": None, "none": None}


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def as_typed(value: object) -> str:
    """A value as one would type it in Python."""
    return f"{value:.12g}" if isinstance(value, float) else repr(value)


@dataclass(frozen=True)
class Numbers:
    low: float
    high: float
    whole: bool
    log: bool
    dimensions = 1

    def __str__(self) -> str:
        text = f"{as_typed(self.low)} to {as_typed(self.high)}"
        if self.whole:
            text += ", whole"
        if self.log:
            text += ", log"
        return text

    def __contains__(self, value: Any) -> bool:
        return is_number(value) and bool(self.low <= value <= self.high)

    @property
    def extremes(self) -> list[Any]:
        return [self.low, self.high]

    def _scaled(self, value: float) -> float:
        return math.log(value) if self.log else value

    def _ends(self) -> tuple[float, float]:
        """Each whole number gets all that rounds to it, those at the ends too."""
        margin = 0.5 if self.whole else 0
        return self._scaled(self.low - margin), self._scaled(self.high + margin)

    def coordinates_of(self, value: Any) -> list[float]:
        """Those of the nearest value in the range, or of its middle for what is no number."""
        if not is_number(value) or math.isnan(value):
            return [0.5]
        first, last = self._ends()
        return [(self._scaled(self._nearest(value)) - first) / (last - first)]

    def value_at(self, coordinates: Sequence[float]) -> Any:
        first, last = self._ends()
        value = first + min(max(coordinates[0], 0), 1) * (last - first)
        if self.log:
            value = math.exp(value)
        if self.whole:
            return self._nearest(round(value))
        size = self.high - self.low
        if self.log:
            size = min(size, value)
        return self._nearest(round(value, DIGITS - 1 - math.floor(math.log10(size))))

    def _nearest(self, value: float) -> float:
        return min(max(value, self.low), self.high)


@dataclass(frozen=True)
class Choices:
    values: list[Any]

    def __str__(self) -> str:
        return ", ".join(map(as_typed, self.values))

    def __contains__(self, value: Any) -> bool:
        return value in self.values

    @property
    def dimensions(self) -> int:
        return len(self.values)

    @property
    def extremes(self) -> list[Any]:
        return self.values

    def coordinates_of(self, value: Any) -> list[float]:
        return [0.5 + HEAD_START if choice == value else 0.5 for choice in self.values]

    def value_at(self, coordinates: Sequence[float]) -> Any:
        return self.values[max(range(len(self.values)), key=coordinates.__getitem__)]


Range: TypeAlias = Numbers | Choices


def read_range(given: object, present: object) -> Range:
    """From text, a tuple such as `(0.3, 0.7)` or a list of choices, given the bot's own value."""
    if isinstance(given, str):
        return _read_text(given.strip(), present)
    if isinstance(given, tuple):
        return _numbers(given, present)
    if isinstance(given, list):
        return _choices(given)
    raise InputError("expected a tuple (low, high), a list of choices, or text such as '0.3:0.7'")


def _read_text(text: str, present: object) -> Range:
    literal = _value_of(text)
    if isinstance(literal, tuple) and text.startswith("(") and all(map(is_number, literal)):
        raise InputError(f"expected {_FORMS}, without brackets")
    if isinstance(literal, tuple):
        return _choices(literal)
    if isinstance(literal, list):
        raise InputError(f"expected {_FORMS}, without brackets")
    if ":" in text:
        return _numbers([_value_of(part.strip()) for part in text.split(":")], present)
    if "," in text:
        words = [word.strip() for word in text.split(",")]
        return _choices([_WORDS.get(word.lower(), _value_of(word)) for word in words if word])
    raise InputError(f"expected {_FORMS}")


def _value_of(text: str) -> Any:
    """The Python literal that the text is, or else the text."""
    with (
        suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        return ast.literal_eval(text)
    return text


def _numbers(parts: Sequence[Any], present: object) -> Numbers:
    if len(parts) < 2 or any(word not in ("log", "int") for word in parts[2:]):
        raise InputError(f"expected {_FORMS}")
    low, high, *words = parts
    if not all(is_number(end) and abs(end) <= MAX_NUMBER for end in (low, high)):
        raise InputError(f"LOW and HIGH must be numbers such as 0.5, up to {MAX_NUMBER:g} in size")
    if low >= high:
        raise InputError("the range is empty: LOW must be below HIGH")
    if "log" in words and low <= 0:
        raise InputError("a log scale must start above 0")
    if present is not None and not is_number(present):
        raise InputError(f"its value is {present!r:.60}, not a number; {_advice_for(present)}")
    whole = "int" in words or _means_whole_numbers(low, high, present)
    if whole and (low % 1 or high % 1):
        raise InputError("a range of whole numbers needs whole ends")
    kind = int if whole else float
    return Numbers(kind(low), kind(high), whole=whole, log="log" in words)


def _means_whole_numbers(low: float, high: float, present: object) -> bool:
    """Not if the bot's own value is real, and not for 0:1, which people write for a chance."""
    has_whole_ends = isinstance(low, Integral) and isinstance(high, Integral)
    is_real_now = present is not None and not isinstance(present, Integral)
    return has_whole_ends and not is_real_now and (low, high) != (0, 1)


def _advice_for(present: object) -> str:
    if isinstance(present, list | tuple):
        return "add the index of one item to the name, such as .0"
    if isinstance(present, dict):
        return "add a dot and one of its keys to the name"
    return "list choices, with commas between them"


def _choices(values: Sequence[Any]) -> Choices:
    try:
        texts = [json.dumps(value, allow_nan=False) for value in values]
    except (TypeError, ValueError):
        raise InputError("a choice must be a number, text, True, False, None or a list") from None
    distinct = list(dict.fromkeys(texts))
    if not 2 <= len(distinct) <= MAX_CHOICES:
        raise InputError(f"expected 2 to {MAX_CHOICES} different choices, not {len(distinct)}")
    return Choices([json.loads(text) for text in distinct])
