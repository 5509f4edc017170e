"""A trained blueprint: its file, and its answer for any real spot."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arena._util.archive import Arrays, open_archive, write_archive
from arena.errors import InputError
from arena.game.actions import Action
from arena.game.state import GameState
from arena.solvers.blueprint.abstract_game import FORMAT, VERSION, AbstractGame
from arena.solvers.blueprint.abstractions import game_of
from arena.solvers.blueprint.regrets import Regrets
from arena.solvers.blueprint.settings import Settings

# An export keeps shares of 255 in steps of 8, which halves the file and drops sampling noise.
_ROUNDED = np.minimum((np.arange(256) + 4) // 8 * 8, 255).astype(np.uint8)


class Blueprint:
    """The average strategy of a training run. Get one from `load` or `train_blueprint`.

    Attributes:
        settings: What it was trained with, such as `settings.players` and `settings.stack`.
        iterations: How long it was trained.
        infosets: How many information sets training reached.
    """

    def __init__(self, game: AbstractGame, iterations: int, arrays: Arrays, infosets: int) -> None:
        self.settings = game.settings
        self.iterations = iterations
        self.infosets = infosets
        self._game = game
        self._arrays = arrays
        self._play = game.strategy(arrays)

    def __repr__(self) -> str:
        return (
            f"<Blueprint: {self.settings.players} players, {self.settings.stack:g} bb, "
            f"{self._game.betting}, {self.iterations:,} iterations>"
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Blueprint":
        """Read a training file or an export."""
        with open_archive(Path(path), FORMAT, VERSION) as archive:
            header = archive.header
            game = game_of(Settings(**header["settings"]))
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


def average_blueprint(game: AbstractGame, regrets: Regrets) -> Blueprint:
    average = game.average(regrets)
    return Blueprint(game, regrets.iterations, average.arrays, average.infosets)
