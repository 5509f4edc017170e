"""A betting tree on its runouts, with a strategy: the compiled passes in terms of `COMBOS`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.cards.ranges import COMBOS
from arena.cards.suits import renamed_combos
from arena.solvers.postflop.runouts import Runouts, Weights, weight_faced
from arena.solvers.postflop.traversal import Traversal
from arena.solvers.postflop.tree import BettingTree, showdown_tree


class Place(NamedTuple):
    """A node on one board."""

    node: int = 0
    dealt: tuple[int, ...] = ()
    """The cards since the root."""


class Game:
    """Its values are counterfactual: gains from an even split, in root pots, times the reach."""

    def __init__(self, tree: BettingTree, runouts: Runouts, threads: int = 1) -> None:
        self.tree, self.runouts = tree, runouts
        self.traversal = Traversal(tree, runouts, threads)
        self._matchups = float(runouts.weights[0] @ weight_faced(runouts.weights[1]))

    def value(self, player: int, best: bool = False) -> float:
        """The mean gain at the root, with the average strategy or with a best response to it."""
        weights = self.runouts.hands[player].weights.astype(np.float64)
        return float((self.traversal.values(player, best)[0] * weights).sum()) / self._matchups

    def exploitability(self) -> float:
        """The mean of what the two best responses gain, as a share of the pot."""
        return max(0.0, (self.value(0, best=True) + self.value(1, best=True)) / 2)

    def strategy(self, place: Place) -> NDArray[np.float64]:
        """A row for each of `COMBOS`, which is all 0 outside the range."""
        board, _ = self.runouts.find(place.dealt)
        rows = self.traversal.strategy(len(place.dealt), place.node, board)
        return self._by_combo(rows, self.tree.nodes[place.node].kind, place)

    def child_values(self, player: int, place: Place) -> NDArray[np.float64]:
        """For each of `COMBOS`, the player's value after each action of a decision."""
        board, _ = self.runouts.find(place.dealt)
        return self._by_combo(
            self.traversal.child_values(player, place.node, board).T, player, place
        )

    def _by_combo(
        self, rows: NDArray[np.floating], player: int, place: Place
    ) -> NDArray[np.float64]:
        hands = self.runouts.hands[player]
        table = np.zeros((len(COMBOS), rows.shape[1]))
        table[hands.combos] = rows[: hands.count]
        if not place.dealt:
            return table
        _, suits = self.runouts.find(place.dealt)
        return table[renamed_combos(suits)]


def equities(board: Sequence[int], weights: Sequence[Weights], player: int) -> Weights:
    """Each of a player's hands against the other range; NaN for one that it never meets."""
    runouts = Runouts(board, weights)
    traversal = Traversal(showdown_tree(len(board)), runouts)
    traversal.allocate()
    hands, gains = runouts.hands[player], np.full(len(COMBOS), np.nan)
    gains[hands.combos] = traversal.values(player)[0, : hands.count]
    return np.clip(0.5 + per_matchup(gains, weight_faced(weights[1 - player])), 0, 1)


def per_matchup(values: NDArray[np.float64], faced: Weights) -> NDArray[np.float64]:
    """Counterfactual values as plain means, or NaN where no weight is faced."""
    return values / np.where(faced > 0, faced, np.nan)
