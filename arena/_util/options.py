"""Options, each declared once: its flag, its keyword, its default, its help and its check.

A set of options is a TypedDict whose keys are annotated with an `Option`:

    class DemoOptions(TypedDict, total=False):
        num_games: Annotated[int, Count(1000, "Games to play.", short="-n", least=1)]

A function takes them as `**options: Unpack[DemoOptions]`, and arena.cli.run_command makes flags of
them. The command line loads every set as it starts, so their modules import little.
"""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from pathlib import Path
from types import NoneType
from typing import Any, NamedTuple, TypeVar, cast, get_args

from arena._util.numbers import parse_count, real_number, whole_number
from arena.errors import InputError, InputTypeError, did_you_mean

Options = TypeVar("Options", bound=Mapping[str, Any])


class InReplay(Enum):
    """What becomes of an option in the command that replays one hand of a run."""

    KEPT = auto()
    LEFT_OUT = auto()  # it changes no hand
    REFUSED = auto()  # it is about the run as a whole


@dataclass(frozen=True)
class Option:
    """An option whose value is checked where it is used. Subclasses check theirs here."""

    default: Any
    help: str
    _: KW_ONLY
    short: str | None = None
    metavar: str = "TEXT"
    heading: str | None = None  # in the help; None for an everyday option, which comes first
    has_flag: bool = True
    in_replay: InReplay = InReplay.KEPT

    def parsed(self, flag: str, text: str) -> Any:
        """The value for what was typed after the flag."""
        return text

    def checked(self, flag: str, value: Any) -> Any:
        """The value as a plain one, unless it is refused."""
        return value


@dataclass(frozen=True, kw_only=True)
class Count(Option):
    """A whole number, which may be typed 5,000, 5k or 1e6."""

    metavar: str = "N"
    least: int | None = None
    most: int | None = None

    def parsed(self, flag: str, text: str) -> int:
        try:
            return parse_count(text)
        except InputError as error:
            raise InputError(f"{flag}: {error}") from None

    def checked(self, flag: str, value: Any) -> int:
        return whole_number(flag, value, self.least, self.most)


@dataclass(frozen=True, kw_only=True)
class Number(Option):
    above: float | None = None
    least: float | None = None
    most: float | None = None

    def parsed(self, flag: str, text: str) -> float:
        try:
            return float(text)
        except ValueError:
            raise InputError(f'{flag} must be a number, not "{text:.60}"') from None

    def checked(self, flag: str, value: Any) -> float:
        number = real_number(flag, value)
        if not math.isfinite(number):
            raise InputError(f"{flag} must be a finite number, not {number}")
        if self.above is not None and number <= self.above:
            raise InputError(f"{flag} must be above {self.above:,g}, not {number:g}")
        if self.least is not None and number < self.least:
            raise InputError(f"{flag} must be at least {self.least:,g}, not {number:g}")
        if self.most is not None and number > self.most:
            raise InputError(f"{flag} must be at most {self.most:,.15g}, not {number:g}")
        return number


@dataclass(frozen=True, kw_only=True)
class Switch(Option):
    off: str | None = None  # the flag that gives False

    def checked(self, flag: str, value: Any) -> bool:
        if value not in (True, False):  # "no" would be true
            raise InputTypeError(f"{flag} must be True or False, not {value!r:.60}")
        return bool(value)


@dataclass(frozen=True, kw_only=True)
class Text(Option):
    def checked(self, flag: str, value: Any) -> str:
        if not isinstance(value, str):
            raise InputTypeError(f"{flag} must be text, not {value!r:.60}")
        return value


@dataclass(frozen=True, kw_only=True)
class Choice(Text):
    among: Sequence[str]

    def checked(self, flag: str, value: Any) -> str:
        chosen = super().checked(flag, value).lower()
        if chosen not in self.among:
            raise InputError(f"{flag} is {value!r:.60}: {did_you_mean(chosen, self.among)}")
        return chosen


@dataclass(frozen=True, kw_only=True)
class FilePath(Option):
    metavar: str = "FILE"

    def checked(self, flag: str, value: Any) -> str | Path:
        if not isinstance(value, str | os.PathLike):
            raise InputTypeError(f"{flag} must be a path, not {value!r:.60}")
        return value if isinstance(value, str) else Path(value)


@dataclass(frozen=True, kw_only=True)
class Repeated(Option):
    """A flag that may be given several times. Its value is the list of what was typed."""


class Declared(NamedTuple):
    """One option of a set."""

    keyword: str
    type: Any
    option: Option

    @property
    def flag(self) -> str:
        return flag_for(self.keyword)

    @property
    def allows_none(self) -> bool:
        return NoneType in get_args(self.type)


class Typed(NamedTuple):
    """An option on a command line."""

    declared: Declared
    value: str | list[str] | bool


def flag_for(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def declared_in(options: type) -> list[Declared]:
    return [Declared(name, *get_args(hint)) for name, hint in options.__annotations__.items()]


def checked_options(options: type[Options], given: Mapping[str, Any]) -> Options:
    """Every option of the set: those given, checked, and the defaults of the rest."""
    for keyword in given:
        if keyword not in options.__annotations__:
            hint = did_you_mean(keyword, options.__annotations__)
            raise TypeError(f"got an unexpected keyword argument {keyword!r}; {hint}")
    values = {}
    for declared in declared_in(options):
        value = given.get(declared.keyword, declared.option.default)
        if value is not None or not declared.allows_none:
            value = declared.option.checked(declared.flag, value)
        values[declared.keyword] = value
    return cast(Options, values)


def options_among(options: type[Options], given: Mapping[str, Any]) -> Options:
    """As `checked_options`, for values that belong to other sets too."""
    known = {keyword: given[keyword] for keyword in given if keyword in options.__annotations__}
    return checked_options(options, known)
