"""The blueprints that `@pro` plays: one for heads-up tables and one for larger ones."""

from functools import cache

from arena.game.state import GameState
from arena.solvers import generation
from arena.solvers.blueprint.strategy import Blueprint
from arena.solvers.range_strategy import RangeStrategy


class ProBlueprints:
    """The two of one generation."""

    def __init__(self, number: int) -> None:
        folder = generation.data_folder(number)
        self._heads_up = Blueprint.load(folder / "pro-2.npz")
        self._multiway = Blueprint.load(folder / "pro-6.npz")

    def for_table(self, state: GameState) -> Blueprint:
        return self._heads_up if len(state.dealt_in) == 2 else self._multiway

    def range_strategy(self, state: GameState) -> RangeStrategy:
        return self.for_table(state).range_strategy(state)


@cache
def blueprints_of(number: int) -> ProBlueprints:
    """All agents of a process share them. The first time on a machine takes some seconds."""
    return ProBlueprints(number)


def pro_blueprints() -> ProBlueprints:
    """Those of the generation in use."""
    return blueprints_of(generation.in_use.get())


def pro_blueprint(state: GameState) -> Blueprint:
    return pro_blueprints().for_table(state)
