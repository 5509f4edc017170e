"""An agent that follows charts before the flop, and plays pot control after it."""

from collections.abc import Sequence
from typing import Literal

from arena.agents.charts import Charts, PreflopConfig
from arena.agents.config import AgentConfig
from arena.agents.pot_control import CALL_CHANCES, PotControlAgent
from arena.agents.random_play import ChancesByRaises
from arena.game.actions import Action, Bet, Call, Fold
from arena.game.records import Round
from arena.game.state import GameState
from arena.simulation.agent import Agent


class PreflopChartAgent(PotControlAgent):
    def __init__(
        self,
        preflop_config: PreflopConfig,
        percent_call: Sequence[float] = CALL_CHANCES,
        name: str | None = None,
    ) -> None:
        super().__init__(percent_call, name)
        self._charts = Charts(preflop_config)

    async def act(self, hand_id: int, state: GameState) -> Action:
        if state.round is not Round.PREFLOP:
            return await super().act(hand_id, state)
        raise_, call = self._charts.advice(state)
        draw = self.rng.random()
        if draw < raise_ and state.can_raise:
            return Bet(self._charts.raise_total(state))
        return Call() if draw < raise_ + call or not state.to_call else Fold()


class PreflopChartConfig(AgentConfig):
    type: Literal["preflop_chart"] = "preflop_chart"
    preflop_config: PreflopConfig
    percent_call: ChancesByRaises = CALL_CHANCES

    def make(self) -> Agent:
        return PreflopChartAgent(self.preflop_config, self.percent_call)
