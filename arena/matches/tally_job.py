"""The job of `compare` and `duel`: play hands and count them, whole games at a time."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from arena.agents.config import AgentConfig
from arena.game.state import GameState
from arena.matches.schedule import Schedule
from arena.stats.running_totals import Array
from arena.stats.tally import Tally
from arena.workers.backends import Backend
from arena.workers.chunks import ChunkSizer, in_order
from arena.workers.job import ChunkResult, Job, PlayOptions
from arena.workers.table_runner import Seating, TableRunner

if TYPE_CHECKING:
    from arena.stats.report_cells import ReportCells

MAX_RESULT_CELLS = 20_000  # games times agents in one chunk, which bounds its memory


@dataclass
class Counted:
    """A Tally's arrays for some games, and what a report needs if one is wanted."""

    counts: Array
    results: Array
    insights: "ReportCells | None"

    def absorb(self, other: "Counted") -> None:
        """Add other seatings of the same games."""
        self.counts = self.counts + other.counts
        self.results = self.results + other.results
        if self.insights is not None and other.insights is not None:
            self.insights.merge(other.insights)


class TallyJob(Job[Counted]):
    def __init__(
        self,
        configs: Sequence[AgentConfig],
        play_options: PlayOptions,
        schedule: Schedule,
        *,
        adjust: bool = True,
        for_report: bool = False,
    ) -> None:
        super().__init__(configs, play_options)
        self.schedule, self.adjust, self.for_report = schedule, adjust, for_report

    def new_insights(self) -> "ReportCells | None":
        if not self.for_report:
            return None
        from arena.stats.report_cells import ReportCells

        return ReportCells(len(self.configs))

    async def play(self, chunk: range, room: TableRunner) -> Counted:
        games, seatings = self.schedule.games_of(chunk), self.schedule.seatings
        agents, insights = len(self.configs), self.new_insights()
        tally = Tally(agents, len(games), self.adjust, self.for_report, games.start, seatings)

        def with_insights(final: GameState, seating: Seating, hand_id: int, seed: int) -> None:
            assert insights is not None
            tally.add(final, seating, hand_id, seed)
            insights.add(final, seating, hand_id, tally.luck)

        sessions = self.schedule.sessions(chunk, self.play_options.tables)
        await room.play(sessions, tally.add if insights is None else with_insights)
        return Counted(tally.counts, tally.results, insights)


def whole_games(
    job: TallyJob,
    backend: Backend,
    games_done: int,
    on_chunk: Callable[[ChunkResult[Any], int], object],
    next_stop: Callable[[int], int] | None = None,
) -> Generator[Counted, None, None]:
    """Batches of games that were played in every seating, in order.

    `on_chunk` is told of each chunk and its hands. No batch runs past `next_stop(block)`.
    """
    schedule, seatings = job.schedule, job.schedule.seatings

    def end_of(start: int, end: int) -> int:
        block, into = divmod(start, seatings)
        if into:
            return min(end, (block + 1) * seatings)
        if next_stop:
            end = min(end, next_stop(block) * seatings)
        return end if end - start < seatings else end - end % seatings

    most = max(MAX_RESULT_CELLS // (len(job.configs) * schedule.longest_block), 1) * seatings
    sizer = ChunkSizer(job, backend.slots, most)
    chunks = sizer.cut(schedule.blocks_covering(games_done) * seatings, schedule.units, end_of)
    batch: Counted | None = None
    for played in in_order(backend, chunks):
        sizer.observe(played)
        on_chunk(played, len(played.result.results) * min(len(played.chunk), seatings))
        if batch is None:
            batch = played.result
        else:
            batch.absorb(played.result)
        if played.chunk.stop % seatings == 0:
            yield batch
            batch = None
