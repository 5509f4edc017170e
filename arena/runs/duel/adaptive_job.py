"""A duel's job that chooses how much work a hand gets, from the results so far.

It chooses only at fixed pauses, when every earlier game has been counted and no later one has
been sent out. So the choice, and with it the result, depends on the seed and not on the workers.
"""

from dataclasses import dataclass
from typing import Any

from arena.runs.duel.sequential import FIRST_LOOK
from arena.runs.scoring.job import Counted, TallyJob

A, B = 0, 1  # the numbers of the two agents
HANDS, REAL, ADJUSTED = range(3)  # what a tally has for each game and agent


@dataclass(frozen=True)
class Task:
    """A chunk, and the effort that was chosen for it."""

    units: range
    effort: float

    @property
    def stop(self) -> int:
        return self.units.stop

    def __len__(self) -> int:
        return len(self.units)


class AdaptiveJob(TallyJob):
    """The run's own copy keeps `effort` and `sums`. A worker gets the effort with each chunk."""

    effort: float = 1
    sums: dict[str, int]  # whole numbers, so that they add up in any order

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.sums = {}

    @property
    def extra_hands(self) -> int:
        return 0

    def next_pause(self, block: int) -> int:
        pause = FIRST_LOOK
        while pause <= block:
            pause *= 2
        return pause

    def task_for(self, chunk: range) -> Task:
        return Task(chunk, self.effort)

    def observe(self, counted: Counted) -> None:
        """Add to `sums`."""
        raise NotImplementedError

    def choose_effort(self, games: int, margin: float) -> None:
        """`margin` is half the width of the duel's interval."""
        raise NotImplementedError
