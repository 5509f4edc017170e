"""Judges strategies by walking the tree. It shares no arithmetic with the solvers."""

import math
from collections import defaultdict
from functools import cache

from arena.errors import InputError
from arena.solvers.small.game import Game, Strategy
from arena.solvers.small.tree import GameNode, Tree


def expected_value(game: Game, strategy: Strategy) -> float:
    """What player 0 wins on average when both players follow `strategy`."""
    return value_at(_checked_tree(game, strategy).root, strategy)


def exploitability(game: Game, strategy: Strategy) -> float:
    """The mean of what a best response wins in each seat; 0 at an equilibrium."""
    return exploitability_at(_checked_tree(game, strategy).root, strategy)


def _checked_tree(game: Game, strategy: Strategy) -> Tree:
    tree = Tree(game)
    for key, decision in tree.decisions.items():
        row, size = strategy.get(key, ()), len(decision.actions)
        if len(row) != size or min(row) < 0 or not math.isclose(sum(row), 1, abs_tol=1e-6):
            raise InputError(f"the strategy needs {size} probabilities that sum to 1 for {key!r}")
    return tree


def value_at(node: GameNode, strategy: Strategy) -> float:
    weights = node.chances if node.key is None else strategy[node.key]
    return node.payoff + sum(
        weight * value_at(child, strategy)
        for weight, child in zip(weights, node.children, strict=True)
    )


def exploitability_at(root: GameNode, strategy: Strategy) -> float:
    return max(0.0, sum(_best_response_value(root, strategy, player) for player in (0, 1)) / 2)


def _best_response_value(root: GameNode, strategy: Strategy, player: int) -> float:
    """The responder picks one action for a whole information set, so it sees no hidden card."""
    members: defaultdict[str, list[tuple[GameNode, float]]] = defaultdict(list)
    values: dict[int, float] = {}

    def collect(node: GameNode, reach: float) -> None:
        if node.key is not None and node.player == player:
            members[node.key].append((node, reach))
            for child in node.children:
                collect(child, reach)
        else:
            weights = node.chances if node.key is None else strategy[node.key]
            for weight, child in zip(weights, node.children, strict=True):
                collect(child, reach * weight)

    @cache
    def best_action(key: str) -> int:
        return max(
            range(len(strategy[key])),
            key=lambda action: sum(
                reach * value(node.children[action]) for node, reach in members[key]
            ),
        )

    def value(node: GameNode) -> float:
        if not node.children:
            return -node.payoff if player else node.payoff
        if node.key is not None and node.player == player:
            return value(node.children[best_action(node.key)])
        if id(node) not in values:
            weights = node.chances if node.key is None else strategy[node.key]
            pairs = zip(weights, node.children, strict=True)
            values[id(node)] = sum(weight * value(child) for weight, child in pairs)
        return values[id(node)]

    collect(root, 1.0)
    return value(root)
