"""The game: the small blind folds or goes all-in, then the big blind folds or calls."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from arena.cards.ranges import CLASS_COMBOS, CLASSES
from arena.display.result import Result
from arena.errors import InputError
from arena.solvers.pushfold.table import Floats, matchup_counts, matchup_edges

MAX_STACK = 1_000_000


@dataclass(frozen=True, eq=False, repr=False)
class PushFoldStrategy(Result):
    """A frequency for each of the 169 starting hands, row by row of the chart from AA.

    Attributes:
        push: How often the small blind goes all-in with each.
        call: How often the big blind calls with each.
    """

    push: Floats
    call: Floats

    def __post_init__(self) -> None:
        for name in ("push", "call"):
            frequencies = np.array(getattr(self, name), dtype=np.float64)
            in_range = (frequencies >= 0) & (frequencies <= 1)
            if frequencies.shape != (len(CLASSES),) or not in_range.all():
                raise InputError(f"`{name}` needs a frequency from 0 to 1 for each of 169 classes")
            object.__setattr__(self, name, frequencies)

    def by_hand(self) -> dict[str, dict[str, float]]:
        """The same as `{"push": {"AKs": 1.0, ...}, "call": {...}}`."""
        return {
            "push": dict(zip(CLASSES, self.push.tolist(), strict=True)),
            "call": dict(zip(CLASSES, self.call.tolist(), strict=True)),
        }

    def to_dict(self) -> dict[str, Any]:
        """The same as `by_hand`."""
        return self.by_hand()

    def _frame_rows(self) -> list[dict[str, Any]]:
        return [
            {"hand": hand, "push": float(push), "call": float(call)}
            for hand, push, call in zip(CLASSES, self.push, self.call, strict=True)
        ]

    def _headline(self) -> str:
        combos = [len(each) for each in CLASS_COMBOS]
        push, call = np.average(self.push, weights=combos), np.average(self.call, weights=combos)
        return f"pushes {push:.1%} of hands, calls {call:.1%}"

    def __str__(self) -> str:
        from arena.solvers.pushfold import report  # agents that play it need not load rich

        return report.charts_text(report.frequency_charts(self))

    def _repr_html_(self) -> str:
        from arena.solvers.pushfold import report

        return report.charts_html(report.frequency_charts(self))


@dataclass(frozen=True)
class PushFold:
    """Heads-up push/fold: the small blind folds or goes all-in, and the big blind folds or calls.

    Attributes:
        stack: The shorter stack in big blinds, before antes and blinds.
        ante: Each player's ante, in big blinds.
        small_blind: The small blind, in big blinds.
    """

    stack: float
    ante: float = 0.0
    small_blind: float = 0.5

    def __post_init__(self) -> None:
        if not 0 < self.stack <= MAX_STACK:
            raise InputError(f"a stack must be above 0 and at most 1e6 bb, not {self.stack}")
        if not 0 <= self.ante < math.inf:
            raise InputError(f"the ante must be a number of 0 or more, not {self.ante}")
        if not 0 <= self.small_blind <= 1:
            raise InputError(f"the small blind must be from 0 to 1 bb, not {self.small_blind}")

    @property
    def posted(self) -> tuple[float, float]:
        """What the small and the big blind lose by folding."""
        return min(self.ante + self.small_blind, self.stack), min(self.ante + 1, self.stack)

    @cached_property
    def _gains(self) -> tuple[Floats, Floats]:
        """What each class gains by an uncalled push, and what each call then changes of that."""
        chances = matchup_counts() / matchup_counts().sum()
        steals = chances.sum(axis=1) * sum(self.posted)
        _, big_blind = self.posted
        return steals, chances * (self.stack * matchup_edges() - big_blind)

    def push_gains(self, call: Floats) -> Floats:
        """What pushing each class adds to the small blind's value, against `call`."""
        steals, calls = self._gains
        # Not `@`: at this size BLAS wakes its threads, which costs far more than it saves.
        gains: Floats = steals + np.einsum("ab,b->a", calls, call)
        return gains

    def call_gains(self, push: Floats) -> Floats:
        """What calling with each class adds to the big blind's value, against `push`."""
        _, calls = self._gains
        gains: Floats = -np.einsum("a,ab->b", push, calls)
        return gains

    def value(self, strategy: PushFoldStrategy) -> float:
        """What the small blind wins per hand when both follow `strategy`."""
        small_blind, _ = self.posted
        return float(strategy.push @ self.push_gains(strategy.call)) - small_blind

    def exploitability(self, strategy: PushFoldStrategy) -> float:
        """The mean of what a best response wins in each seat, in big blinds per hand."""
        pushes, calls = self.push_gains(strategy.call), self.call_gains(strategy.push)
        missed_pushing = np.maximum(pushes, 0) - strategy.push * pushes
        missed_calling = np.maximum(calls, 0) - strategy.call * calls
        return float(missed_pushing.sum() + missed_calling.sum()) / 2
