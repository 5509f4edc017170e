"""`@pro`: the shipped blueprints, one for heads-up tables and one for larger ones."""

from typing import Literal

from arena.agents.config import AgentConfig
from arena.game.actions import Action
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.solvers.blueprint.shipped import load_blueprints as load_blueprints
from arena.solvers.blueprint.shipped import pro_blueprint as pro_blueprint
from arena.solvers.range_strategy import RangeStrategy


class ProAgent(Agent):
    """Plays the shipped blueprints at any table. It keeps nothing between decisions."""

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name)
        load_blueprints()

    async def act(self, hand_id: int, state: GameState) -> Action:
        return self.rng.choices(*pro_blueprint(state).strategy(state))[0]

    def range_strategy(self, state: GameState) -> RangeStrategy:
        """The actions of the seat to act, and a row of their chances for each of `COMBOS`."""
        return pro_blueprint(state).range_strategy(state)


class ProConfig(AgentConfig):
    type: Literal["pro"] = "pro"

    def make(self) -> Agent:
        return ProAgent()
