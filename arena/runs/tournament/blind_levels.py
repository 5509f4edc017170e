"""A tournament's blinds and antes, level by level."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from arena._util.numbers import whole_number
from arena.errors import InputError, InputTypeError, did_you_mean

MAX_CHIPS = 10**12
MAX_LEVELS, MAX_HANDS_PER_LEVEL = 1000, 10_000
HANDS_PER_LEVEL = 10
STARTING_STACK = 1500


class Level(NamedTuple):
    """One level of a tournament. Amounts are whole chips.

    Attributes:
        small_blind: The small blind.
        big_blind: The big blind.
        ante: What every seat pays before the blinds.
        big_blind_ante: What the big blind pays as the table's ante.
        hands: How long it lasts, or None for the tournament's `hands_per_level`.
    """

    small_blind: int
    big_blind: int
    ante: int = 0
    big_blind_ante: int = 0
    hands: int | None = None


USUAL_LEVELS = (
    Level(10, 20),
    Level(15, 30),
    Level(25, 50),
    Level(40, 80, 10),
    Level(60, 120, 15),
    Level(100, 200, 25),
    Level(150, 300, 40),
    Level(250, 500, 60),
    Level(400, 800, 100),
    Level(600, 1200, 150),
)


def read_levels(given: Iterable[Level | Mapping[str, Any]], hands_per_level: int) -> list[Level]:
    """Checked levels, each with its number of hands."""
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise InputTypeError(
            'the blinds are a list of levels, such as [{"small_blind": 10, "big_blind": 20}], '
            f"not {given!r:.60}"
        )
    hands = whole_number("--hands-per-level", hands_per_level, 1, MAX_HANDS_PER_LEVEL)
    levels = []
    for number, level in enumerate(given, 1):
        if number > MAX_LEVELS:
            raise InputError(f"the blinds have more than {MAX_LEVELS:,} levels")
        try:
            levels.append(_read_level(level, hands))
        except InputError as error:
            raise type(error)(f"level {number}: {error}") from None
    if not levels:
        raise InputError("the blinds need at least one level")
    return levels


def _read_level(given: Level | Mapping[str, Any], hands: int) -> Level:
    fields = given._asdict() if isinstance(given, Level) else given
    if not isinstance(fields, Mapping):
        raise InputTypeError(f'expected "small_blind" and "big_blind", not {given!r:.60}')
    for key in fields:
        if key not in Level._fields:
            raise InputError(f'unknown key "{key!s:.60}": {did_you_mean(str(key), Level._fields)}')
        if isinstance(fields[key], str):
            raise InputTypeError(f'"{key}" is text: write a number without quotes')
    for key in ("small_blind", "big_blind"):
        if key not in fields:
            raise InputError(f'"{key}" is missing')
    # Without a small blind, two bots that only fold would never lose a chip.
    small_blind = whole_number("small_blind", fields["small_blind"], 1, MAX_CHIPS)
    own_hands = hands if fields.get("hands") is None else fields["hands"]
    return Level(
        small_blind,
        whole_number("big_blind", fields["big_blind"], small_blind, MAX_CHIPS),
        whole_number("ante", fields.get("ante", 0), 0, MAX_CHIPS),
        whole_number("big_blind_ante", fields.get("big_blind_ante", 0), 0, MAX_CHIPS),
        whole_number("hands", own_hands, 1, MAX_HANDS_PER_LEVEL),
    )


def doubled_until_all_in(levels: list[Level], chips: int) -> list[Level]:
    """The levels, and more until the small blind alone covers all chips: any tournament ends."""
    levels = levels.copy()
    while (last := levels[-1]).small_blind < chips:
        small, big, ante, big_blind_ante = (min(2 * amount, 2 * MAX_CHIPS) for amount in last[:4])
        levels.append(Level(small, big, ante, big_blind_ante, last.hands))
    return levels
