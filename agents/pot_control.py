"""An agent that plays by its equity: it builds the pot when ahead and keeps it small when not."""

from collections.abc import Sequence
from typing import Literal

from arena.agents.config import AgentConfig
from arena.agents.random_play import ChancesByRaises
from arena.cards.unknown import equity_vs_unknown
from arena.errors import InputError
from arena.game.actions import Action, Bet, Call, Fold
from arena.game.state import GameState
from arena.simulation.agent import Agent

CALL_CHANCES = (0.2, 0.3, 0.5)
# How far from an even share towards a sure win a hand must be to raise, by the raises so far.
STRONG_BY_RAISES = (0.2, 0.4, 0.6)
LEAST_POT_BB = 3  # before the flop, so that the blinds alone do not price out playable hands


class PotControlAgent(Agent):
    """`percent_call` is the chance of only calling with a strong hand, by the raises so far."""

    def __init__(
        self, percent_call: Sequence[float] = CALL_CHANCES, name: str | None = None
    ) -> None:
        super().__init__(name)
        if not percent_call or not all(0 <= chance <= 1 for chance in percent_call):
            raise InputError(f"expected one or more chances from 0 to 1, not {percent_call!r}")
        self.percent_call = tuple(percent_call)

    async def act(self, hand_id: int, state: GameState) -> Action:
        players, owed, raises = len(state.in_hand), state.to_call, state.raises
        share = equity_vs_unknown(state.hole_cards, state.board, players - 1)
        if owed and share * _pot_after_calling(state) < owed:
            return Fold()
        lead = (share * players - 1) / (players - 1)
        if lead < STRONG_BY_RAISES[raises if raises < len(STRONG_BY_RAISES) else -1]:
            return Call()
        calls = self.percent_call
        if self.rng.random() < calls[raises if raises < len(calls) else -1] or not state.can_raise:
            return Call()
        size = (state.pot + owed) * self.rng.uniform(0.5, 1)
        return Bet(min(max(state.current_bet + size, state.min_bet), state.max_bet))


def _pot_after_calling(state: GameState) -> float:
    """What a call could win, the call included."""
    pot, seat = state.pot, state.to_act
    if state.max_bet < state.current_bet and seat is not None:
        limit = state.starting_stacks[seat]
        pot = sum(min(paid, limit) for paid in state.paid)
    elif not state.raises:
        pot = max(pot, LEAST_POT_BB * state.big_blind)
    return pot + state.to_call


class PotControlConfig(AgentConfig):
    type: Literal["random_pot_control"] = "random_pot_control"
    percent_call: ChancesByRaises = CALL_CHANCES

    def make(self) -> Agent:
        return PotControlAgent(self.percent_call)
