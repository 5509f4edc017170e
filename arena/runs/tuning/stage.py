"""One stage of a tuning: several candidates play the same deals. It holds what each has won."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.report.failures import Failure
from arena.runs.tuning.job import BOT, Chunk, Played, Stopped
from arena.runs.tuning.parameters import Values
from arena.runs.tuning.search import Point
from arena.stats.intervals import spread_of_cells
from arena.stats.sampling import ENOUGH_BIG_POTS, INSTANCE_SWING, MIN_STRETCHES, Sampling
from arena.stats.standing import Interval, fails_too_often
from arena.stats.tally import PER_BIG_BLIND
from arena.workers.chunks import ChunkSizer
from arena.workers.job import Fault

MAX_CELLS = 256  # blocks take turns at these, which bounds a stage's size however long it is
CHUNKS_PER_SLOT = 6  # at least, in a stage, so that few workers wait for its last chunk

Purpose: TypeAlias = Literal["first check", "round", "last check", "test", "probes"]


@dataclass
class Candidate:
    values: Values
    profits: list[float]  # of each cell: whole numbers, so that the order of adding does not matter
    errors: int = 0
    decisions: int = 0
    big_pots: int = 0
    first_error: str | None = None
    stopped_by: str | None = None

    @property
    def failure(self) -> str | None:
        """Why it gets no figure, once it has played its stage."""
        if self.stopped_by is None and fails_too_often(self.errors, self.decisions):
            return self.first_error
        return self.stopped_by


class Difference(NamedTuple):
    """In big blinds per hand."""

    mean: float
    ci95: Interval | None
    is_nil: bool  # whether the two won exactly the same throughout


@dataclass
class Stage:
    purpose: Purpose
    candidates: list[Candidate]
    first_block: int
    blocks: int  # that each candidate plays
    block_hands: int
    points: list[Point] = field(default_factory=list)  # of a round's candidates
    done: int = 0  # blocks, through one candidate after another

    @property
    def size(self) -> int:
        return self.blocks * len(self.candidates)

    @property
    def is_finished(self) -> bool:
        return self.done == self.size

    @property
    def hands(self) -> int:
        """Those played, without a stopped candidate's, whose number depends on the workers."""
        stopped = sum(each.stopped_by is not None for each in self.candidates)
        return (self.done - stopped * self.blocks) * self.block_hands

    def chunks(self, sizer: ChunkSizer, slots: int) -> Iterator[Chunk]:
        """What is left to play."""
        longest = math.ceil(self.size / (CHUNKS_PER_SLOT * max(slots, 1)))

        def end_of(start: int, end: int) -> int:
            index = start // self.blocks
            next_candidate = (index + 1) * self.blocks
            if self.candidates[index].stopped_by is not None:
                return next_candidate
            return min(end, start + longest, next_candidate)

        for part in sizer.cut(self.done, self.size, end_of):
            index, skipped = divmod(part.start, self.blocks)
            candidate, first = self.candidates[index], self.first_block + skipped
            if candidate.stopped_by is None:
                yield Chunk(index, candidate.values, range(first, first + len(part)))

    def add(self, chunk: Chunk, outcome: Played | Stopped, faults: list[Fault]) -> None:
        """Take the chunks in order. `faults` are the bot's own."""
        candidate = self.candidates[chunk.candidate]
        if candidate.stopped_by is not None:
            return
        if isinstance(outcome, Stopped):
            candidate.stopped_by = str(Failure.of(outcome.cause))
            self.done = (chunk.candidate + 1) * self.blocks
            return
        cells = len(candidate.profits)
        added = np.bincount(self._cells_of(chunk.blocks), outcome.profits, minlength=cells)
        candidate.profits = (added + candidate.profits).tolist()
        candidate.errors += outcome.errors
        candidate.decisions += outcome.decisions
        candidate.big_pots += outcome.big_pots
        if faults and candidate.first_error is None:
            candidate.first_error = str(Failure.of(faults[0].traceback))
        self.done += len(chunk)

    def _cells_of(self, blocks: range) -> NDArray[np.int_]:
        cells = len(self.candidates[0].profits)
        return (np.arange(blocks.start, blocks.stop) - self.first_block) % cells

    def rate_of(self, candidate: Candidate) -> float | None:
        """Its big blinds per hand, or None if it failed."""
        if candidate.failure is not None:
            return None
        return sum(candidate.profits) / (self.blocks * self.block_hands * PER_BIG_BLIND)

    def best(self) -> Candidate | None:
        working = [each for each in self.candidates if each.failure is None]
        return max(working, key=lambda each: sum(each.profits), default=None)

    def difference(self, a: Candidate, b: Candidate, sampling: Sampling) -> Difference:
        """What `a` won more than `b`. Cells share no deal and no instance, so are independent."""
        leads = np.subtract(a.profits, b.profits) / PER_BIG_BLIND
        hands = self.blocks * self.block_hands
        mean, is_nil = float(leads.sum() / hands), not leads.any()
        turns, longer_cells = divmod(self.blocks, len(leads))
        sizes = np.full(len(leads), float(turns))
        sizes[:longer_cells] += 1
        spread = spread_of_cells(sizes[:, None], leads[:, None], stratified=False)
        if spread is None or self.blocks < MIN_STRETCHES:
            return Difference(mean, None, is_nil)

        rare = spread.outlier  # the interval leaves room for results that have seldom come up
        has_few_big_pots = is_nil or a.big_pots + b.big_pots < ENOUGH_BIG_POTS
        if has_few_big_pots and BOT not in sampling.never_at_risk:
            rare = max(rare, sampling.big_pot)
        if sampling.longest_stretch:
            rare = max(rare, INSTANCE_SWING * sampling.longest_stretch(hands))
        margin = spread.margin(rare) / hands
        return Difference(mean, (mean - margin, mean + margin), is_nil)


def new_candidates(purpose: Purpose, values: list[Values], blocks: int) -> list[Candidate]:
    """Only a stage that gives intervals needs more than each candidate's total."""
    cells = min(blocks, MAX_CELLS) if purpose in ("test", "probes") else 1
    return [Candidate(each, [0.0] * cells) for each in values]
