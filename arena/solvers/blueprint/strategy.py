"""A trained blueprint: its file, and its answer for any real spot."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arena._util.archive import Arrays, open_archive, write_archive
from arena.errors import InputError
from arena.game.actions import Action
from arena.game.state import GameState
from arena.solvers.blueprint.abstract_game import FORMAT, VERSION, AbstractGame, AnyRegrets
from arena.solvers.blueprint.settings import Settings
from arena.solvers.blueprint.situations.average import average_by_situation
from arena.solvers.blueprint.situations.strategy import SituationStrategy
from arena.solvers.blueprint.situations.tree import SituationTree
from arena.solvers.blueprint.tree.mccfr import Regrets
from arena.solvers.blueprint.tree.strategy import TreeStrategy

# An export keeps shares of 255 in steps of 8, which halves the file and drops sampling noise.
_ROUNDED = np.minimum((np.arange(256) + 4) // 8 * 8, 255).astype(np.uint8)


class Blueprint:
    """The average strategy of a training run. Get one from `load` or `train_blueprint`."""

    def __init__(
        self, game: AbstractGame, iterations: int, shares: NDArray[np.uint8] | Arrays, infosets: int
    ) -> None:
        self.settings = game.settings
        self.iterations = iterations
        self.infosets = infosets
        """How many information sets training reached."""
        self._game = game
        self._arrays = {"shares": shares} if isinstance(shares, np.ndarray) else shares
        self._play = (
            TreeStrategy(game, self._arrays["shares"])
            if game.settings.abstraction == 1
            else SituationStrategy(self._arrays, game.buckets)
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Blueprint":
        """Read a training file or an export."""
        with open_archive(Path(path), FORMAT, VERSION) as archive:
            header = archive.header
            game = AbstractGame(Settings(**header["settings"]))
            if "pool" in archive.names:
                return average_blueprint(game, game.regrets(archive))
            game.check_header(header, export=True)
            arrays = {name: archive.array(name) for name in archive.names}
            return cls(game, int(header["iterations"]), arrays, int(header["infosets"]))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Export a small file that plays but cannot be resumed, in steps of about 3%."""
        header = self._game.header(self.iterations, export=True) | {"infosets": self.infosets}
        arrays = {**self._arrays, "shares": _ROUNDED[self._arrays["shares"]]}
        write_archive(Path(path), header, arrays, compress=True)

    def strategy(self, state: GameState) -> tuple[list[Action], list[float]]:
        """Legal actions for the seat to act, and the chance of each with its hole cards."""
        if not state.hole_cards:
            raise InputError("a strategy needs a seat to act whose hole cards are known")
        return self._play.strategy(state)

    def range_strategy(self, state: GameState) -> tuple[list[Action], NDArray[np.float64]]:
        """`strategy` for every pair of hole cards: a row for each of `COMBOS`."""
        if state.to_act is None:
            raise InputError("a strategy needs a seat to act")
        return self._play.range_strategy(state)


def average_blueprint(game: AbstractGame, regrets: AnyRegrets) -> Blueprint:
    if isinstance(regrets, Regrets):
        return Blueprint(game, regrets.iterations, *regrets.average_strategy())
    assert isinstance(game.tree, SituationTree)
    average = average_by_situation(game.tree, regrets, game.settings.buckets)
    return Blueprint(game, regrets.iterations, *average)
