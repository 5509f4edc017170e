"""What other actions won at single decisions, and which of them are still worth trying.

Gains are whole numbers of UNITS_PER_BB, so their sums do not depend on how the work was cut up.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from arena._util.archive import Arrays
from arena.runs.leaks.decisions import Decision

UNITS_PER_BB = 100
FEWEST_TO_JUDGE = 30  # samples
DOUBT = 2  # standard errors
CERTAINTY = 8  # standard errors


def in_units(big_blinds: float) -> int:
    return round(big_blinds * UNITS_PER_BB)


class Trial(NamedTuple):
    """Another action, in place of a decision."""

    decision: Decision
    other: int  # a Did


@dataclass(slots=True)
class Sums:
    count: int = 0
    total: int = 0
    squares: int = 0

    def add(self, gain: int) -> None:
        self.count += 1
        self.total += gain
        self.squares += gain * gain

    def merge(self, other: "Sums") -> None:
        self.count += other.count
        self.total += other.total
        self.squares += other.squares

    @property
    def error(self) -> float:
        """The standard error of `total`."""
        if self.count < 2:
            return math.inf
        residual = max(self.squares - self.total**2 / self.count, 0)
        return math.sqrt(residual * self.count / (self.count - 1))

    def mean_plus(self, errors: float) -> float:
        return (self.total + errors * self.error) / self.count


class Estimate(NamedTuple):
    """What a trial would have won in all, had it been made at every such decision of the search."""

    trial: Trial
    gain: float  # in big blinds
    variance: float


def group_of(decision: Decision) -> Decision:
    """Decisions that are sampled alike. The finer traits would leave too few samples to judge."""
    street, faced, place, _, _, strength, did = decision
    return Decision(street, faced, place, 0, 0, strength, did)


@dataclass
class Samples:
    seen: Counter[Decision] = field(default_factory=Counter)
    gains: defaultdict[Trial, Sums] = field(default_factory=lambda: defaultdict(Sums))

    def merge(self, other: "Samples") -> None:
        self.seen.update(other.seen)
        for trial, sums in other.gains.items():
            self.gains[trial].merge(sums)

    def _by_group(self) -> dict[Decision, dict[int, Sums]]:
        groups: dict[Decision, dict[int, Sums]] = defaultdict(lambda: defaultdict(Sums))
        for (decision, other), sums in self.gains.items():
            groups[group_of(decision)][other].merge(sums)
        return groups

    def settled(self) -> frozenset[Trial]:
        """The trials, by group, that need no more samples: they clearly lose, or clearly win."""
        settled = set()
        for group, others in self._by_group().items():
            judged = {did: sums for did, sums in others.items() if sums.count >= FEWEST_TO_JUDGE}
            to_beat = max([0, *(sums.mean_plus(-DOUBT) for sums in judged.values())])
            done = {did for did, sums in judged.items() if sums.mean_plus(DOUBT) <= to_beat}
            if len(done) == len(others) - 1:
                done |= {did for did, sums in judged.items() if sums.mean_plus(-CERTAINTY) > 0}
            settled |= {Trial(group, did) for did in done}
        return frozenset(settled)

    def estimates(self) -> Iterator[Estimate]:
        groups, seen = self._by_group(), Counter[Decision]()
        for decision, times in self.seen.items():
            seen[group_of(decision)] += times
        for trial, sums in sorted(self.gains.items()):
            group = group_of(trial.decision)
            # Once a trial is settled, each of its samples stands for several decisions.
            scale = seen[group] / groups[group][trial.other].count / UNITS_PER_BB
            yield Estimate(trial, scale * sums.total, scale**2 * sums.squares)

    def to_arrays(self) -> Arrays:
        seen = [(*decision, times) for decision, times in sorted(self.seen.items())]
        gains = [
            (*decision, other, sums.count, sums.total, sums.squares)
            for (decision, other), sums in sorted(self.gains.items())
        ]
        return {"seen": np.array(seen, np.float64), "gains": np.array(gains, np.float64)}

    def restore(self, arrays: Arrays) -> None:
        for row in arrays["seen"].tolist():
            *traits, times = map(int, row)
            self.seen[Decision(*traits)] = times
        for row in arrays["gains"].tolist():
            *traits, other, count, total, squares = map(int, row)
            self.gains[Trial(Decision(*traits), other)] = Sums(count, total, squares)
