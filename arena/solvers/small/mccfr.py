"""External-sampling Monte Carlo CFR: try all of one player's actions, and sample the rest."""

from collections.abc import Sequence
from operator import mul

from arena.cards.rng import Rng
from arena.solvers.small.tree import GameNode, Tree


def _proportional(weights: list[float]) -> list[float]:
    positive = [weight if weight > 0 else 0.0 for weight in weights]
    total = sum(positive)
    return [weight / total for weight in positive] if total else [1 / len(weights)] * len(weights)


class ExternalSampling:
    def __init__(self, tree: Tree, seed: int) -> None:
        self._root = tree.root
        self._random = Rng(seed).random
        sizes = {key: len(decision.actions) for key, decision in tree.decisions.items()}
        self._regrets = {key: [0.0] * size for key, size in sizes.items()}
        self._average = {key: [0.0] * size for key, size in sizes.items()}
        self._strategy = {key: [1 / size] * size for key, size in sizes.items()}

    def iterate(self) -> None:
        self._traverse(self._root, 0)
        self._traverse(self._root, 1)

    def average_strategy(self) -> dict[str, list[float]]:
        return {key: _proportional(sums) for key, sums in self._average.items()}

    def _traverse(self, node: GameNode, player: int) -> float:
        """A sample of what `player` wins from here."""
        if not node.children:
            return -node.payoff if player else node.payoff
        if node.key is None:
            return self._traverse(self._sample(node, node.chances), player)
        strategy = self._strategy[node.key]
        if node.player != player:
            # With two players, a visit here is as likely as this player's own choices make it,
            # which is the weight that the average needs.
            average = self._average[node.key]
            for action, probability in enumerate(strategy):
                average[action] += probability
            return self._traverse(self._sample(node, strategy), player)
        values = [self._traverse(child, player) for child in node.children]
        expected: float = sum(map(mul, strategy, values))
        regrets = self._regrets[node.key]
        for action, value in enumerate(values):
            regrets[action] += value - expected
        self._strategy[node.key] = _proportional(regrets)
        return expected

    def _sample(self, node: GameNode, probabilities: Sequence[float]) -> GameNode:
        draw = self._random()
        for index, probability in enumerate(probabilities):
            draw -= probability
            if draw < 0:
                return node.children[index]
        return node.children[-1]
