"""`@pro` and `@pro_v1`: the shipped blueprints, one for heads-up tables and one for larger ones."""

from typing import Literal

from arena.agents.config import AgentConfig
from arena.agents.pro.prizes import hands_to_fold, is_all_in_for_prizes
from arena.cards.ranges import combo_index
from arena.game.actions import Action, Fold
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.solvers import generation
from arena.solvers.blueprint.shipped import ProBlueprints, blueprints_of
from arena.solvers.range_strategy import RangeStrategy


class ProAgent(Agent):
    """Plays the shipped blueprints at any table. It keeps nothing between decisions."""

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name)
        self._blueprints()  # so that no timed decision has to load them

    async def act(self, hand_id: int, state: GameState) -> Action:
        action = self._act_for_chips(state)
        may_fold_instead = state.tournament and action != Fold() and self._minds_prizes(state)
        if may_fold_instead:
            folds = hands_to_fold(state, self._blueprints())
            return Fold() if folds[combo_index(*state.hole_cards)] else action
        return action

    def range_strategy(self, state: GameState) -> RangeStrategy:
        """The actions of the seat to act, and a row of their chances for each of `COMBOS`."""
        actions, chances = self._range_for_chips(state)
        if state.tournament and self._minds_prizes(state):
            chances = chances.copy()
            folds = hands_to_fold(state, self._blueprints())
            chances[folds] = [action == Fold() for action in actions]
        return actions, chances

    def _generation(self) -> int:
        return generation.in_use.get()

    def _blueprints(self) -> ProBlueprints:
        return blueprints_of(self._generation())

    def _minds_prizes(self, state: GameState) -> bool:
        return self._generation() > generation.FIRST and is_all_in_for_prizes(state)

    def _act_for_chips(self, state: GameState) -> Action:
        return self.rng.choices(*self._blueprints().for_table(state).strategy(state))[0]

    def _range_for_chips(self, state: GameState) -> RangeStrategy:
        return self._blueprints().range_strategy(state)


class FirstProAgent(ProAgent):
    """`@pro` as it was in its first generation."""

    def _generation(self) -> int:
        return generation.FIRST


class ProConfig(AgentConfig):
    type: Literal["pro"] = "pro"

    def make(self) -> Agent:
        return ProAgent()


class FirstProConfig(AgentConfig):
    type: Literal["pro_v1"] = "pro_v1"

    def make(self) -> Agent:
        return FirstProAgent()
