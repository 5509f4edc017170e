"""Counts the games of one schedule: its job, the running totals, and the ledger and its pages."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from arena._util.archive import Arrays
from arena.agents.loading.field import namesake_files
from arena.display.console import note
from arena.display.markdown import markdown_page
from arena.report.failures import FirstFailures
from arena.runs.checkpoint import found_under, named_under
from arena.runs.directory import results_json
from arena.runs.saved_results import MARKDOWN, REPORT, RESULTS
from arena.runs.scoring.job import Counted, TallyJob
from arena.runs.scoring.range_check import RangeCheck
from arena.runs.scoring.result import Comparison, about_misstated_range
from arena.runs.setup import Setup
from arena.stats.leaks import leaks_as_json
from arena.stats.running_totals import RunningTotals
from arena.stats.standing import Standing
from arena.stats.usage import Usage

# How the names of its arrays begin in a checkpoint.
TOTALS, REPORT_CELLS, RANGES = "book.", "insights.", "ranges."


class Scorer:
    def __init__(self, setup: Setup, job: TallyJob) -> None:
        self.setup, self.job, self.schedule = setup, job, job.schedule
        self.totals = RunningTotals(len(setup.configs), job.sampling)
        self.report_cells = job.new_report_cells()
        self._ranges = RangeCheck(len(setup.configs)) if job.aivat_agents else None
        self._namesake_files = namesake_files(setup.configs)
        self._warned_of_range = False

    @property
    def games(self) -> int:
        return self.totals.games

    @property
    def hands(self) -> int:
        return self.totals.games * self.schedule.seatings

    def add(self, counted: Counted) -> None:
        self.totals.add_batch(counted.batch)
        if self.report_cells is not None and counted.report_cells is not None:
            self.report_cells.merge(counted.report_cells)
        if self._ranges is not None and counted.ranges is not None:
            self._ranges.merge(counted.ranges)
            if not self._warned_of_range and (misstated := self.misstated_ranges()):
                self._warned_of_range = True
                note(about_misstated_range(misstated[0]))

    def misstated_ranges(self) -> list[str]:
        """The agents whose play disagrees with what they told AIVAT, which biases its figures."""
        if self._ranges is None:
            return []
        return [self.setup.names[agent] for agent in self._ranges.disagreeing()]

    def standings(self, failures: FirstFailures) -> list[Standing]:
        lines = self.totals.standings(self.setup.names, adjust=not self.misstated_ranges())
        return [
            replace(
                line,
                first_error=failures.in_words(line.name) if line.errors else None,
                sees_all_cards=line.name in self.setup.seeing_all_cards,
                file=self._namesake_files.get(line.name),
            )
            for line in lines
        ]

    def comparison(
        self, failures: FirstFailures, partial: bool, usage: dict[str, Usage] | None = None
    ) -> Comparison:
        schedule, misstated = self.schedule, self.misstated_ranges()
        stretch = None
        if schedule.stateful:
            first = min(schedule.blocks.lengths[0], self.games)
            stretch = first, schedule.blocks.longest_in(self.games)
        return Comparison(
            hands=self.hands,
            agents=self.standings(failures),
            games=self.games,
            seatings=schedule.seatings,
            seed=self.setup.seed,
            partial=partial,
            deals=str(schedule.deals),
            stretch=stretch,
            open_cards=self.setup.open_cards,
            aivat=self.job.uses_aivat and not misstated,
            misstated_ranges=misstated,
            usage=usage or {},
        )

    def settings(self) -> dict[str, Any]:
        """The options that decide its result, apart from its length."""
        stretch: int | list[int] | None = None
        if self.schedule.stateful:
            lengths = self.schedule.blocks.lengths
            stretch = list(lengths) if len(lengths) > 1 else lengths[0]
        return {
            "adjust": self.job.adjust,
            "aivat": self.job.uses_aivat,
            "deals": str(self.schedule.deals),
            "stretch": stretch,
            **self.setup.settings(),
        }

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        arrays = named_under(TOTALS, self.totals.to_arrays())
        if self.report_cells is not None:
            arrays |= named_under(REPORT_CELLS, self.report_cells.to_arrays())
        if self._ranges is not None:
            arrays |= named_under(RANGES, self._ranges.to_arrays())
        return arrays

    def restore(self, arrays: Arrays) -> None:
        self.totals.restore(found_under(TOTALS, arrays))
        if self.report_cells is not None:
            self.report_cells.restore(found_under(REPORT_CELLS, arrays))
        if self._ranges is not None and (ranges := found_under(RANGES, arrays)):
            self._ranges.restore(ranges)

    def pages(
        self,
        result: Comparison,
        *,
        kind: str,
        title: str,
        settings: Mapping[str, Any],
        subjects: Sequence[str],
        failures: FirstFailures,
    ) -> dict[str, str]:
        """The text of each file of results. `subjects` are the agents that a reader came for."""
        from arena.report.html import render_html

        assert self.report_cells is not None
        shown = {key: value for key, value in settings.items() if key != "field"}
        report = render_html(
            title=title,
            ledger=result,
            names=self.setup.names,
            curves=self.totals.curves(),
            cells=self.report_cells,
            settings=shown,
            subjects=subjects,
            failures=failures,
            partial=result.partial,
        )
        leaks = leaks_as_json(self.report_cells, self.setup.names, result.agents)
        return {
            RESULTS: results_json(kind, result.to_dict() | {"leaks": leaks, "settings": settings}),
            MARKDOWN: markdown_page(title, result._summary(), shown),
            REPORT: report,
        }
