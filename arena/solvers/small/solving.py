"""Runs a solver until a target or a number of iterations, and judges it on the way."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from arena.cards.rng import fresh_seed
from arena.errors import InputError, did_you_mean
from arena.solvers.small.best_response import exploitability_at, value_at
from arena.solvers.small.cfr import Discounts, FullTraversal
from arena.solvers.small.game import Decision, Game
from arena.solvers.small.mccfr import ExternalSampling
from arena.solvers.small.tree import Tree

VARIANTS = {
    "discounted": Discounts(1.5, 0, 2),
    "cfr+": Discounts(math.inf, -math.inf, 1),
    "linear": Discounts(1, 1, 1),
    "vanilla": Discounts(math.inf, math.inf, 0),
}
ALGORITHMS = (*VARIANTS, "mccfr")
ALIASES = {"dcfr": "discounted", "lcfr": "linear", "cfr": "vanilla", "external": "mccfr"}
DEFAULT_TARGET = 1e-4
DEFAULT_ITERATIONS = 100_000
_CHECKPOINT_STEPS = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100)


@dataclass(frozen=True)
class Checkpoint:
    iterations: int
    exploitability: float
    value: float


@dataclass(frozen=True)
class Solution(Checkpoint):
    """The average strategy at the last checkpoint. `value` is what player 0 wins with it."""

    strategy: dict[str, list[float]]
    decisions: dict[str, Decision]
    checkpoints: list[Checkpoint]
    seed: int | None
    """None unless the algorithm samples."""


def algorithm_named(name: str) -> str:
    algorithm = ALIASES.get(name.lower(), name.lower())
    if algorithm not in ALGORITHMS:
        raise InputError(f"unknown algorithm {name!r}; {did_you_mean(name, ALGORITHMS)}")
    return algorithm


def stopping_rule(target: float | None, iterations: int | None) -> tuple[float | None, int | None]:
    """Check the limits of a run, and fill in the defaults if there are none."""
    if target is not None and not 1e-12 <= target < math.inf:
        raise InputError(f"the target must be an exploitability of 1e-12 or more, not {target}")
    if iterations is not None and iterations < 1:
        raise InputError(f"iterations must be at least 1, not {iterations}")
    if target is None and iterations is None:
        return DEFAULT_TARGET, DEFAULT_ITERATIONS
    return target, iterations


def solve(
    game: Game,
    algorithm: str | Discounts = "discounted",
    *,
    target: float | None = None,
    iterations: int | None = None,
    seed: int | None = None,
    progress: Callable[[Checkpoint], object] | None = None,
) -> Solution:
    """Run until a checkpoint's exploitability is at most `target`, or for `iterations`.

    With neither, it stops at 1e-4 or after 100,000 iterations. `algorithm` is "discounted",
    "cfr+", "linear", "vanilla", "mccfr" (which uses `seed`) or your own `Discounts`.
    """
    target, iterations = stopping_rule(target, iterations)
    discounts = (
        VARIANTS.get(algorithm_named(algorithm)) if isinstance(algorithm, str) else algorithm
    )
    tree = Tree(game)
    solver: FullTraversal | ExternalSampling
    if discounts is None:
        seed = fresh_seed() if seed is None else seed
        solver = ExternalSampling(tree, seed)
    else:
        solver, seed = FullTraversal(tree, discounts), None
    checkpoints: list[Checkpoint] = []
    done = 0
    while True:
        due = _next_checkpoint(done)
        due = min(due, iterations or due)
        for _ in range(due - done):
            solver.iterate()
        done, strategy = due, solver.average_strategy()
        error, value = exploitability_at(tree.root, strategy), value_at(tree.root, strategy)
        checkpoints.append(Checkpoint(done, error, value))
        if progress:
            progress(checkpoints[-1])
        if done == iterations or (target is not None and error <= target):
            return Solution(done, error, value, strategy, tree.decisions, checkpoints, seed)


def _next_checkpoint(done: int) -> int:
    """Round numbers, about ten for each power of ten."""
    scale: int = 10 ** (len(str(done)) - 1)
    return next(due for step in _CHECKPOINT_STEPS if (due := step * scale // 10) > done)
