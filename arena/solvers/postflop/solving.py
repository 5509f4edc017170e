"""Runs the solver on a spot until it is close enough to an equilibrium."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import EllipsisType
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena._util.interrupts import uninterrupted
from arena._util.keywords import errors_name_keywords
from arena._util.numbers import real_number, whole_number
from arena._util.resources import available_cores
from arena.cards.card import Cards
from arena.errors import InputError
from arena.game.records import Round
from arena.game.state import GameState
from arena.solvers.postflop.game import Game
from arena.solvers.postflop.lines import follow, format_amount
from arena.solvers.postflop.nodes import weights_after
from arena.solvers.postflop.runouts import Runouts
from arena.solvers.postflop.solution import FLOAT_BYTES, SpotSolution, check_memory
from arena.solvers.postflop.spot import (
    Range,
    check_state,
    menu_raises,
    player_menu,
    read_ranges,
    street_start,
    this_street,
)
from arena.solvers.postflop.traversal import Traversal, zeros
from arena.solvers.postflop.tree import PLAYERS, build_tree

DEFAULT_TARGET = 0.5
DEFAULT_MAX_RAISES = 3
MAX_ITERATIONS = 10_000
BETS_FOR_WIDE_RANGES = {
    Round.FLOP: "flop=50%,3x turn=75% river=75%",
    Round.TURN: "turn=33%,75%,3x river=33%,75%,3x",
    Round.RIVER: "default",
}
_FIRST_CHECK = 12
_FLOATS_PER_BATCH = 20_000_000  # some hundredths of a second between chances to interrupt

OnIteration: TypeAlias = Callable[[int, float | None], None]
"""Is told the iterations so far, and the exploitability in percent when it was last measured."""


@errors_name_keywords
def solve_spot(
    state: GameState | None = None,
    *,
    oop: Range | None = None,
    ip: Range | None = None,
    board: Cards | None = None,
    pot: float | None = None,
    stack: float | None = None,
    bets: str | None = None,
    oop_bets: str | None = None,
    ip_bets: str | None = None,
    max_raises: int | EllipsisType | None = ...,
    from_street_start: bool = False,
    target: float | None = None,
    iterations: int | None = None,
    workers: int | None = None,
    progress: OnIteration | None = None,
) -> SpotSolution:
    """Solve heads-up play from `state`, or from the start of a street with a board, pot and stack.

    A `KeyboardInterrupt` has the solution so far as `partial`.

    Args:
        state: A decision after the flop with two players left, as from `spot(...)`.
        oop: The range of the player who acts first on a street, such as "TT+,AKs:0.5", or a
            weight for each of `COMBOS`. With a `state`, it is by default what @pro would hold
            after the same actions, and the seat's own hand if that is known.
        ip: The range of the player who acts last.
        board: Without `state`, three to five cards.
        pot: Without `state`, the pot as the street begins.
        stack: Without `state`, what each player has behind.
        bets: The sizes of both players besides all-in, such as "50%,100%,2.5x". With a range of
            @pro's, which is wide, the default has fewer sizes before the river.
        oop_bets: Other sizes for oop.
        ip_bets: Other sizes for ip.
        max_raises: Without `state`, the cap on bets and raises per street: 3, or None for no cap.
        from_street_start: The ranges hold before the first action of the street, not in `state`.
        target: Stop at this exploitability, in percent of the pot. It is 0.5 unless only
            `iterations` is given.
        iterations: Stop after this many; 10,000 by default.
        workers: Threads; by default one per core. The result is the same for any number.
        progress: Called with the iterations so far, and the last measured exploitability or None.
    """
    if state is None:
        if board is None or pot is None or stack is None:
            raise InputError("give a GameState, or a board, a pot and a stack")
        if oop is None or ip is None:
            raise InputError("give both ranges, or a GameState whose actions imply them")
        state = street_start(
            board, pot, stack, DEFAULT_MAX_RAISES if max_raises is ... else max_raises
        )
    elif max_raises is not ... or any(given is not None for given in (board, pot, stack)):
        raise InputError("a GameState has its own board, pot, stack and max_raises; leave them out")
    solver = SpotSolver(
        state,
        oop=oop,
        ip=ip,
        bets=bets,
        oop_bets=oop_bets,
        ip_bets=ip_bets,
        from_street_start=from_street_start,
        workers=workers,
    )
    return solver.run(target, iterations, progress)


def stopping_rule(target: float | None, iterations: int | None) -> tuple[float | None, int]:
    if target is None and iterations is None:
        target = DEFAULT_TARGET
    if target is not None:
        target = real_number("the target", target)
        if not 0 < target < math.inf:
            raise InputError(f"the target must be a percentage of the pot above 0, not {target:g}")
    if iterations is None:
        return target, MAX_ITERATIONS
    return target, whole_number("iterations", iterations, 1, 10**9)


class SpotSolver:
    """`solve_spot` in two steps, so that `memory` can be read before any of it is taken."""

    def __init__(
        self,
        state: GameState,
        *,
        oop: Range | None = None,
        ip: Range | None = None,
        bets: str | None = None,
        oop_bets: str | None = None,
        ip_bets: str | None = None,
        from_street_start: bool = False,
        workers: int | None = None,
    ) -> None:
        check_state(state)
        states = this_street(state) if from_street_start else [state]
        check_state(states[0])
        self._played = " ".join(
            format_amount(after.current_bet) if after.current_bet else "check"
            for after in states[1:]
        )
        self._board = state.board
        self._threads = (
            available_cores() if workers is None else whole_number("workers", workers, 0)
        )
        if bets is None:
            is_wide = oop is None or ip is None
            bets = BETS_FOR_WIDE_RANGES[state.round] if is_wide else "default"
        if oop is None or ip is None:
            from arena.solvers.postflop.pro_ranges import pro_ranges  # it loads the blueprints

            pro_oop, pro_ip = pro_ranges(states[0], state.hands)
            oop, ip = pro_oop if oop is None else oop, pro_ip if ip is None else ip
        self._runouts = Runouts(state.board, read_ranges([oop, ip], state.board))
        menus = [player_menu(bets, own) for own in (oop_bets, ip_bets)]
        self._tree = build_tree(states[0], menu_raises(menus, states))
        plan = Traversal(self._tree, self._runouts, self._threads)
        tables = 2 * FLOAT_BYTES * plan.table_floats  # the regrets and the average strategy
        self.memory = tables + plan.working_memory
        """The bytes that `run` needs."""
        check_memory(self.memory, "use fewer bet sizes, a lower --max-raises or narrower ranges")

    def holdings_after(self, after: str) -> tuple[str, NDArray[np.bool_]]:
        """Who acts after a line, and which of `COMBOS` they can hold. A bad line is refused."""
        place = follow(self._tree, self._board, after).end
        player = self._tree.nodes[place.node].kind
        return PLAYERS[player], weights_after(self._runouts, place.dealt)[player] > 0

    def run(
        self,
        target: float | None = None,
        iterations: int | None = None,
        progress: OnIteration | None = None,
    ) -> SpotSolution:
        """Solve until `target` or `iterations`, which `solve_spot` describes with `progress`."""
        target, limit = stopping_rule(target, iterations)
        game = Game(self._tree, self._runouts, self._threads)
        traversal = game.traversal
        traversal.allocate()
        with _helpers(traversal):
            try:
                reached = _iterate(game, target, limit, progress)
            except KeyboardInterrupt as stop:
                reached = 100 * game.exploitability()
                partial = SpotSolution(game, traversal.iterations, reached, self._played)
                vars(stop)["partial"] = partial
                raise
        return SpotSolution(game, traversal.iterations, reached, self._played)


def _iterate(game: Game, target: float | None, limit: int, progress: OnIteration | None) -> float:
    traversal = game.traversal
    regrets = zeros(traversal.table_floats)
    batch = max(1, _FLOATS_PER_BATCH // max(traversal.table_floats, 10_000))
    check_at, reached = _FIRST_CHECK, None
    while True:
        check_at = min(check_at, limit)
        traversal.iterate(regrets, min(batch, check_at - traversal.iterations))
        done = traversal.iterations
        if done == check_at:
            reached = 100 * game.exploitability()
            check_at = _next_check(done, reached / target if target else math.inf)
            if done == limit or (target and reached <= target):
                return reached
        if progress:
            progress(done, reached)


def _next_check(done: int, excess: float) -> int:
    """A check costs most of an iteration, so wait as long as a fast convergence would take."""
    return max(done + 2, round(done * min(excess ** (1 / 2.2), 2.5)), round(done * 1.03))


@contextmanager
def _helpers(traversal: Traversal) -> Iterator[None]:
    threads = []
    try:
        for number in range(1, traversal.threads):
            with uninterrupted():
                threads.append(threading.Thread(target=traversal.assist, args=[number]))
                threads[-1].start()
        yield
    finally:
        traversal.dismiss()
        for thread in threads:
            thread.join()
