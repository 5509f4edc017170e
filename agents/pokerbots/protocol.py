"""The messages of MIT Pokerbots' engine. Each is a line of clauses, and gets a line in answer."""

import re
from collections.abc import Iterable, Iterator

from arena.agents.hand_follower import HandFollower
from arena.cards.card import Card
from arena.game.actions import Action, Bet, Call, Fold
from arena.game.records import Kind, Move, Round
from arena.game.state import GameState

ABANDON_HAND = ["F", "D0"]  # ends a hand that will not go on, at no cost
QUIT = "Q"
_SMALL_BLIND, _BIG_BLIND = 0, 1  # the players' indexes
_LETTERS = {Kind.FOLD: "F", Kind.CALL: "C", Kind.CHECK: "K"}


def _listed(cards: Iterable[Card]) -> str:
    return ",".join(map(str, cards))


class HandMessages:
    """The clauses that one seat is sent in one hand, except the clock."""

    def __init__(self, hand_id: int, state: GameState, seat: int) -> None:
        self.follower = HandFollower(hand_id, state, seat)
        self._index = _SMALL_BLIND if seat == state.dealer else _BIG_BLIND
        self._unsent = [f"P{self._index}", f"H{_listed(state.hands[seat])}"]
        self._is_all_in = False

    def up_to(self, state: GameState) -> Iterator[list[str]]:
        """The messages since the last state. The last one asks for an action, or ends the hand.

        After an all-in, the engine still has both players check on every street.
        """
        for step in self.follower.new_steps(state):
            if isinstance(step, Move):
                self._add_move(step)
            elif step is not Round.PREFLOP:
                self._unsent.append(f"B{_listed(state.board[: step.board_size])}")
                for index in (_BIG_BLIND, _SMALL_BLIND) if self._is_all_in else ():
                    if index == self._index:
                        yield self._take_unsent()
                    self._unsent.append(_LETTERS[Kind.CHECK])
        if state.is_complete:
            self._add_result(state)
        yield self._take_unsent()

    def _add_move(self, move: Move) -> None:
        self._is_all_in |= move.all_in
        if move.kind.is_raise:
            self._unsent.append(f"R{round(move.total)}")
        elif move.kind.is_decision:
            self._unsent.append(_LETTERS[move.kind])

    def _add_result(self, state: GameState) -> None:
        seat = self.follower.seat
        if state.went_to_showdown:
            (opponent,) = set(state.dealt_in) - {seat}
            self._unsent.append(f"O{_listed(state.hands[opponent])}")
        self._unsent.append(f"D{round(state.profits[seat])}")

    def _take_unsent(self) -> list[str]:
        clauses, self._unsent = self._unsent, []
        return clauses


def read_action(answer: str, state: GameState) -> Action:
    """A ValueError leads to a check or a fold, which is what the engine makes of such an answer."""
    if answer.startswith("F"):
        return Fold()
    if answer.startswith("C"):
        return Call()
    if answer.startswith("K"):
        assert state.to_act is not None
        # Against a bet this is too small, so the rules fold it and count a correction.
        return Bet(state.bets[state.to_act]) if state.to_call else Call()
    if not re.fullmatch(r"R[+-]?[0-9]{1,18}", answer):
        raise ValueError(f"it answered {answer[:80]!r}, not F, C, K, or R and a whole number")
    if state.all_in:
        raise ValueError(f"it answered {answer} to an all-in")
    total, least = int(answer[1:]), min(state.current_bet + state.min_raise, state.max_bet)
    if not least <= total <= state.max_bet:
        raise ValueError(f"it answered {answer}, and a raise is {least:g} to {state.max_bet:g}")
    return Bet(total)
