"""What `compare` and `duel` share: one scorer, a live ranking, and hands that may be saved."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from rich.console import Group
from rich.text import Text

from arena._util.archive import Arrays
from arena.display.console import note
from arena.display.summary import section_lines
from arena.runs.directory import RunDirectory
from arena.runs.options import FieldRunOptions, LuckOptions
from arena.runs.resumable import ResumableRun
from arena.runs.saving import open_saved_hands
from arena.runs.schedule import Schedule
from arena.runs.scoring.aivat_choice import obstacle_to_aivat
from arena.runs.scoring.job import Counted, TallyJob, whole_games
from arena.runs.scoring.result import Comparison
from arena.runs.scoring.scorer import Scorer
from arena.runs.setup import Setup
from arena.stats import ledger_tables
from arena.workers.job import ChunkResult

Result = TypeVar("Result", bound=Comparison)

SLOW_HAND_SECONDS = 0.02  # well above what AIVAT costs
LIVE_ROWS = 16


class ScoredRun(ResumableRun[Result]):
    title: str

    def __init__(
        self,
        setup: Setup,
        directory: RunDirectory | None,
        schedule: Schedule,
        options: LuckOptions,
        aivat_agents: list[int],
        new_job: Callable[..., TallyJob] | None = None,
    ) -> None:
        """`aivat_agents` are those whose stated ranges AIVAT uses; without any, it is off."""
        super().__init__(setup, directory)
        self.schedule = schedule
        new_job = new_job or _kind_of_job(setup, aivat_agents)
        job = new_job(
            setup.configs,
            setup.play_options,
            schedule,
            schedule.sampling(setup.always_folding),
            adjust=options["adjust"],
            for_report=directory is not None,
            aivat_agents=aivat_agents,
        )
        self.scorer = Scorer(setup, job)
        could_use_aivat = not job.uses_aivat and not obstacle_to_aivat(setup, options["adjust"])
        self._may_suggest_aivat = could_use_aivat and options["aivat"] is None

    @property
    def done(self) -> int:
        return self.scorer.games

    def arrays(self) -> Arrays:
        return self.scorer.to_arrays()

    def hands_of(self, agent: int) -> float:
        return self.schedule.hands_of(agent)

    def subjects(self) -> list[str]:
        """The agents that the report's reader will have come for."""
        raise NotImplementedError

    def pages(self) -> dict[str, str]:
        assert self.directory is not None
        return self.scorer.pages(
            self.result(),
            kind=self.directory.kind.name,
            title=self.title,
            settings=self.recorded_settings(),
            subjects=self.subjects(),
            failures=self.failures,
        )

    def open_saved_hands(self, options: FieldRunOptions, held: ExitStack) -> None:
        self.saved_hands = open_saved_hands(self, options, self.scorer.hands - 1, held)
        if self.saved_hands:
            writer = self.saved_hands.writer
            self.scorer.job.hand_encoder = writer.encoder
            if missing := self.scorer.hands - writer.hands_before:
                note(f"{writer.name} lacks {missing:,} of the hands that were played before")

    @contextmanager
    def scoring(
        self, total: int | None, next_stop: Callable[[int], int]
    ) -> Iterator[Iterator[Counted]]:
        """The games that are still to play, in batches. None runs past `next_stop(block)`."""
        job = self.scorer.job
        with self.playing(job, total, self.scorer.hands) as backend:
            if self.progress:
                self.progress.above = self._live_ranking
            yield whole_games(job, backend, self.scorer.games, self.on_chunk, next_stop)

    def on_chunk(self, played: ChunkResult[Any], units: int) -> None:
        super().on_chunk(played, units)
        if self._may_suggest_aivat and units >= 20 and played.seconds > units * SLOW_HAND_SECONDS:
            self._may_suggest_aivat = False
            note("hands are slow here; with --aivat, far fewer would give the same precision")
        if self.saved_hands:
            encoded, played.result.hands = played.result.hands, None
            self.saved_hands.write(encoded)

    def _live_ranking(self) -> Group:
        lines = self.scorer.standings(self.failures)
        if not lines:
            return Group()
        ranking = ledger_tables.ranking(lines)
        top = ranking._replace(rows=ranking.rows[:LIVE_ROWS], labels=ranking.labels[:LIVE_ROWS])
        return Group(*section_lines(top), Text())


def _kind_of_job(setup: Setup, aivat_agents: list[int]) -> type[TallyJob]:
    """AIVAT's modules are loaded only for a run that uses it."""
    if not aivat_agents:
        return TallyJob
    from arena.runs.scoring.aivat_job import AivatJob
    from arena.runs.scoring.stated_range_job import StatedRangeJob

    only_pro = all(setup.configs[agent].type == "pro" for agent in aivat_agents)
    return AivatJob if only_pro else StatedRangeJob
