"""`@pro` and `@pro_v1`: the shipped blueprints, one for heads-up tables and one for larger ones."""

from typing import Literal

from arena.agents.config import AgentConfig
from arena.cards.ranges import combo_index
from arena.game.actions import Action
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
        if not (state.tournament and self._minds_prizes(state)):
            return action
        from arena.agents.pro import prizes  # a cash game need not load the solvers

        if action == (instead := prizes.giving_up(state)):
            return action
        too_weak = prizes.hands_to_give_up(state, self._range_for_chips(state), self._blueprints())
        return instead if too_weak[combo_index(*state.hole_cards)] else action

    def range_strategy(self, state: GameState) -> RangeStrategy:
        """The actions of the seat to act, and a row of their chances for each of `COMBOS`."""
        actions, chances = play = self._range_for_chips(state)
        if not self._minds_prizes(state):
            return play
        from arena.agents.pro import prizes

        too_weak = prizes.hands_to_give_up(state, play, self._blueprints())
        chances = chances.copy()
        chances[too_weak] = [action == prizes.giving_up(state) for action in actions]
        return actions, chances

    def _generation(self) -> int:
        return generation.in_use.get()

    def _blueprints(self) -> ProBlueprints:
        return blueprints_of(self._generation())

    def _minds_prizes(self, state: GameState) -> bool:
        """Between two players, or for one prize, a share of the chips is a share of the prizes."""
        if state.tournament is None or self._generation() == generation.FIRST:
            return False
        return len(state.dealt_in) > 2 and len(state.tournament.payouts) > 1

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
