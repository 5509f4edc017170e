"""What `compare` and `duel` share: a scorebook, and the files in their output directory."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import arena
from arena._util.files import prepare_output, write_atomically
from arena.errors import InputError
from arena.matches.results import Comparison, Duel
from arena.matches.schedule import Schedule
from arena.matches.tally_job import Counted, TallyJob
from arena.report import tables
from arena.report.ledger import live_standings
from arena.report.markdown import render_markdown
from arena.runs.run import Run
from arena.runs.setup import Setup
from arena.stats.ledger import Ledger
from arena.stats.running_totals import RunningTotals
from arena.workers.backends import Backend

Result = TypeVar("Result", bound=Comparison)
RESULTS_VERSION = 1
FILES = ("results.json", "results.md", "report.html")
CHECKPOINT = "checkpoint.npz"
_USERS_OWN = {"python", "object", "http", "acpc"}


class ScoredRun(Run[Result]):
    title: str
    settings: dict[str, Any]

    def __init__(
        self,
        setup: Setup,
        schedule: Schedule,
        directory: str | os.PathLike[str] | None,
        adjust: bool,
    ) -> None:
        super().__init__(setup)
        self.schedule = schedule
        self.directory = None if directory is None else Path(directory)
        self.job = TallyJob(
            setup.configs,
            setup.play_options,
            schedule,
            adjust=adjust,
            for_report=directory is not None,
        )
        self.book = RunningTotals(len(setup.configs))
        self.insights = self.job.new_insights()
        if self.directory:
            _prepare(self.directory)

    def _count(self, batch: Counted) -> None:
        self.book.add(batch.counts, batch.results)
        if self.insights is not None and batch.insights is not None:
            self.insights.merge(batch.insights)

    def _ledger_fields(self) -> dict[str, Any]:
        peekers = [config.name or "" for config in self.setup.configs if config.sees_all_cards]
        return {
            "hands": self.book.games * self.schedule.seatings,
            "agents": self.book.standings(self.setup.names, peekers),
        }

    def _result_fields(self) -> dict[str, Any]:
        size = {"games": self.book.games, "seatings": self.schedule.seatings}
        return self._ledger_fields() | size | {"seed": self.setup.seed}

    @contextmanager
    def _scoring(self, total: int | None) -> Iterator[Backend]:
        with self._playing(self.job, total, self.book.games * self.schedule.seatings) as backend:
            if self._progress:
                self._progress.above = lambda: live_standings(Ledger(**self._ledger_fields()))
            yield backend

    def wrap_up(self) -> None:
        if self.directory is None or self.insights is None:
            return
        if not self.book.games and (self.directory / FILES[0]).exists():
            return  # an earlier run's results are worth more than none
        from arena.report.html import render_report

        result = self.result()
        settings = self.settings | {"act_timeout": self.setup.play_options.act_timeout}
        configs = self.setup.configs
        field = [json.loads(each.model_dump_json(by_alias=True, fallback=repr)) for each in configs]
        saved = {"version": RESULTS_VERSION, "arena": arena.__version__} | result.to_dict()
        saved["settings"] = settings | {"field": field}
        data, markdown, html = (self.directory / name for name in FILES)
        write_atomically(data, f"{json.dumps(saved, indent=2, ensure_ascii=False)}\n".encode())
        write_atomically(markdown, render_markdown(self.title, result, settings).encode())
        summary = f"{tables.heading(result)}." if result.partial else ""
        report = render_report(
            title=self.title,
            ledger=result,
            names=self.setup.names,
            curves=self.book.curves(),
            insights=self.insights,
            settings=settings,
            subjects=self._subjects(),
            summary=tables.verdict(result) if isinstance(result, Duel) else summary,
        )
        write_atomically(html, report.encode())

    def _subjects(self) -> list[str]:
        """The agents that the report's reader will have come for."""
        return [str(config.name) for config in self.setup.configs if config.type in _USERS_OWN]


def _prepare(directory: Path) -> None:
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{directory}: cannot be the output directory: {error.strerror}") from None
    for name in (*FILES, CHECKPOINT):
        prepare_output(directory / name)
