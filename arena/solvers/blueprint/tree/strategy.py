"""The play of a blueprint of abstraction 1, which follows the hand through its betting tree."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from arena.cards.ranges import COMBO_CLASSES, COMBOS, class_of
from arena.game.actions import Action, Call
from arena.game.state import GameState
from arena.solvers.blueprint.abstract_game import AbstractGame
from arena.solvers.blueprint.tree.translation import Translator

_CLASSES = np.array(COMBO_CLASSES)
_TRACE = 1e-9


class TreeStrategy:
    """`shares` are out of 255, by node, bucket and action."""

    def __init__(self, game: AbstractGame, shares: NDArray[np.uint8]) -> None:
        if shares.dtype != np.uint8 or shares.shape != (game.starts[-1],):
            raise ValueError("its tables belong to another game")
        self._game, self._shares = game, shares
        self._translator = Translator(game.tree, game.settings.stack)

    def strategy(self, state: GameState) -> tuple[list[Action], list[float]]:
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
