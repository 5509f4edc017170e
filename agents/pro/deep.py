"""`@pro_deep`: `@pro`, except that it solves the turn and the river against one opponent."""

from typing import Annotated, Literal

from pydantic import Field

from arena._util.numbers import whole_number
from arena.agents.config import AgentConfig
from arena.agents.pro.agent import ProAgent
from arena.cards.ranges import combo_index
from arena.game.actions import Action
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.solvers.postflop.resolving import Resolver
from arena.solvers.range_strategy import RangeStrategy

TURN_ITERATIONS, RIVER_ITERATIONS, MAX_ITERATIONS = 40, 100, 100_000

Iterations = Annotated[int, Field(ge=0, le=MAX_ITERATIONS)]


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
        self._iterations = (
            whole_number("turn_iterations", turn_iterations, 0, MAX_ITERATIONS),
            whole_number("river_iterations", river_iterations, 0, MAX_ITERATIONS),
        )

    def _resolver(self) -> Resolver:
        return Resolver(self._blueprints().range_strategy, *self._iterations)

    def _act_for_chips(self, state: GameState) -> Action:
        resolver = self._resolver()
        if not resolver.iterations(state):
            return super()._act_for_chips(state)
        actions, chances = resolver.range_strategy(state)
        return self.rng.choices(actions, chances[combo_index(*state.hole_cards)].tolist())[0]

    def _range_for_chips(self, state: GameState) -> RangeStrategy:
        return self._resolver().range_strategy(state)


class ProDeepConfig(AgentConfig):
    type: Literal["pro_deep"] = "pro_deep"
    turn_iterations: Iterations = TURN_ITERATIONS
    river_iterations: Iterations = RIVER_ITERATIONS

    def make(self) -> Agent:
        return ProDeepAgent(
            turn_iterations=self.turn_iterations, river_iterations=self.river_iterations
        )
