"""The small solves that an agent makes at the table: one street in detail, the next in outline."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.cards.ranges import COMBOS
from arena.game.actions import Action, AllIn, Bet, Call, Fold
from arena.game.bet_menu import BetMenu
from arena.game.records import Round
from arena.game.state import GameState
from arena.solvers.postflop.runouts import Runouts, Weights, weight_faced
from arena.solvers.postflop.traversal import Traversal, zeros
from arena.solvers.postflop.tree import (
    BettingTree,
    Edge,
    NodeKind,
    build_tree,
    covering_total,
    seats_in_order,
)

# By the number of bets and raises so far on the street. After the last there is only all-in.
_SIZES = {
    Round.TURN: [BetMenu("75%"), BetMenu("r65%")],
    Round.RIVER: [BetMenu("33%,75%,150%"), BetMenu("r65%")],
}
_RIVER_OUTLINE = BetMenu("75%")  # a turn's solve expects this bet, and no raise
_LARGEST_ALL_IN = 3  # pots, unless it is the only raise left
_COMMITMENT = 0.6  # a raise by more than this share of the stack behind becomes all-in
_LEAST_CHANCE = 0.02  # rarer actions are mostly what is left of the first iterations
_PLAIN_ACTIONS = {Edge.FOLD: Fold(), Edge.CHECK: Call(), Edge.CALL: Call(), Edge.ALL_IN: AllIn()}


class Exit(NamedTuple):
    """Lets the opponent take back a bet that the last solve did not have (Burch et al., 2014).

    The answer to the bet must then leave no hand better off than the actions that it did have.
    """

    values: Weights
    """What each of `COMBOS` gains from those actions, in chips."""
    committed: Weights
    """How much of each combo's weight makes the bet regardless."""


class Subgame:
    """A solve from `root` for the seat `hero`. Only the play on the root's street is kept."""

    def __init__(
        self,
        root: GameState,
        hero: int,
        own: Weights,
        other: Weights,
        iterations: int,
        exit: Exit | None = None,
    ) -> None:
        """Both ranges must have a weight for every combo that the board leaves."""
        self._hero = seats_in_order(root).index(hero)
        tree = build_tree(root, lambda state, _: _raises(state, root.round))
        self.first_node = 0
        if exit is not None:
            choice = tree.nodes[0]._replace(kind=1 - self._hero, actions=2)
            leaving = choice._replace(kind=NodeKind.OOP_FOLDED, actions=0)
            tree = BettingTree([choice, leaving, *tree.nodes])
            self.first_node = 2  # after the two nodes just added
        self.tree = tree
        runouts = Runouts(root.board, [other, own] if self._hero else [own, other])
        hands, traversal = runouts.hands[0], Traversal(tree, runouts)
        self._combos = hands.combos
        traversal.allocate()
        if exit is not None:
            rows = np.zeros((2, hands.width))
            rows[0, : hands.count] = (exit.values * weight_faced(own))[hands.combos] / choice.pot
            rows[1, : hands.count] = exit.committed[hands.combos]
            traversal.offer_exit(*rows)
        traversal.iterate(zeros(traversal.table_floats), iterations)
        self._strategies: dict[int, NDArray[np.float32]] = {}
        self._alternatives: dict[int, tuple[NDArray[np.float32], NDArray[np.float32]]] = {}
        self._keep_street(traversal, runouts.hands[self._hero].weights)

    def _keep_street(self, traversal: Traversal, weights: NDArray[np.float32]) -> None:
        tree, count = self.tree, len(self._combos)
        values = traversal.values(1 - self._hero)[:, :count]
        reach = {self.first_node: weights[:count]}
        (this_street,) = tree.rounds[0]
        for index in this_street[self.first_node :]:
            children = tree.children(index)
            if tree.nodes[index].kind == self._hero:
                chances = traversal.strategy(0, index, 0)[:count].astype(np.float32)
                self._strategies[index] = chances
                reach.update(zip(children, reach[index] * chances.T, strict=True))
            elif children:
                best = values[children.start : children.stop].max(axis=0)
                self._alternatives[index] = best, reach[index]
                reach.update(dict.fromkeys(children, reach[index]))

    def strategy(self, index: int) -> tuple[list[Action], NDArray[np.float64]]:
        """The hero's play at one of its decisions, with a row for each of `COMBOS`."""
        nodes = [self.tree.nodes[child] for child in self.tree.children(index)]
        chances = np.ones((len(COMBOS), len(nodes)))
        chances[self._combos] = self._strategies[index]
        chances[chances < _LEAST_CHANCE] = 0
        actions = [_PLAIN_ACTIONS.get(Edge(node.edge)) or Bet(node.bet) for node in nodes]
        return actions, chances / chances.sum(axis=1, keepdims=True)

    def alternatives(self, index: int) -> Weights:
        """At one of the opponent's decisions, what each combo gains from its best action."""
        values, reach = np.zeros((2, len(COMBOS)))
        values[self._combos], reach[self._combos] = self._alternatives[index]
        faced = weight_faced(reach)
        return values * self.tree.nodes[0].pot / np.where(faced > 0, faced, np.inf)

    def child(self, index: int, before: GameState, after: GameState) -> int | None:
        """The node that the action between two states on this street leads to, if it has one."""
        total = min(after.current_bet, covering_total(before))
        for child in self.tree.children(index):
            node = self.tree.nodes[child]
            if node.edge != Edge.FOLD and node.actions and abs(node.bet - total) < after.chip / 2:
                return child
        return None


def _raises(state: GameState, street: Round) -> Sequence[float]:
    menus = _SIZES[street] if state.round == street else [_RIVER_OUTLINE]
    if state.raises >= len(menus):
        return [math.inf] if state.round == street else []
    bet = state.current_bet
    behind = covering_total(state) - bet
    offered = menus[state.raises].rising_totals(state, lift_small=True)
    totals = [total for total in offered if total - bet <= _COMMITMENT * behind]
    is_short = behind <= _LARGEST_ALL_IN * (state.pot + state.to_call)
    return [*totals, math.inf] if not totals or (is_short and state.round == street) else totals
