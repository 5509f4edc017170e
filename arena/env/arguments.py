"""Checks the arguments of `Tables`."""

import math
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena._util.numbers import real_number, whole_number
from arena.cards.sizes import MAX_SEATS
from arena.errors import InputError, InputTypeError, did_you_mean
from arena.game.replay import deal_public
from arena.game.state import GameState
from arena.game.table_rules import TableRules

_Openings = tuple[list[GameState], tuple[float, float] | None]

_KINDS = {"iu": "integers", "fiu": "numbers", "b": "booleans"}
_OPTIONS = ("bets", "hand_strength", "observation_version", "start", "seed")
_TABLE_OPTIONS = ("seats", "stack_bb", *(field.name for field in fields(TableRules)))


def checked_array(what: str, values: ArrayLike, length: int, kinds: str) -> NDArray[Any]:
    """`values` as an array with an entry per table, if its dtype is of one of these kinds."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{what} must have the shape ({length},): {error}") from None
    if array.shape != (length,):
        raise InputError(f"{what} must have the shape ({length},), not {array.shape}")
    if array.dtype.kind not in kinds:
        raise InputError(f"{what} must be {_KINDS[kinds]}, not {array.dtype}")
    return array


def checked_table(start: object, options: dict[str, Any]) -> _Openings:
    """The states that hands begin at, and the range of stacks if those are drawn instead."""
    for name in options.keys() - _TABLE_OPTIONS:
        hint = did_you_mean(name, _OPTIONS + _TABLE_OPTIONS)
        raise InputTypeError(f"Tables got an unexpected keyword argument {name!r}; {hint}")
    if start is None:
        return _new_table(**options)
    if not isinstance(start, GameState):
        raise InputTypeError(f"start must be a GameState, not {start!r:.200}")
    if options:
        raise InputError(f"start fixes the table, so it does not go with {', '.join(options)}")
    if not _has_decision(start):
        raise InputError("start has no decision left to make")
    return [start], None


def _new_table(seats: int = 2, stack_bb: Any = 100, **rules: Any) -> _Openings:
    seats = whole_number("seats", seats, 2, MAX_SEATS)
    given = stack_bb if isinstance(stack_bb, tuple | list) else [stack_bb] * 2
    depths = [real_number("stack_bb", depth) for depth in given]
    if len(depths) != 2 or not all(0 < depth < math.inf for depth in depths):
        raise InputError(
            f"stack_bb must be a number above 0 or a range (low, high), not {stack_bb!r}"
        )
    if depths[0] > depths[1]:
        raise InputError(f"stack_bb must be (low, high), not {stack_bb!r}")
    rules = {"small_blind": 5, "big_blind": 10} | rules
    big_blind = GameState([rules["big_blind"]] * 2, **rules).big_blind
    low, high = (depth * big_blind for depth in depths)
    GameState([low, high], **rules)  # refuses stacks that are too small or too large
    state = GameState([(low + high) / 2] * seats, **rules)
    if not _has_decision(state):
        raise InputError(f"with stack_bb={stack_bb!r} the forced bets leave nothing to decide")
    if low < high:
        return [state], (low, high)
    buttons = (GameState(state.stacks, dealer=seat, **rules) for seat in range(seats))
    return [deal_public(opening, ()) for opening in buttons], None


def _has_decision(state: GameState) -> bool:
    state = state.advance()
    while state.cards_due:
        known = {card for cards in (state.board, *state.hands) for card in cards}
        state = state.deal([card for card in range(52) if card not in known][: state.cards_due])
    return state.to_act is not None
