"""One table of a rating: the bot in every seat in turn, with @pro in all the others."""

import math
from typing import Any

from numpy.typing import NDArray

from arena._util.archive import Arrays
from arena.display.console import counted
from arena.report.failures import FirstFailures
from arena.runs.checkpoint import found_under, named_under
from arena.runs.rating.figures import TableRating, table_name
from arena.runs.rating.job import BOT, AivatRatingJob, Observations, Observed, RatingJob
from arena.runs.saved_results import RATING_TABLE
from arena.runs.schedule import AmongCopies, Deals
from arena.runs.scoring.job import Counted
from arena.runs.scoring.result import Comparison, about_luck
from arena.runs.scoring.scorer import Scorer
from arena.runs.setup import Setup
from arena.runs.stretches import Stretches
from arena.solvers import generation
from arena.stats import remarks
from arena.stats.sampling import ENOUGH_STRETCHES
from arena.stats.standing import Standing

LONGEST_STRETCH = 500  # by default; it is shortened until the table has ENOUGH_STRETCHES
DIFFERENCES_LISTED = 4
_OBSERVATIONS = "seen."  # how the names of those arrays begin in a checkpoint


class RatedTable:
    def __init__(self, setup: Setup, hands: int, aivat_agents: list[int], for_report: bool) -> None:
        self._players, self._name = setup.stakes.max_players, setup.names[BOT]
        self.games = math.ceil(hands / self._players)
        stretch = min(max(self.games // ENOUGH_STRETCHES, 1), LONGEST_STRETCH)
        schedule = AmongCopies(
            agents=2,
            stakes=setup.stakes,
            games=self.games,
            seed=setup.seed,
            stretches=setup.stretches(Stretches([stretch])),
            deals=Deals.ROTATION,
        )
        kind = AivatRatingJob if aivat_agents else RatingJob
        job = kind(
            setup.configs,
            setup.play_options,
            schedule,
            schedule.sampling(setup.always_folding),
            for_report=for_report,
            aivat_agents=aivat_agents,
        )
        self.scorer = Scorer(setup, job)
        self.observations = Observations()
        self.failures = FirstFailures()

    @property
    def is_finished(self) -> bool:
        return self.scorer.games == self.games

    def add(self, counted: Counted) -> None:
        assert isinstance(counted, Observed)
        self.scorer.add(counted)
        self.observations.merge(counted.observations)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return self.scorer.to_arrays() | named_under(_OBSERVATIONS, self.observations.to_arrays())

    def restore(self, arrays: Arrays) -> None:
        self.scorer.restore(arrays)
        self.observations.restore(found_under(_OBSERVATIONS, arrays))

    def _comparison(self) -> Comparison:
        return self.scorer.comparison(self.failures, partial=not self.is_finished)

    def pages(self, recorded: dict[str, Any]) -> dict[str, str]:
        """Its own results and report. `recorded` has the settings of the whole rating."""
        shared = {key: recorded[key] for key in ("act_timeout", "field", generation.SAVED_AS)}
        return self.scorer.pages(
            self._comparison(),
            kind=RATING_TABLE,
            title=f"{table_name(self._players).capitalize()} against @pro",
            settings=self.scorer.settings() | shared,
            subjects=[self._name],
            failures=self.failures,
        )

    def rating(self) -> TableRating | None:
        if not self.scorer.games:
            return None
        comparison, habits = self._comparison(), self.observations.habits
        line = comparison[self._name]
        return TableRating(
            bb_per_hand=line.rate if line.ranked else None,
            ci95=line.interval if line.ranked else None,
            hands=line.hands,
            real_bb_per_hand=line.bb_per_hand if line.ranked else None,
            aivat=comparison.aivat,
            errors=line.errors,
            corrections=line.corrections,
            ranked=line.ranked,
            preflop_agreement=habits.agreement if line.ranked else None,
            preflop_differences=habits.differences(DIFFERENCES_LISTED) if line.ranked else [],
            remarks=_remarks(line, comparison) if line.ranked else _why_not_rated(line),
        )


def _why_not_rated(line: Standing) -> list[str]:
    return [
        f"{line.label} {remarks.failures(line)}",
        "A bot for one size of table can say so, with `table_sizes = [2]` in its class.",
    ]


def _remarks(line: Standing, comparison: Comparison) -> list[str]:
    said = []
    if line.errors:
        said.append(remarks.about_errors(line.label, line, ranked=True))
    if line.too_lucky:
        said.append(about_luck(line, comparison.deals))
    if line.commonest_correction:
        said.append(remarks.about_correction(line.label, line.commonest_correction))
    if comparison.stretch:
        _, longest = comparison.stretch
        said.append(f"Each instance played {counted(longest, 'game')} (--stretch).")
    if line.interval is None:
        advice = "Raise -n or lower --stretch" if comparison.stretch else "Raise -n"
        said.append(f"{advice} to get an interval.")
    elif line.widened:
        said.append("Big pots were few, so the interval leaves room for more. Raise -n.")
    elif line.stretches and line.stretches < ENOUGH_STRETCHES:
        said.append(f"{line.stretches} stretches can miss a rare kind of instance. Raise -n.")
    return said
