"""What holds for every hand history."""

import json
from collections.abc import Mapping
from typing import Any

from arena.game.invariants import InvariantError, assert_valid_game_state
from arena.game.state import GameState
from arena.histories.acpc.parser import Stakes
from arena.histories.formats import READERS, sniff
from arena.histories.parsed_hand import UNFINISHED, InvalidHand, ParsedHand, UnsupportedHand
from arena.histories.replay import replay


def assert_valid_hand_history(
    hand: bytes | str | Mapping[str, Any], state: GameState | None = None
) -> None:
    """Raise InvariantError unless one hand, in any format, replays as it is written.

    With `state`, the finished state that it was written from, it must also tell that very hand.
    A hand that the engine cannot play, such as Omaha, raises InputError.
    """
    if isinstance(hand, Mapping):
        hand = json.dumps(dict(hand) if "ohh" in hand else {"ohh": dict(hand)})
    text = hand.encode(errors="replace") if isinstance(hand, str) else hand
    format = sniff(text) or "ohh"
    try:
        parsed = READERS[format].parse(text, Stakes())
        replayed = replay(parsed).state
    except InvalidHand as cause:
        raise InvariantError(str(cause)) from None
    except UnsupportedHand as reason:
        if str(reason) == UNFINISHED:
            raise InvariantError("the record ends before the hand does") from None
        raise UnsupportedHand(f"the engine cannot replay a hand with this: {reason}") from None
    # Only a winner's cards are kept, since a mucked hand may have been the best.
    assert_valid_game_state(replayed.seen_by(replayed.winnings.index(max(replayed.winnings))))
    if state is not None:
        told, true = _facts(replayed), _facts(state)
        if format == "ohh":
            told["pots"] = _pots(parsed)
            true["pots"] = [(pot.amount, pot.awards) for pot in state.pots]
            told["ante"], true["ante"] = replayed.ante, state.ante
        for fact in true:
            if told[fact] != true[fact]:
                both = f"the history has {told[fact]}, but the state {true[fact]}"
                raise InvariantError(f"{fact}: {both}")


def _facts(state: GameState) -> dict[str, object]:
    """Seats are counted among those dealt in, as not every format lists the others."""
    seats = state.dealt_in
    facts: dict[str, object] = {
        name: [getattr(state, name)[seat] for seat in seats]
        for name in ("starting_stacks", "hands", "stacks")
    }
    for name in ("small_blind", "big_blind", "max_raises", "chip", "board", "boards"):
        facts[name] = getattr(state, name)
    return facts | {
        "dealer": seats.index(state.dealer),
        "options": state.rules.options,
        "moves": [
            (move.round, seats.index(move.seat), move.kind, move.amount, move.total, move.all_in)
            for move in state.moves
        ],
    }


def _pots(hand: ParsedHand) -> list[tuple[float, tuple[tuple[int, float], ...]]]:
    return [
        (pot.amount, tuple((win.player_id, win.win_amount) for win in pot.player_wins))
        for pot in hand.pots or ()
    ]
