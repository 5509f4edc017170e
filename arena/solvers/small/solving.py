"""Runs a solver until a target or a number of iterations, and judges it on the way."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from arena.cards.rng import fresh_seed
from arena.display.result import Result
from arena.display.tables import html_paragraph, html_table, text_table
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
_HEADERS = ("Key", "Situation", "Strategy")


@dataclass(frozen=True)
class Checkpoint:
    """How good the average strategy was at one point of a run.

    Attributes:
        iterations: The iterations so far.
        exploitability: The mean of what a best response wins in each seat.
        value: What player 0 wins when both follow the strategy.
    """

    iterations: int
    exploitability: float
    value: float


@dataclass(frozen=True, repr=False)
class Solution(Result, Checkpoint):
    """The average strategy at the last checkpoint. `to_frame` has a row for each key and action.

    Attributes:
        strategy: For every key, the chance of each of its actions.
        decisions: For every key, the `Decision` that the game gave.
        checkpoints: Every `Checkpoint` of the run, this one last.
        seed: The seed that was used, or None if the algorithm does not sample.
    """

    strategy: dict[str, list[float]]
    decisions: dict[str, Decision]
    checkpoints: list[Checkpoint]
    seed: int | None

    def to_dict(self) -> dict[str, Any]:
        """The figures, `strategy` and each key's `actions`, as in `arena solve kuhn --json`."""
        return {
            "iterations": self.iterations,
            "exploitability": self.exploitability,
            "value": self.value,
            "seed": self.seed,
            "checkpoints": [asdict(checkpoint) for checkpoint in self.checkpoints],
            "strategy": {key: list(chances) for key, chances in self.strategy.items()},
            "actions": {key: list(self.decisions[key].actions) for key in self.strategy},
        }

    def _chances(self, key: str) -> list[tuple[str, float]]:
        return list(zip(self.decisions[key].actions, self.strategy[key], strict=True))

    def _frame_rows(self) -> list[dict[str, Any]]:
        return [
            {
                "key": key,
                "player": self.decisions[key].player,
                "situation": self.decisions[key].situation,
                "action": action,
                "frequency": chance,
            }
            for key in self.strategy
            for action, chance in self._chances(key)
        ]

    def _headline(self) -> str:
        return (
            f"{self.iterations:,} iterations, exploitability {self.exploitability:.2e}, "
            f"value {self.value:z.6f}"
        )

    def _table_rows(self) -> list[list[str]]:
        rows = []
        for key in self.strategy:
            mix = ", ".join(f"{action} {chance:.1%}" for action, chance in self._chances(key))
            rows.append([key, self.decisions[key].situation, mix])
        return rows

    def __str__(self) -> str:
        table = text_table(_HEADERS, self._table_rows(), text_columns=len(_HEADERS))
        return f"{self._headline()}\n\n{table}"

    def _repr_html_(self) -> str:
        table = html_table(_HEADERS, self._table_rows(), text_columns=len(_HEADERS))
        return html_paragraph(self._headline()) + table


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
    candidates = [step * scale // 10 for step in _CHECKPOINT_STEPS]
    return min(due for due in candidates if due > done)
