"""Between a real hand and the betting tree: which nodes a hand has reached, and what to bet."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from arena.game.actions import Action, AllIn, Bet, Call, Fold
from arena.game.records import Kind, Round
from arena.game.state import GameState
from arena.solvers.blueprint.betting_tree import BettingTree

Branches: TypeAlias = dict[int, float]
"""Nodes that the hand may be at, with their probabilities."""

_MOST_BRANCHES = 8
_NEGLIGIBLE = 0.01
_SAME_DEPTH = 1.25  # within this factor of the trained stack, an all-in is the tree's all-in
_FOLD, _CALL, _ALL_IN = Fold(), Call(), AllIn()


class TreeRaise(NamedTuple):
    size: float
    node: int


class TreeNode(NamedTuple):
    """A node of the tree. Sizes are what a raise adds, as a fraction of the pot after calling."""

    street: int  # -1 once the hand is over
    position: int
    fold: int | None
    call: int | None
    raises: tuple[TreeRaise, ...]  # rising; the last is all-in


class _Step(NamedTuple):
    """A decision in the real hand."""

    seat: int
    kind: Kind
    size: float = 0
    all_in: bool = False


@dataclass
class _Street:
    steps: list[_Step] = field(default_factory=list)
    raises: list[_Step] = field(default_factory=list)
    opened_passively: bool = False


def chance_of_smaller(smaller: float, larger: float, size: float) -> float:
    """The pseudo-harmonic mapping of Ganzfried and Sandholm (2013), in fractions of the pot."""
    return (larger - size) * (1 + smaller) / ((larger - smaller) * (1 + size))


class Translator:
    def __init__(self, tree: BettingTree, stack: float) -> None:
        self._tree, self._stack = tree, stack
        self.spot = lru_cache(maxsize=20_000)(self._read_spot)
        self._blinds_only = self._after_folds(tree.players - 2)

    def locate(self, state: GameState) -> Branches:
        """Where the seat to act stands. What is missing from a total of 1 is off the tree."""
        streets = self._read_streets(state)
        if self._tree.players > 2 and (branches := self._follow_seats(state, streets)):
            return branches
        return self._follow_raises(state, streets)

    def real_actions(self, state: GameState, node: int) -> list[Action]:
        """The legal action that stands for each of a node's own, at the same share of the pot."""
        spot = self.spot(node)
        actions: list[Action] = []
        if spot.fold is not None:
            actions.append(_FOLD if state.to_call else _CALL)
        if spot.call is not None:
            actions.append(_CALL)
        if not state.can_raise:
            return actions + [_CALL] * len(spot.raises)
        pot, chip = state.pot + state.to_call, state.chip
        current, least, most = state.current_bet, state.min_bet, state.max_bet
        for size, _ in spot.raises:
            total = max(least, round(round((current + size * pot) / chip) * chip, 9))
            actions.append(Bet(total) if total < most else _ALL_IN)
        if spot.raises and _depth(state) <= self._stack * _SAME_DEPTH:
            actions[-1] = _ALL_IN
        return actions

    def _read_spot(self, node: int) -> TreeNode:
        street, position, pot, owed, children, added = self._tree.node(node)
        fold, call = None, None
        raises: list[TreeRaise] = []
        for index, (chips, child) in enumerate(zip(added, children, strict=True)):
            if owed and index == 0:
                fold = child
            elif chips == owed and call is None and not raises:
                call = child
            else:
                raises.append(TreeRaise((chips - owed) / (pot + owed), child))
        return TreeNode(street if children else -1, position, fold, call, tuple(raises))

    def _after_folds(self, count: int) -> int:
        node = 0
        for _ in range(count):
            node = self._tree.node(node).children[0]
        return node

    def _read_streets(self, state: GameState) -> list[_Street]:
        streets = [_Street() for _ in range(state.round.street + 1)]
        pot, bet, playing = 0.0, state.big_blind, Round.PREFLOP
        for round_, seat, kind, amount, total, all_in, _, _ in state.moves:
            if round_ > playing:
                bet, playing = 0.0, round_
            street = streets[playing.street]
            if kind is Kind.BET or kind is Kind.RAISE:
                # Chips beyond the stack of the seat to act do not change its price.
                felt = min(total, state.max_bet) if playing == state.round else total
                shove = (all_in or felt < total) and self._is_deep(state, seat)
                size = max(0.0, felt - bet) / (pot + bet - (total - amount))
                street.raises.append(_Step(seat, kind, size, shove))
                street.steps.append(street.raises[-1])
                bet = total
            elif kind is Kind.CHECK or kind is Kind.CALL or kind is Kind.FOLD:
                street.steps.append(_Step(seat, kind))
                street.opened_passively |= kind is not Kind.FOLD and not street.raises
            pot += -amount if kind is Kind.RETURN else amount
        return streets

    def _is_deep(self, state: GameState, seat: int) -> bool:
        stack = min(_depth(state), state.starting_stacks[seat] / state.big_blind)
        return stack * _SAME_DEPTH >= self._stack

    def _follow_seats(self, state: GameState, streets: list[_Street]) -> Branches:
        """Follow a multi-way hand move by move. Branches in which the wrong seat is due end."""
        steps = [(index, step) for index, street in enumerate(streets) for step in street.steps]
        extra = len(state.dealt_in) - self._tree.players
        early = steps[: max(0, extra)]
        if len(state.dealt_in) == 2 or any(step.kind is not Kind.FOLD for _, step in early):
            return {}
        branches = {self._after_folds(max(0, -extra)): 1.0}
        for street, step in steps[len(early) :]:
            after: Branches = defaultdict(float)
            due = self._where_due(branches, street, state.position_index(step.seat))
            for node, weight in due.items():
                spot = self.spot(node)
                if step.kind is Kind.BET or step.kind is Kind.RAISE:
                    for child, chance in _translate(step, spot.raises):
                        after[child] += weight * chance
                elif (passive := spot.fold if step.kind is Kind.FOLD else spot.call) is not None:
                    after[passive] += weight
            branches = _likeliest(after)
        return _likeliest(self._where_due(branches, len(streets) - 1, state.position_index()))

    def _where_due(self, branches: Branches, street: int, position: int) -> Branches:
        return {
            node: weight
            for node, weight in branches.items()
            if self.spot(node).street == street and self.spot(node).position == position
        }

    def _follow_raises(self, state: GameState, streets: list[_Street]) -> Branches:
        """Read each street as a heads-up one: perhaps a check or limp, the raises, and a call.

        Heads-up that is the hand itself. At a larger table it pools the opponents into one.
        """
        branches = {self._blinds_only: 1.0}
        heads_up = len(state.in_hand) == 2
        for index, street in enumerate(streets):
            over = index < len(streets) - 1
            passive = street.opened_passively
            if state.round == Round.PREFLOP and not street.raises:
                passive = not state.to_call
            after: Branches = defaultdict(float)
            for node, weight in branches.items():
                limp = self.spot(node).call
                start = limp if passive and limp is not None else node
                if self.spot(start).street != index:
                    continue
                for end, chance in self._after_raises(start, street.raises, over, heads_up):
                    after[self._close(end, index) if over else end] += weight * chance
            branches = _likeliest(after)
        street_now = len(streets) - 1
        return {n: weight for n, weight in branches.items() if self.spot(n).street == street_now}

    def _after_raises(
        self, node: int, raises: list[_Step], over: bool, heads_up: bool
    ) -> Iterator[tuple[int, float]]:
        """Each end of a run of raises, with its chance."""
        spot = self.spot(node)
        # If the real hand went on to another street, the abstract one must keep chips behind.
        options = spot.raises[:-1] if over else spot.raises
        if not raises or not options:
            yield node, 1.0
            return
        step, later = raises[0], raises[1:]
        if not later and heads_up and spot.call is not None:
            options = (TreeRaise(0.0, spot.call), *options)  # a tiny bet is in part no bet
        for child, chance in _translate(step, options):
            if later and not over and not self.spot(child).raises:
                yield spot.raises[-1].node, chance  # more raises than the tree has count as all-in
            else:
                for end, onward in self._after_raises(child, later, over, heads_up):
                    yield end, chance * onward

    def _close(self, node: int, street: int) -> int:
        while (spot := self.spot(node)).street == street:
            node = spot.raises[-1].node if spot.call is None else spot.call
        return node


def _translate(step: _Step, options: tuple[TreeRaise, ...]) -> list[tuple[int, float]]:
    """The nodes of the sizes on either side of a real raise, with their chances."""
    if not options:
        return []
    if step.all_in or step.size >= options[-1].size:
        return [(options[-1].node, 1.0)]
    above = next(index for index, (size, _) in enumerate(options) if size >= step.size)
    if not above:
        return [(options[0].node, 1.0)]
    (smaller, low), (larger, high) = options[above - 1 : above + 1]
    chance = chance_of_smaller(smaller, larger, step.size)
    sides = (low, chance), (high, 1 - chance)
    return [(node, share) for node, share in sides if share > _NEGLIGIBLE]


def _likeliest(branches: Branches) -> Branches:
    kept = sorted(branches, key=branches.__getitem__, reverse=True)[:_MOST_BRANCHES]
    total = sum(branches[node] for node in kept)
    return {node: branches[node] / total for node in kept}


def _depth(state: GameState) -> float:
    """The most that the seat to act could have lost in this hand, in big blinds."""
    stacks, own = state.starting_stacks, state.to_act
    assert own is not None
    largest = max(stacks[seat] for seat in state.in_hand if seat != own)
    return min(stacks[own], largest) / state.big_blind
