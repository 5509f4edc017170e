"""A duel of a bot and @pro, with AIVAT unless the two play alike.

Where they play alike, the two hands of a deal cancel exactly, which AIVAT would spoil.
"""

from typing import Any

from arena.runs.duel.adaptive_job import REAL, A, AdaptiveJob, B
from arena.runs.scoring.aivat_job import AivatJob
from arena.runs.scoring.job import Counted
from arena.stats.tally import Tally
from arena.workers.job import Record, Runner

MOST_CANCELLED = 2 / 3  # of the games; beyond that, AIVAT costs more than it saves


class HeadToHeadJob(AdaptiveJob, AivatJob):
    """Its effort is 1 with AIVAT, and 0 without."""

    _with_aivat: bool  # in the chunk that is being played

    async def play(self, chunk: Any, runner: Runner) -> Counted:
        self._with_aivat = chunk.effort > 0
        return await super().play(chunk.units, runner)

    def recorder(self, tally: Tally) -> Record:
        return super().recorder(tally) if self._with_aivat else tally.add

    def observe(self, counted: Counted) -> None:
        results = counted.batch.results
        cancelled = int((results[:, A, REAL] == results[:, B, REAL]).sum())
        self.sums["cancelled"] = self.sums.get("cancelled", 0) + cancelled

    def choose_effort(self, games: int, margin: float) -> None:
        self.effort = 0 if self.sums["cancelled"] > MOST_CANCELLED * games else 1
