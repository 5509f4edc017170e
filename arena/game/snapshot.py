"""A GameState as plain values, for pickling and for `repr`.

A state is restored by replaying it through the rules, so no pickle can forge an impossible one.
"""

from typing import TYPE_CHECKING, Any

from arena.cards.card import format_cards
from arena.errors import InputError
from arena.game.records import Round

if TYPE_CHECKING:
    from arena.game.state import GameState


def take(state: "GameState") -> tuple[Any, ...]:
    names = ("small_blind", "big_blind", "ante", "dealer", "max_raises", "chip")
    table = {"stacks": state.starting_stacks} | {name: getattr(state, name) for name in names}
    said = [move.tried for move in state.actions]
    return table, state._dead_small_blind, state.hands, state.board, said, state._progress()


def restore(state_class: "type[GameState]", taken: tuple[Any, ...]) -> "GameState":
    table, dead_small_blind, hands, board, said, progress = taken
    state = state_class(**table)
    if dead_small_blind:
        state = state._with_dead_small_blind()
    while state._progress() != progress:
        if state.is_complete:
            raise InputError("this pickle holds no state that the rules can reach")
        if state.to_act is not None:
            state = state._nudge(said[len(state.actions)])
        elif state.to_deal is not None:
            state = state._nudge(hands[state.to_deal])
        elif state.cards_due:
            state = state._nudge([board[len(state.board)]])
        else:
            state = state._nudge(progress[-1] if state.round is Round.SHOWDOWN else None)
    return state


def describe(state: "GameState") -> str:
    def amounts(values: tuple[float, ...]) -> str:
        return f"[{', '.join(f'{value:.15g}' for value in values)}]"

    parts = [f"round={state.round}", f"dealer={state.dealer}", f"stacks={amounts(state.stacks)}"]
    if state.is_complete:
        parts.append(f"profits={amounts(state.profits)}")
    else:
        parts += [f"pot={state.pot:.15g}", f"bets={amounts(state.bets)}", f"to_act={state.to_act}"]
    parts.append(f"hands=[{', '.join(format_cards(hand) or '-' for hand in state.hands)}]")
    parts.append(f"board={format_cards(state.board) or '-'}")
    return f"GameState({', '.join(parts)})"
