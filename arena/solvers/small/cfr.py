"""Full-traversal CFR with alternating updates. Its variants differ only in how they discount.

The traversal is in sequence form, which turns each level of the tree into a few array operations.
A sequence is an action at an information set, or number 0 for no action yet. With perfect recall
it stands for all of that player's choices on the way there.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.errors import InputError
from arena.solvers.small.tree import Choice, GameNode, Tree

Floats: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Discounts:
    """The exponents of discounted CFR (Brown and Sandholm, 2019).

    After iteration t, regret is multiplied by t**e / (t**e + 1). An exponent e of infinity keeps
    all of it, and minus infinity none.

    Attributes:
        positive: The exponent for positive regret.
        negative: The exponent for negative regret.
        average: Iteration t has the weight t**`average` in the average strategy.
    """

    positive: float
    negative: float
    average: float

    def __post_init__(self) -> None:
        if math.isnan(self.positive) or math.isnan(self.negative) or not 0 <= self.average <= 20:
            raise InputError(f"{self}: the exponents must be numbers, `average` from 0 to 20")


def _kept(iteration: int, exponent: float) -> float:
    if math.isinf(exponent):
        return float(exponent > 0)
    return (1 + math.tanh(exponent * math.log(iteration) / 2)) / 2  # cannot overflow


class _Player:
    """One player's sequences, numbered level by level, with their regrets and average."""

    def __init__(self, tree: Tree, player: int) -> None:
        depths: dict[str, int] = {}
        for key, choice in tree.reached_by.items():
            if tree.decisions[key].player == player:
                depths[key] = depths[choice[0]] + 1 if choice else 0
        self.spans: dict[str, slice] = {}
        parents, infosets, level_ends = [0], [0], {-1: 1}
        for infoset, key in enumerate(sorted(depths, key=depths.__getitem__), start=1):
            size = len(tree.decisions[key].actions)
            self.spans[key] = slice(len(parents), len(parents) + size)
            parents += [self.sequence(tree.reached_by[key])] * size
            infosets += [infoset] * size
            level_ends[depths[key]] = len(parents)
        self.levels = [slice(*ends) for ends in pairwise(level_ends.values())]
        self.parents, self.infosets = np.array(parents), np.array(infosets)
        self.uniform = 1 / np.bincount(self.infosets)[self.infosets]
        self.regrets, self.average = np.zeros(len(parents)), np.zeros(len(parents))
        self._match_regrets()

    def sequence(self, choice: Choice) -> int:
        return self.spans[choice[0]].start + choice[1] if choice else 0

    def normalised(self, weights: Floats) -> Floats:
        totals = np.bincount(self.infosets, weights)[self.infosets]
        shares: Floats = self.uniform.copy()
        np.divide(weights, totals, out=shares, where=totals > 0)
        return shares

    def _match_regrets(self) -> None:
        self.strategy = self.normalised(np.maximum(self.regrets, 0))
        self.reach = self.strategy.copy()
        for level in self.levels:
            self.reach[level] *= self.reach[self.parents[level]]

    def update(self, values: Floats, iteration: int, discounts: Discounts) -> None:
        """Learn from the counterfactual `values` of the games that end after each sequence."""
        for level in reversed(self.levels):
            np.add.at(values, self.parents[level], self.strategy[level] * values[level])
        self.regrets += values - np.bincount(self.infosets, self.strategy * values)[self.infosets]
        self.regrets *= np.where(
            self.regrets > 0,
            _kept(iteration, discounts.positive),
            _kept(iteration, discounts.negative),
        )
        self.average += float(iteration) ** discounts.average * self.reach
        self._match_regrets()


class FullTraversal:
    def __init__(self, tree: Tree, discounts: Discounts) -> None:
        self._discounts = discounts
        self._players = _Player(tree, 0), _Player(tree, 1)
        self._iteration = 0
        endings: defaultdict[tuple[int, int], float] = defaultdict(float)
        self._collect(tree.root, (0, 0), 1.0, endings)
        self._sequences = np.array(list(endings)).T.copy()
        payoffs = np.array(list(endings.values()))
        self._payoffs = payoffs, -payoffs

    def _collect(
        self,
        node: GameNode,
        sequences: tuple[int, int],
        chance: float,
        endings: defaultdict[tuple[int, int], float],
    ) -> None:
        """Sum the payoffs, weighted by chance, for each pair of sequences that ends the game."""
        if not node.children:
            endings[sequences] += chance * node.payoff
        for index, child in enumerate(node.children):
            if node.key is None:
                self._collect(child, sequences, chance * node.chances[index], endings)
            else:
                chosen = self._players[node.player].sequence((node.key, index))
                after = (sequences[0], chosen) if node.player else (chosen, sequences[1])
                self._collect(child, after, chance, endings)

    def iterate(self) -> None:
        self._iteration += 1
        for seat, player in enumerate(self._players):
            payoffs = self._payoffs[seat] * self._players[1 - seat].reach[self._sequences[1 - seat]]
            values = np.bincount(self._sequences[seat], payoffs, minlength=len(player.reach))
            player.update(values.astype(np.float64, copy=False), self._iteration, self._discounts)

    def average_strategy(self) -> dict[str, list[float]]:
        strategy: dict[str, list[float]] = {}
        for player in self._players:
            average = player.normalised(player.average).tolist()
            strategy |= {key: average[span] for key, span in player.spans.items()}
        return strategy
