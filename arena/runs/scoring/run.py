"""What `compare` and `duel` share: running totals, and the files in their output directory."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

from arena._util.interrupts import uninterrupted
from arena._util.numbers import switch
from arena._util.outputs import OutputDirectory
from arena.agents.loading.field import is_shipped, namesake_files
from arena.display.console import note
from arena.report.ledger import live_standings
from arena.report.markdown import render_markdown
from arena.runs.directory import MARKDOWN, REPORT, RESULTS, with_field, write_results
from arena.runs.isolating import bot_logs
from arena.runs.results import Comparison
from arena.runs.run import Run
from arena.runs.schedule import Schedule
from arena.runs.scoring.aivat_choice import choose_aivat, obstacle_to_aivat
from arena.runs.scoring.job import Counted, TallyJob
from arena.runs.setup import Setup
from arena.stats.ledger import Ledger
from arena.stats.running_totals import RunningTotals
from arena.workers.backends import Backend
from arena.workers.job import ChunkResult

Result = TypeVar("Result", bound=Comparison)
SLOW_HAND_SECONDS = 0.02  # well above what AIVAT costs
_USERS_OWN = {"python", "object", "http", "acpc"}


class ScoredRun(Run[Result]):
    title: str
    settings: dict[str, Any]

    def __init__(
        self,
        setup: Setup,
        schedule: Schedule,
        directory: OutputDirectory | None,
        adjust: bool,
        aivat: bool | None = None,
        few_hands: bool = False,
    ) -> None:
        super().__init__(setup)
        self.schedule, self.directory = schedule, directory
        self.sampling = schedule.sampling(setup.always_folding)
        adjust = switch("--adjust", adjust)
        self.aivat = choose_aivat(setup, aivat, adjust, few_hands)
        self._may_suggest_aivat = aivat is None and not (
            self.aivat or obstacle_to_aivat(setup, adjust)
        )
        shape = setup.configs, setup.play_options, schedule, self.sampling
        self.job = self._new_job(*shape, adjust=adjust, for_report=directory is not None)
        self.totals = RunningTotals(len(setup.configs), self.sampling)
        self._namesake_files = namesake_files(setup.configs)
        self.report_cells = self.job.new_report_cells()
        lengths = schedule.blocks.lengths
        stretch = None if not schedule.stateful else list(lengths) if lengths[1:] else lengths[0]
        self.settings = {"adjust": adjust, "aivat": self.aivat, "deals": str(schedule.deals)}
        self.settings |= {"stretch": stretch} | setup.settings()

    def _new_job(self, *arguments: Any, **options: Any) -> TallyJob:
        if not self.aivat:
            return TallyJob(*arguments, **options)
        from arena.runs.scoring.aivat_job import AivatJob

        return AivatJob(*arguments, known=self.setup.stating_range, **options)

    def _on_chunk(self, played: ChunkResult[Any], hands: int) -> None:
        super()._on_chunk(played, hands)
        if self._may_suggest_aivat and hands >= 20 and played.seconds > hands * SLOW_HAND_SECONDS:
            self._may_suggest_aivat = False
            note("hands are slow here; with --aivat, far fewer would give the same precision")

    def _count(self, counted: Counted) -> None:
        self.totals.add_batch(counted.batch)
        if self.report_cells is not None and counted.report_cells is not None:
            self.report_cells.merge(counted.report_cells)

    def _ledger_fields(self) -> dict[str, Any]:
        lines = self.totals.standings(self.setup.names, self.setup.seeing_all_cards)
        return {
            "hands": self.totals.games * self.schedule.seatings,
            "agents": [replace(line, file=self._namesake_files.get(line.name)) for line in lines],
        }

    def _result_fields(self) -> dict[str, Any]:
        schedule, games = self.schedule, self.totals.games
        first, longest = schedule.blocks.lengths[0], schedule.blocks.longest_in(games)
        return self._ledger_fields() | {
            "games": games,
            "seatings": schedule.seatings,
            "seed": self.setup.seed,
            "deals": str(schedule.deals),
            "aivat": self.aivat,
            "stretch": (min(first, games), longest) if schedule.stateful else None,
        }

    @contextmanager
    def _scoring(self, total: int | None) -> Iterator[Backend]:
        done = self.totals.games * self.schedule.seatings
        logs = bot_logs(self.setup.configs, self.directory, keep=self.setup.names if done else ())
        with logs, self._playing(self.job, total, done) as backend:
            if self._progress:
                self._progress.above = lambda: live_standings(Ledger(**self._ledger_fields()))
            yield backend

    def _act_timeout(self) -> object:
        """What the results record for it."""
        return self.setup.play_options.act_timeout

    def wrap_up(self) -> None:
        if self.directory is not None:
            with self.directory, uninterrupted():
                self._write_files(self.directory)

    def _write_files(self, directory: OutputDirectory) -> None:
        if not self.totals.games and directory[RESULTS].path.exists():
            return  # an earlier run's results are worth more than none
        from arena.report.html import render_html

        assert self.report_cells is not None
        result = self.result()
        settings = self.settings | {"act_timeout": self._act_timeout()}
        recorded = with_field(settings, self.setup.configs)
        write_results(directory, result.to_dict() | {"settings": recorded})
        directory[MARKDOWN].write(render_markdown(self.title, result, settings).encode())
        report = render_html(
            title=self.title,
            ledger=result,
            names=self.setup.names,
            curves=self.totals.curves(),
            cells=self.report_cells,
            settings=settings,
            subjects=self._subjects(),
            failures=self.failures,
        )
        directory[REPORT].write(report.encode())

    def _subjects(self) -> list[str]:
        """The agents that the report's reader will have come for."""
        own = [config for config in self.setup.configs if not is_shipped(config)]
        return [str(config.name) for config in own if config.type in _USERS_OWN]
