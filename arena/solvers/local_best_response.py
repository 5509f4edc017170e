"""Local best response (Lisy and Bowling, 2017): a heads-up player that knows its opponent's play.

It tracks the opponent's range and picks the action that is best if the hand is then checked down.
It never sees the opponent's cards, so what it wins is a lower bound on exploitability.
"""

import math
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.cards.ranges import COMBOS
from arena.game.actions import Action, AllIn, Bet, Call, Fold
from arena.game.bet_menu import BetMenu
from arena.game.bet_sizes import Basis, Size
from arena.game.records import Kind, Round
from arena.game.replay import decisions
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.solvers.query_agent import AgentQuery, Outcome, Play, unblocked
from arena.solvers.range_equity import equity_by_combo

_RUNOUTS = 400  # boards for an equity before the turn
_MOST_REPEATS = 4  # probes of one hand, once few are left in the range
_SIZE_TOLERANCE = 0.15  # bets whose logarithms differ by this much are different actions

# Each menu also has all-in. "fine" is the 56 bets of Lisy and Bowling.
MENUS = {
    "pot": BetMenu([Size(Basis.POT, 100)]),
    "fine": BetMenu([Size(Basis.POT, 5 * 1.15**step) for step in range(55)]),
}


class Tactics(NamedTuple):
    menu: str | None  # a key of MENUS, or None to only fold and call
    start: Round  # before this street it only checks and calls
    probes: int


class LocalBestResponse(Agent):
    name = "Opponent"
    opponent: AgentQuery  # set by whoever seats it

    def __init__(self, tactics: Tactics) -> None:
        self._menu, self._start, self._probes = tactics
        self._hand_id: int | None = None
        self._range = np.empty(0)
        self._decisions_read = 0

    async def act(self, hand_id: int, state: GameState) -> Action:
        bets = self._bets(state)
        if state.round < self._start or not (state.to_call or bets):
            return Call()
        await self._narrow_range(hand_id, state)
        held = (self._range > 0).view(np.uint8)
        equities = equity_by_combo(
            state.hole_cards, state.board, held, _RUNOUTS, self.rng.getrandbits(64)
        )
        # Values count from folding now.
        winning = _mean(equities, self._range)
        values: dict[Action, float] = {
            Call(): winning * (state.pot + state.to_call) - state.to_call
        }
        if state.to_call:
            values[Fold()] = 0
        for bet in bets:
            values[bet] = await self._value_of_bet(state, bet, equities)
        return max(values, key=values.__getitem__)

    def _bets(self, state: GameState) -> list[Action]:
        if self._menu is None or not state.can_raise:
            return []
        return [*map(Bet, MENUS[self._menu].rising_totals(state)), AllIn()]

    async def _narrow_range(self, hand_id: int, state: GameState) -> None:
        """Catch up with the opponent's decisions. Those after the last choice are never probed."""
        if hand_id != self._hand_id:
            self._hand_id, self._decisions_read = hand_id, 0
            self._range = np.ones(len(COMBOS))
            self.opponent.start_over(hand_id)
        possible = unblocked(state.hole_cards + state.board)
        self._range = self._range * possible
        if not self._range.any():  # the board took the last of a few sampled hands
            self._range = possible.astype(np.float64)
        for before, move in islice(decisions(state), self._decisions_read, None):
            if move.seat != state.to_act:
                self._range = _given(self._range, await self._play(before), Outcome.of(move))
            self._decisions_read += 1

    async def _play(self, state: GameState) -> Play:
        if self.opponent.states_range:
            return await self.opponent.play(state, (), 1)
        combos: list[int] = np.flatnonzero(self._range).tolist()
        if len(combos) > self._probes:
            combos = self.rng.sample(combos, self._probes)
        self.opponent.agent.rng.seed(self.rng.getrandbits(64))
        return await self.opponent.play(
            state, combos, min(_MOST_REPEATS, self._probes // len(combos))
        )

    async def _value_of_bet(
        self, state: GameState, bet: Action, equities: NDArray[np.float64]
    ) -> float:
        after = state.apply(bet)
        assert after.to_act is not None
        play = await self._play(after.seen_by(after.to_act))
        if_called = equities * (after.pot + after.to_call) - (after.pot - state.pot)
        won = sum(
            self._range @ (chances * (state.pot if outcome.kind is Kind.FOLD else if_called))
            for outcome, chances in play.items()
        )
        return float(won / sum(self._range @ chances for chances in play.values()))


def _mean(values: NDArray[np.float64], weights: NDArray[np.float64]) -> float:
    return float(values @ weights / weights.sum())


def _given(weights: NDArray[np.float64], play: Play, seen: Outcome) -> NDArray[np.float64]:
    """Bayes' rule. If no hand explains the size, any raise will do; if none raises, no change."""
    same_kind = {outcome: chances for outcome, chances in play.items() if outcome.kind is seen.kind}
    by_size = [chances * _likeness(outcome, seen) for outcome, chances in same_kind.items()]
    for parts in (by_size, list(same_kind.values())):
        narrowed: NDArray[np.float64] = weights * sum(parts)
        if narrowed.any():
            return narrowed / float(narrowed.max())
    return weights


def _likeness(one: Outcome, other: Outcome) -> float:
    if not one.raises:
        return 1
    return max(0, 1 - abs(math.log(one.total / other.total)) / _SIZE_TOLERANCE)
