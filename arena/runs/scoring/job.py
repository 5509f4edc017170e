"""The job of `compare` and `duel`: play hands and count them, whole games at a time."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from arena.agents.config import AgentConfig
from arena.game.state import GameState
from arena.runs.schedule import Schedule
from arena.stats.running_totals import Batch
from arena.stats.sampling import ROWS, Sampling
from arena.stats.tally import Tally
from arena.workers.backends import Backend
from arena.workers.chunks import ChunkSizer, in_order
from arena.workers.job import ChunkResult, Hand, Job, PlayOptions, Record, Runner, Seating

if TYPE_CHECKING:
    from arena.histories.hand_writer import Encoded, HandEncoder
    from arena.runs.scoring.range_check import RangeCheck
    from arena.stats.report_cells import ReportCells

MAX_RESULT_CELLS = 20_000  # games times agents in one chunk, which bounds its memory
MAX_SAVED_HANDS = 2000  # in one chunk, for the same reason
REPORT_CHUNK_CPU_SECONDS = 0.6


@dataclass
class Counted:
    """The figures of some games, and what a report needs if one is wanted."""

    batch: Batch
    report_cells: "ReportCells | None"
    hands: "Encoded | None" = field(default=None, kw_only=True)  # of one chunk, if they are saved
    ranges: "RangeCheck | None" = field(default=None, kw_only=True)  # with AIVAT

    def merge(self, other: "Counted") -> None:
        """Add other seatings of the same games."""
        self.batch = self.batch.merged(other.batch)
        if self.report_cells is not None and other.report_cells is not None:
            self.report_cells.merge(other.report_cells)
        if self.ranges is not None and other.ranges is not None:
            self.ranges.merge(other.ranges)


class TallyJob(Job[Counted]):
    hand_encoder: "HandEncoder | None" = None  # set it to get the hands themselves too
    units_together = 1  # no chunk ends within so many

    def __init__(
        self,
        configs: Sequence[AgentConfig],
        play_options: PlayOptions,
        schedule: Schedule,
        sampling: Sampling,
        *,
        adjust: bool = True,
        for_report: bool = False,
        aivat_agents: Sequence[int] = (),
    ) -> None:
        """`aivat_agents` are those whose stated ranges an `AivatJob` uses."""
        super().__init__(configs, play_options)
        self.schedule, self.sampling = schedule, sampling
        self.adjust, self.for_report, self.aivat_agents = adjust, for_report, aivat_agents
        if for_report:  # each chunk sends back a table of cells, with its example hands
            self.chunk_cpu_seconds = REPORT_CHUNK_CPU_SECONDS

    @property
    def uses_aivat(self) -> bool:
        return bool(self.aivat_agents)

    def next_pause(self, block: int) -> int | None:
        """The next block that is not sent out until all before it have been counted."""
        return None

    def task_for(self, chunk: range) -> Any:
        """What a worker is sent to play the chunk. It has the chunk's length and `stop`."""
        return chunk

    def new_report_cells(self) -> "ReportCells | None":
        if not self.for_report:
            return None
        from arena.stats.report_cells import ReportCells

        return ReportCells(len(self.configs))

    def recorder(self, tally: Tally) -> Record:
        """What counts a finished hand."""
        return tally.add

    async def play(self, chunk: range, runner: Runner) -> Counted:
        schedule, agents, columns = self.schedule, len(self.configs), self.sampling.columns
        games, seatings, size = schedule.games_of(chunk), schedule.seatings, schedule.group_size
        tally = Tally(agents, len(games), self.adjust, self.for_report, games.start, seatings)
        blocks = [*map(schedule.block_of, games)] if schedule.stateful else games
        rows = min(blocks[-1] - blocks[0] + 1, ROWS)
        if self.sampling.uses_cells(games.start):
            first_rows = [(block - blocks[0]) % ROWS * columns for block in blocks]
            tally.add_up_groups(first_rows, size, rows * columns, columns)
        cells, apart = self.new_report_cells(), schedule.groups_are_independent
        count = self.recorder(tally)

        def add_for_report(final: GameState, seating: Seating, hand_id: int, seed: int) -> None:
            assert cells is not None
            count(final, seating, hand_id, seed)
            unit = blocks[hand_id // seatings - games.start] + hand_id % seatings // size * apart
            cells.add(final, seating, hand_id, tally.luck, None, None, unit, runner.notes)

        sessions = schedule.sessions(chunk, self.play_options.tables)
        hands = await self._play(runner, sessions, count if cells is None else add_for_report)
        grid = np.zeros((0, columns, agents, 3))
        if tally.group_results is not None:
            grid = tally.group_results.reshape(rows, columns, agents, 3)
        batch = Batch(tally.counts, tally.results, tally.corrections, grid, blocks[0])
        return Counted(batch, cells, hands=hands)

    async def _play(
        self, runner: Runner, sessions: Iterable[Iterable[Hand]], count: Record
    ) -> "Encoded | None":
        if self.hand_encoder is None:
            await runner.play(sessions, count, defer=True)
            return None
        hands, names, schedule = self.hand_encoder.batch(), self.names, self.schedule

        def count_and_save(final: GameState, seating: Seating, hand_id: int, seed: int) -> None:
            count(final, seating, hand_id, seed)
            hands.add(final, [names[agent] for agent in seating], hand_id)

        def place(hand_id: int) -> tuple[int, int, int]:
            """An order that does not depend on where the chunks were cut."""
            game, seating = divmod(hand_id, schedule.seatings)
            return schedule.block_of(game), seating, game

        await runner.play(sessions, count_and_save, defer=True)
        return hands.finish(place)


def whole_games(
    job: TallyJob,
    backend: Backend,
    games_done: int,
    on_chunk: Callable[[ChunkResult[Any], int], object],
    next_stop: Callable[[int], int] | None = None,
) -> Generator[Counted, None, None]:
    """Blocks of games that were played in every seating, in order.

    `on_chunk` is told of each chunk and its hands. No batch runs past `next_stop(block)`.
    """
    schedule, seatings = job.schedule, job.schedule.seatings

    def end_of(start: int, end: int) -> int:
        end += -end % job.units_together
        block, into = divmod(start, seatings)
        if into:
            return min(end, (block + 1) * seatings)
        if next_stop:
            end = min(end, next_stop(block) * seatings)
        return end if end - start < seatings else end - end % seatings

    most = max(MAX_RESULT_CELLS // (len(job.configs) * schedule.longest_block), 1) * seatings
    if job.hand_encoder:
        most = min(most, max(MAX_SAVED_HANDS // schedule.longest_block, 1))
    sizer = ChunkSizer(job, backend.slots, most, schedule.group_size)

    def play_from(start: int) -> Iterator[ChunkResult[Any]]:
        last = schedule.units
        assert last is not None
        while start < last:
            pause = job.next_pause(start // seatings)
            stop = last if pause is None else min(pause * seatings, last)
            yield from in_order(backend, map(job.task_for, sizer.cut(start, stop, end_of)))
            start = stop

    counted: Counted | None = None
    for played in play_from(schedule.blocks_covering(games_done) * seatings):
        sizer.observe(played)
        on_chunk(played, len(played.result.batch.results) * min(len(played.chunk), seatings))
        if counted is None:
            counted = played.result
        else:
            counted.merge(played.result)
        if played.chunk.stop % seatings == 0:
            yield counted
            counted = None
