"""One decision's search, from the public state to a strategy for every hand."""

import time
from collections.abc import Callable, Hashable, Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.cards.equity import equity
from arena.cards.ranges import COMBOS
from arena.game.actions import Action
from arena.game.state import GameState
from arena.solvers.blueprint import Blueprint
from arena.solvers.search.action_menu import ActionMenu
from arena.solvers.search.boards import BoardView, Floats, view_of
from arena.solvers.search.budget import Shape, Stop, iterate_until
from arena.solvers.search.cfr import Solver
from arena.solvers.search.opponent_ranges import RangeEstimator, SeatRange, free_player, own_player
from arena.solvers.search.tree import Tree
from arena.solvers.search.turns import before_raise, turns
from arena.solvers.search.vectors import BUCKETS

# An average strategy keeps traces of the first iterations' guesses. They are not played.
TRACE = 0.15  # of the likeliest action's chance
REMEMBERED = 256  # decisions
# A batch of hands to learn from is this share of those already seen, so it changes little.
BATCH_GROWTH = 0.2
MAX_BATCH = 50
PREFLOP_TRIALS = 2000  # for the equity of two known hands; later streets are counted exactly

EACH_COMBO = np.arange(len(COMBOS))
_EVERY_COMBO = np.ones(len(COMBOS), np.float32)
_EVERY_BUCKET = free_player(np.ones(BUCKETS, np.float32))


class Decision(NamedTuple):
    actions: Sequence[Action]
    chances: Floats
    """By action and bucket."""
    bucket_of: NDArray[np.integer]
    """By combo. One that clashes with the board may lie beyond the last bucket."""

    def by_combo(self) -> Floats:
        """The chances by combo and action."""
        return self.chances.T.take(self.bucket_of, axis=0, mode="clip")


FixedPlay: TypeAlias = Callable[[GameState], Decision | None]
"""Decides in place of the search, or returns None to leave the decision to it."""
Turn: TypeAlias = tuple[Hashable, GameState, Action | None]


class Settings(NamedTuple):
    menus: Sequence[ActionMenu]  # by street
    shape: Shape
    stops: Sequence[Stop]
    rewind: bool  # whether to solve for the hands behind a raise, rather than predict them


class Search:
    """Decides from public information alone."""

    def __init__(
        self, settings: Settings, ranges: RangeEstimator, fixed_play: FixedPlay | None = None
    ) -> None:
        self.settings = settings
        self.ranges = ranges
        self.fixed_play = fixed_play
        self._solved: dict[Hashable, Decision] = {}
        self._batch: list[tuple[GameState, int]] = []
        self._hands = 0

    def learn(self, state: GameState, own_seat: int) -> None:
        """Take in a settled hand. Solved spots stay valid until a whole batch is there."""
        self._learn_full_batch()
        self._batch.append((state, own_seat))

    def _learn_full_batch(self) -> None:
        """Put off until it matters, since many instances play only one hand."""
        if self._batch and len(self._batch) >= min(self._hands * BATCH_GROWTH, MAX_BATCH):
            for hand in self._batch:
                self.ranges.learn(*hand)
            self._hands += len(self._batch)
            self._batch.clear()
            self._solved.clear()

    def baseline(self, state: GameState) -> Blueprint | None:
        """The blueprint to play, while the opponents have given no reason to depart from it."""
        self._learn_full_batch()
        return self.ranges.baseline(state)

    def decide(self, state: GameState) -> Decision:
        self._learn_full_batch()
        if len(self._solved) > REMEMBERED:
            self._solved.clear()
        return self._decide(turns(state))

    def _decide(self, own_turns: list[Turn]) -> Decision:
        key, state, _ = own_turns[-1]
        if (decision := self._solved.get(key)) is None:
            decision = self._solved[key] = self._solve(state, own_turns[:-1])
        return decision

    def _own_range(self, own_turns: list[Turn]) -> Floats:
        """What our earlier decisions in this hand would have left of each combo."""
        weights = _EVERY_COMBO
        for count, (_, _, played) in enumerate(own_turns, 1):
            actions, chances, bucket_of = self._decide(own_turns[:count])
            if played in actions:
                weights = weights * chances[actions.index(played)].take(bucket_of, mode="clip")
        return weights

    def _solve(self, state: GameState, earlier: list[Turn]) -> Decision:
        if self.fixed_play and (decision := self.fixed_play(state)):
            return decision
        if blueprint := self.ranges.baseline(state):
            actions, chances = blueprint.range_strategy(state)
            return Decision(actions, chances.T.astype(np.float32), EACH_COMBO)
        seat = state.to_act
        assert seat is not None
        before = before_raise(state) if self.settings.rewind else None
        players = self.ranges.opponents(before or state, seat)
        # Our own range matters only to an opponent who adapts to it.
        adapts = any(player and player.is_free for player in players)
        view = view_of(state.board)
        players[seat] = own_player(view, self._own_range(earlier)) if adapts else _EVERY_BUCKET
        return self._run(state, players, view, time.monotonic(), rewind=before is not None)

    def _run(
        self,
        state: GameState,
        players: Sequence[SeatRange | None],
        view: BoardView,
        started: float,
        rewind: bool = False,
    ) -> Decision:
        menus, shape, stops, _ = self.settings
        tree = Tree(state, players, view, menus, shape, rewind)
        solver = Solver(tree)
        if len(tree.actions) > 1:
            iterate_until(solver, stops, started)
        return Decision(tree.actions, solver.strategy(TRACE), view.bucket_of)


class OpenCardSearch(Search):
    """Decides as if all cards lay face up: each seat's hand is a bucket of its own."""

    def decide(self, state: GameState) -> Decision:
        if self.fixed_play and (decision := self.fixed_play(state)):
            return decision
        started = time.monotonic()
        hands = [hand or "random" for hand in state.hands]
        loses = np.full((BUCKETS, BUCKETS), 0.5, np.float32)
        for one, other in combinations(state.in_hand, 2):
            exact = state.board and "random" not in (hands[one], hands[other])
            loses[other, one], loses[one, other] = equity(
                [hands[one], hands[other]],
                state.board,
                trials=None if exact else PREFLOP_TRIALS,
                seed=None if exact else 0,
            )
        seats = np.eye(BUCKETS, dtype=np.float32)
        view = BoardView(np.full(len(COMBOS), state.to_act, np.uint8), loses, seats, seats[0])
        return self._run(state, list(map(free_player, seats[: state.seats])), view, started)
