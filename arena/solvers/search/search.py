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
from arena.solvers.search.boards import BUCKETS, BoardView, Floats, view_of
from arena.solvers.search.budget import Shape, Stop, spend
from arena.solvers.search.cfr import Solver
from arena.solvers.search.menus import Menu
from arena.solvers.search.opponent_ranges import Player, Reader, any_hand, free_player
from arena.solvers.search.replay import before_raise, turns
from arena.solvers.search.tree import Tree

# An average strategy keeps traces of the first iterations' guesses. They are not played.
TRACE = 0.15  # of the likeliest action's chance
REMEMBERED = 256  # decisions
# A batch of hands to learn from is this share of those already seen, so it changes little.
BATCH_GROWTH = 0.2
MAX_BATCH = 50
PREFLOP_TRIALS = 2000  # for the equity of two known hands; later streets are counted exactly


class Decision(NamedTuple):
    actions: Sequence[Action]
    chances: Floats
    """By action and bucket."""
    bucket_of: NDArray[np.integer]
    """By combo. One that clashes with the board may lie beyond the last bucket."""

    def by_combo(self) -> Floats:
        """The chances by combo and action."""
        return self.chances.T.take(self.bucket_of, axis=0, mode="clip")


Opening: TypeAlias = Callable[[GameState], Decision]


class Settings(NamedTuple):
    menus: Sequence[Menu]  # by street
    shape: Shape
    stops: Sequence[Stop]
    rewind: bool  # whether to solve for the hands behind a raise, rather than predict them


class Search:
    """Decides from public information alone.

    `opening`, if given, decides before the flop in place of the search.
    """

    def __init__(self, settings: Settings, reader: Reader, opening: Opening | None = None) -> None:
        self.settings = settings
        self.reader = reader
        self.opening = opening
        self._solved: dict[Hashable, Decision] = {}
        self._unread: list[tuple[GameState, int]] = []
        self._read = 0

    def learn(self, state: GameState, own_seat: int) -> None:
        """Take in a settled hand. Solved spots stay valid until a whole batch is there."""
        self._unread.append((state, own_seat))
        if len(self._unread) >= min(self._read * BATCH_GROWTH, MAX_BATCH):
            for hand in self._unread:
                self.reader.learn(*hand)
            self._read += len(self._unread)
            self._unread.clear()
            self._solved.clear()

    def decide(self, state: GameState) -> Decision:
        """Our own range is what our earlier decisions in this hand would have left of it."""
        if len(self._solved) > REMEMBERED:
            self._solved.clear()
        own_range = None
        for key, moment, played in turns(state):
            decision = self._solved.get(key)
            if decision is None:
                decision = self._solved[key] = self._solve(moment, own_range)
            if played in decision.actions:
                chances = decision.chances[decision.actions.index(played)]
                kept = chances.take(decision.bucket_of, mode="clip")
                own_range = kept if own_range is None else own_range * kept
        assert decision is not None
        return decision

    def _solve(self, state: GameState, own_range: Floats | None) -> Decision:
        if self.opening and not state.board:
            return self.opening(state)
        started = time.monotonic()
        view = view_of(state.board)
        seat = state.to_act
        assert seat is not None
        before = before_raise(state) if self.settings.rewind else None
        known = self.reader.opponents(before or state, seat) | {seat: any_hand(state, own_range)}
        players = [known.get(other) for other in range(state.seats)]
        return self._run(state, players, view, started, rewind=before is not None)

    def _run(
        self,
        state: GameState,
        players: Sequence[Player | None],
        view: BoardView,
        started: float,
        rewind: bool = False,
    ) -> Decision:
        menus, shape, stops, _ = self.settings
        tree = Tree(state, players, view, menus, shape, rewind)
        solver = Solver(tree)
        if len(tree.actions) > 1:
            spend(solver, stops, started)
        return Decision(tree.actions, solver.strategy(TRACE), view.bucket_of)


class OpenCardSearch(Search):
    """Decides as if all cards lay face up: each seat's hand is a bucket of its own."""

    def decide(self, state: GameState) -> Decision:
        if self.opening and not state.board:
            return self.opening(state)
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
        view = BoardView(np.full(len(COMBOS), state.to_act, np.uint8), loses, seats)
        return self._run(state, list(map(free_player, seats[: state.seats])), view, started)
