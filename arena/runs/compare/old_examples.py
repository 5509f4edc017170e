"""Upgrades the example hands in a checkpoint of version 1, which had a record of their own.

That record is a run of variable-length whole numbers, with amounts in chips: the hand's number, big
blind, dealer, seat count and board; six numbers per seat; then each move.
"""

import math
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from numpy.typing import NDArray

from arena.game.actions import Action, AllIn, Bet, Call, Fold
from arena.game.records import CORRECTIONS, Correction, Kind
from arena.game.state import GameState
from arena.stats.example_hands import pack_example
from arena.stats.report_cells import join_examples, split_examples

_RULES = ("small_blind", "big_blind", "ante", "max_raises", "chip")
_KINDS = tuple(Kind)
_WITHOUT_AN_AMOUNT: dict[Correction, Action | None] = {  # an action that is corrected in this way
    Correction.FREE_FOLD: Fold(),
    Correction.NOT_AN_AMOUNT: Bet(-1),
    Correction.ABOVE_STACK: Bet(math.inf),
    Correction.PAST_CAP: AllIn(),
    Correction.NOT_REOPENED: AllIn(),
    Correction.BELOW_CALL: Bet(0),
    Correction.ERROR: None,
}


def upgrade_examples(
    arrays: Mapping[str, NDArray[Any]], settings: Mapping[str, Any]
) -> dict[str, NDArray[Any]]:
    """What `ReportCells.to_arrays` now gives, from what it gave then and the run's settings."""
    rules = {key: settings[key] for key in _RULES}
    hands = {key: _upgraded(record, rules) for key, record in split_examples(arrays).items()}
    return {**arrays, **join_examples(hands)}


def _numbers(record: bytes) -> Iterator[int]:
    number = shift = 0
    for byte in record:
        number, shift = number | (byte & 127) << shift, shift + 7
        if byte < 128:
            yield number
            number = shift = 0


def _upgraded(record: bytes, rules: dict[str, Any]) -> bytes:
    """Play the hand again, so that it has all that the record lacks."""
    numbers, chip = _numbers(record), rules["chip"]

    def take(count: int) -> list[int]:
        return list(islice(numbers, count))

    hand_id, _, dealer, seat_count, board_size = take(5)
    board = take(board_size)
    agents, _, firsts, seconds, stacks, _ = zip(*(take(6) for _ in range(seat_count)), strict=True)

    def dealt(state: GameState) -> GameState:
        while state.cards_due:
            seat, next_cards = state.to_deal, board[len(state.board) :][: state.cards_due]
            state = state.deal(next_cards if seat is None else (firsts[seat], seconds[seat]))
        return state

    state = dealt(GameState([stack * chip for stack in stacks], dealer=dealer, **rules).advance())
    for _ in range(*take(1)):
        seat, _, kind, correction, added = take(5)
        (tried,) = take(1) if correction else (0,)
        action: Action | None = Fold() if _KINDS[kind] is Kind.FOLD else Call()
        if corrected := CORRECTIONS[correction]:
            action = Bet(tried * chip) if tried else _WITHOUT_AN_AMOUNT[corrected]
        elif _KINDS[kind].is_raise:
            action = Bet(state.bets[seat] + added * chip)
        if _KINDS[kind].is_decision:
            state = dealt(state._fail_to_act() if action is None else state.apply(action))
    return pack_example(state, hand_id, agents)
