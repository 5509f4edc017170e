"""The kinds of blueprint, by the number that `--abstraction` and saved files give each."""

from arena.solvers.blueprint.abstract_game import AbstractGame
from arena.solvers.blueprint.settings import Settings
from arena.solvers.blueprint.situations.game import SituationGame, SpotGame
from arena.solvers.blueprint.tree.game import TreeGame

_GAMES: dict[int, type[AbstractGame]] = {1: TreeGame, 2: SituationGame, 3: SpotGame}


def game_of(settings: Settings, memory: int | None = None) -> AbstractGame:
    """The game of these settings. It may use `memory` bytes, by default all that are available."""
    return _GAMES[settings.abstraction](settings, memory)
