"""A trained blueprint: its file, and its answer for any real spot."""

import os
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arena._util.archive import Archive, open_archive, write_archive
from arena.cards.ranges import COMBO_CLASSES, COMBOS, class_of
from arena.errors import InputError
from arena.game.actions import Action, Call
from arena.game.state import GameState
from arena.solvers.blueprint.abstract_game import FORMAT, VERSION, AbstractGame
from arena.solvers.blueprint.mccfr import Regrets
from arena.solvers.blueprint.settings import Settings
from arena.solvers.blueprint.translation import Translator

# An export keeps shares of 255 in steps of 8, which halves the file and drops sampling noise.
_ROUNDED = np.minimum((np.arange(256) + 4) // 8 * 8, 255).astype(np.uint8)
_CLASSES = np.array(COMBO_CLASSES)
_TRACE = 1e-9


class Blueprint:
    """The average strategy of a training run. Get one from `load` or `train_blueprint`."""

    def __init__(
        self, game: AbstractGame, iterations: int, shares: NDArray[np.uint8], infosets: int
    ) -> None:
        self.settings = game.settings
        self.iterations = iterations
        self.infosets = infosets
        """How many information sets training reached."""
        self._game, self._shares = game, shares
        self._translator = Translator(game.tree, game.settings.stack)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Blueprint":
        """Read a training file or an export."""
        with open_archive(Path(path), FORMAT, VERSION) as archive:
            game = AbstractGame(Settings(**archive.header["settings"]))
            iterations = int(archive.header["iterations"])
            if "pool" in archive.names:
                return cls(game, iterations, *read_regrets(archive, game).average_strategy())
            game.check_header(archive.header)
            shares = archive.array("shares")
            if shares.dtype != np.uint8 or shares.shape != (game.starts[-1],):
                raise ValueError("its tables belong to another game")
            return cls(game, iterations, shares, int(archive.header["infosets"]))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Export a small file that plays but cannot be resumed, in steps of about 3%."""
        header = self._game.header(self.iterations) | {"infosets": self.infosets}
        write_archive(Path(path), header, {"shares": _ROUNDED[self._shares]}, compress=True)

    def strategy(self, state: GameState) -> tuple[list[Action], list[float]]:
        """Legal actions for the seat to act, and the chance of each with its hole cards."""
        if not state.hole_cards:
            raise InputError("a strategy needs a seat to act whose hole cards are known")
        buckets = self._game.buckets
        hole = state.hole_cards
        bucket = buckets.of_hand(hole, state.board) if buckets else class_of(*hole)
        chances: dict[Action, float] = defaultdict(float)
        branches = self._translator.locate(state)
        for node, weight in branches.items():
            actions = self._translator.real_actions(state, node)
            start = self._game.starts.item(node) + bucket * len(actions)
            shares = self._shares[start : start + len(actions)].tolist()
            scale = weight / (sum(shares) or 1)
            for action, share in zip(actions, shares, strict=True):
                chances[action] += share * scale
        if (off_tree := 1 - sum(chances.values())) > _TRACE:
            chances[Call()] += off_tree
        return list(chances), list(chances.values())

    def range_strategy(self, state: GameState) -> tuple[list[Action], NDArray[np.float64]]:
        """`strategy` for every pair of hole cards: a row for each of `COMBOS`."""
        if state.to_act is None:
            raise InputError("a strategy needs a seat to act")
        columns: dict[Action, NDArray[np.float64]] = {}
        branches = self._translator.locate(state)
        if not branches:
            return [Call()], np.ones((len(COMBOS), 1))
        for node, weight in branches.items():
            actions = self._translator.real_actions(state, node)
            start, end = self._game.starts[node : node + 2]
            shares = self._shares[start:end].reshape(-1, len(actions)).T
            chances = shares * (weight / np.maximum(shares.sum(axis=0), 1))
            for action, column in zip(actions, chances, strict=True):
                columns[action] = columns[action] + column if action in columns else column
        if (off_tree := 1 - sum(branches.values())) > _TRACE:
            columns[Call()] = columns.get(Call(), np.zeros_like(chances[0])) + off_tree
        buckets = self._game.buckets
        rows = buckets.of_range(state.board) if buckets else _CLASSES
        return list(columns), np.array(list(columns.values())).T.take(rows, axis=0)


def read_regrets(archive: Archive, game: AbstractGame) -> Regrets:
    game.check_header(archive.header)
    regrets = Regrets(game.tree, game.buckets, game.settings)
    pool = archive.float_pieces("pool")
    regrets.restore(archive.array("blocks"), pool, archive.header["iterations"])
    return regrets
