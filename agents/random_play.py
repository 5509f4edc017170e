"""An agent that folds, calls and raises by chance, whatever its cards."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from arena.agents.config import AgentConfig, Probability
from arena.errors import InputError
from arena.game.actions import Action, Bet, Call, Fold
from arena.game.state import GameState
from arena.simulation.agent import Agent

ChancesByRaises = Annotated[tuple[Probability, ...], Field(min_length=1)]
FOLD_CHANCES = (0.25, 0.30, 0.50)
CALL_CHANCES = (0.5, 0.6, 0.45)


class RandomAgent(Agent):
    """Chances are indexed by the raises on this street; the last covers all higher counts."""

    def __init__(
        self,
        percent_fold: Sequence[float] = FOLD_CHANCES,
        percent_call: Sequence[float] = CALL_CHANCES,
        name: str | None = None,
    ) -> None:
        super().__init__(name)
        for chances in (percent_fold, percent_call):
            if not chances or not all(0 <= chance <= 1 for chance in chances):
                raise InputError(f"expected one or more chances from 0 to 1, not {chances!r}")
        self.percent_fold = tuple(percent_fold)
        self.percent_call = tuple(percent_call)

    async def act(self, hand_id: int, state: GameState) -> Action:
        raises, folds, calls = state.raises, self.percent_fold, self.percent_call
        if state.to_call and self.rng.random() < folds[raises if raises < len(folds) else -1]:
            return Fold()
        if self.rng.random() < calls[raises if raises < len(calls) else -1] or not state.can_raise:
            return Call()
        low, high = state.min_bet, (state.turns_due + 1) * state.pot
        if high > state.max_bet:
            high = state.max_bet
        return Bet(self.rng.uniform(low, high) if high > low else low)


class RandomConfig(AgentConfig):
    type: Literal["random"] = "random"
    percent_fold: ChancesByRaises = FOLD_CHANCES
    percent_call: ChancesByRaises = CALL_CHANCES

    def make(self) -> Agent:
        return RandomAgent(self.percent_fold, self.percent_call)
