"""`generate`: write hands as Open Hand History."""

import os
from typing import Unpack

from arena._util.numbers import whole_number
from arena.agents.loading.field import SHIPPED, Field, load_configs
from arena.errors import InputError
from arena.histories.hand_file import HandFile
from arena.matches.history_job import CHUNK_HANDS, CLUSTER_CHUNK_HANDS, HistoryJob
from arena.matches.results import Generated
from arena.matches.schedule import RandomTables
from arena.matches.stretches import LONG
from arena.runs.run import Run
from arena.runs.setup import RunOptions, Setup
from arena.workers.chunks import ROUNDS_OF_TABLES, ChunkSizer, in_order


def generate(
    *field: Field,
    output: str | os.PathLike[str],
    num_games: int = 1000,
    min_players: int | None = None,
    max_players: int | None = None,
    append: bool = False,
    force: bool = False,
    **options: Unpack[RunOptions],
) -> Generated:
    """Write `num_games` hands (0: until interrupted) among the field, or the shipped agents."""
    run = GenerateRun(field, num_games, min_players, max_players, options)
    run.open(output, append, force)
    return run.play()


class GenerateRun(Run[Generated]):
    first_number = 1

    def __init__(
        self,
        field: Field,
        games: int,
        min_players: int | None,
        max_players: int | None,
        options: RunOptions,
    ) -> None:
        configs = load_configs(field or SHIPPED)
        if not configs:
            raise InputError("the field is empty")
        low = 2 if min_players is None else min_players
        high = max(3, low) if max_players is None else max_players
        if any(config.fixed_table for config in configs) and None in (min_players, max_players):
            low = high = low if max_players is None else max_players
        super().__init__(setup := Setup(configs, (low, high), options, depths=(100, 300)))
        limit = whole_number("--num-games", games, 0) or None
        self.schedule = RandomTables(
            len(configs), setup.stakes, limit, setup.seed, setup.stretches(LONG)
        )
        self.job = HistoryJob(configs, setup.play_options, self.schedule)

    def open(self, output: str | os.PathLike[str], append: bool, force: bool) -> None:
        """Take the file, last of all, so that a run that is refused leaves it as it was."""
        self.output = os.fspath(output)
        self.file = HandFile(output, append=append, force=force)
        self.job.schedule.skipped = self.file.next_game_number - 1

    def work(self) -> None:
        schedule = self.schedule
        with self.file, self._playing(self.job, schedule.games) as backend:
            most = CLUSTER_CHUNK_HANDS if self.setup.cluster else CHUNK_HANDS
            most = max(most, ROUNDS_OF_TABLES * self.setup.play_options.tables)
            sizer = ChunkSizer(self.job, backend.slots, most // schedule.longest_block)
            for played in in_order(backend, sizer.cut(0, schedule.units)):
                sizer.observe(played)
                self.file.write(played.result)
                self._on_chunk(played, len(schedule.games_of(played.chunk)))

    def result(self) -> Generated:
        hands = self.file.hands_written
        partial = hands != self.schedule.games
        return Generated(hands=hands, seed=self.setup.seed, output=self.output, partial=partial)
