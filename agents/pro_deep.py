"""`@pro_deep`: `@pro`, except that it solves the turn and the river against one opponent."""

from typing import Annotated, Literal

from pydantic import Field

from arena._util.numbers import whole_number
from arena.agents.config import AgentConfig
from arena.agents.pro import ProAgent, pro_blueprint
from arena.cards.ranges import combo_index
from arena.game.actions import Action
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.solvers.postflop.resolving import Resolver
from arena.solvers.range_strategy import RangeStrategy

TURN_ITERATIONS, RIVER_ITERATIONS, MAX_ITERATIONS = 40, 100, 100_000

Iterations = Annotated[int, Field(ge=0, le=MAX_ITERATIONS)]


def _blueprint_play(state: GameState) -> RangeStrategy:
    return pro_blueprint(state).range_strategy(state)


class ProDeepAgent(ProAgent):
    """The iterations are per solve. With 0, the blueprint plays that street."""

    def __init__(
        self,
        name: str | None = None,
        *,
        turn_iterations: int = TURN_ITERATIONS,
        river_iterations: int = RIVER_ITERATIONS,
    ) -> None:
        super().__init__(name)
        self._resolver = Resolver(
            _blueprint_play,
            whole_number("turn_iterations", turn_iterations, 0, MAX_ITERATIONS),
            whole_number("river_iterations", river_iterations, 0, MAX_ITERATIONS),
        )

    async def act(self, hand_id: int, state: GameState) -> Action:
        if not self._resolver.iterations(state):
            return await super().act(hand_id, state)
        actions, chances = self._resolver.range_strategy(state)
        return self.rng.choices(actions, chances[combo_index(*state.hole_cards)].tolist())[0]

    def range_strategy(self, state: GameState) -> RangeStrategy:
        return self._resolver.range_strategy(state)


class ProDeepConfig(AgentConfig):
    type: Literal["pro_deep"] = "pro_deep"
    turn_iterations: Iterations = TURN_ITERATIONS
    river_iterations: Iterations = RIVER_ITERATIONS

    def make(self) -> Agent:
        return ProDeepAgent(
            turn_iterations=self.turn_iterations, river_iterations=self.river_iterations
        )
