"""What holds for every hand history."""

import json
from collections.abc import Mapping
from typing import Any

from arena.game.invariants import InvariantError, assert_valid_game_state
from arena.game.state import GameState
from arena.histories.ohh.record import InvalidHand, Record, UnsupportedHand, parse_record
from arena.histories.replay import replay

_FACTS = (
    *("starting_stacks", "dealer", "small_blind", "big_blind", "ante", "max_raises", "chip"),
    *("hands", "board", "stacks"),
)


def assert_valid_hand_history(
    hand: bytes | str | Mapping[str, Any], state: GameState | None = None
) -> None:
    """Raise InvariantError unless one Open Hand History hand replays as it is written.

    With `state`, the finished state that it was written from, it must also tell that very hand.
    A hand that the engine cannot play, such as Omaha, raises InputError.
    """
    if isinstance(hand, Mapping):
        hand = json.dumps(dict(hand) if "ohh" in hand else {"ohh": dict(hand)})
    try:
        record = parse_record(hand.encode(errors="replace") if isinstance(hand, str) else hand)
        replayed = replay(record).state
    except InvalidHand as cause:
        raise InvariantError(str(cause)) from None
    except UnsupportedHand as reason:
        raise UnsupportedHand(f"the engine cannot replay a hand with this: {reason}") from None
    # Only a winner's cards are kept, since a mucked hand may have been the best.
    assert_valid_game_state(replayed.seen_by(replayed.winnings.index(max(replayed.winnings))))
    if state is not None:
        for fact, (told, true) in _comparisons(record, replayed, state).items():
            if told != true:
                raise InvariantError(f"{fact}: the history has {told}, but the state {true}")


def _comparisons(
    record: Record, replayed: GameState, state: GameState
) -> dict[str, tuple[object, object]]:
    pots = [
        (pot.amount, tuple((win.player_id, win.win_amount) for win in pot.player_wins))
        for pot in record.pots
    ]
    return {fact: (getattr(replayed, fact), getattr(state, fact)) for fact in _FACTS} | {
        "moves": ([move[:6] for move in replayed.moves], [move[:6] for move in state.moves]),
        "pots": (pots, [(pot.amount, pot.awards) for pot in state.pots]),
    }
