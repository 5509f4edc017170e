"""`cfr_preflop_chart`: follows charts before the flop, and searches after it."""

from functools import partial
from typing import Any, Literal

import numpy as np
from pydantic import Field, field_validator

from arena.agents.cfr.agent import ActionConfig, CfrConfig, OpponentModelConfig
from arena.agents.charts import Charts, PreflopConfig
from arena.game.actions import Action, AllIn, Bet, Call, Fold
from arena.game.state import GameState
from arena.solvers.search.boards import Floats
from arena.solvers.search.search import EACH_COMBO, Decision, FixedPlay


def chart_decision(charts: Charts, state: GameState) -> Decision | None:
    """The chart's frequencies. A raise that is not allowed calls, and a free fold checks."""
    if state.board:
        return None
    raises, calls = np.array(charts.by_combo(state), np.float32).T
    folds = np.maximum(1 - raises - calls, 0)
    raising: Action = Call()
    if state.can_raise:
        # Spelt as the hand's log will have it, by which the search finds our range later on.
        move = state.apply(Bet(charts.raise_total(state))).actions[-1]
        raising = AllIn() if move.all_in else Bet(move.total)
    chances: dict[Action, Floats] = {Call(): calls}
    passing = Fold() if state.to_call else Call()
    for action, share in (raising, raises), (passing, folds):
        chances[action] = chances.get(action, 0) + share
    return Decision(list(chances), np.array(list(chances.values())), EACH_COMBO)


class CfrPreflopChartConfig(CfrConfig):
    type: Literal["cfr_preflop_chart"] = "cfr_preflop_chart"
    preflop_config: PreflopConfig
    postflop_config: ActionConfig = Field(default_factory=ActionConfig)

    @field_validator("preflop_config", mode="before")
    @classmethod
    def _refuse_presets(cls, charts: Any) -> Any:
        if isinstance(charts, str):
            raise ValueError('there are no presets: write the charts out, under "positions"')
        return charts

    @field_validator("postflop_config")
    @classmethod
    def _refuse_preflop_menu(cls, actions: ActionConfig) -> ActionConfig:
        if actions.preflop:
            raise ValueError('"preflop" would do nothing here, as the charts decide: remove it')
        return actions

    @field_validator("opponent_model")
    @classmethod
    def _refuse_a_baseline(cls, model: OpponentModelConfig | None) -> OpponentModelConfig | None:
        if model and model.start_from == "pro":
            raise ValueError('"start_from": "pro" would overrule the charts: remove it')
        return model

    def actions(self) -> ActionConfig:
        return self.postflop_config

    def fixed_play(self) -> FixedPlay:
        return partial(chart_decision, Charts(self.preflop_config))
