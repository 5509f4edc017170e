"""`@pro`: the shipped blueprints, one for heads-up tables and one for larger ones."""

from functools import cache
from pathlib import Path
from typing import Literal

from arena import solvers
from arena.agents.config import AgentConfig
from arena.game.actions import Action
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.solvers.blueprint import Blueprint
from arena.solvers.range_strategy import RangeStrategy

DATA = Path(solvers.__file__).parent / "data"


@cache
def _load(players: int) -> Blueprint:
    return Blueprint.load(DATA / f"pro-{players}.npz")


def load_blueprints() -> None:
    """Load them ahead of any timed decision: the first time on a machine takes some seconds."""
    _load(2)
    _load(6)


def pro_blueprint(state: GameState) -> Blueprint:
    """The blueprint for this table. All agents of a process share it."""
    return _load(2 if len(state.dealt_in) == 2 else 6)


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
