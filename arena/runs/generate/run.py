"""`generate`: write hands as a history, or their decisions as Parquet."""

import os
from typing import Unpack

from arena._util.numbers import whole_number
from arena.agents.loading.field import SHIPPED, Field, load_configs, namesake_files
from arena.display.console import counted, note
from arena.errors import InputError, RunError
from arena.histories.formats import PARQUET
from arena.histories.hand_writer import HandWriter
from arena.histories.phh.writer import NOT_SINGLE, is_named_phh
from arena.runs.generate.job import (
    CHUNK_HANDS,
    CLUSTER_CHUNK_HANDS,
    PARQUET_CHUNK_HANDS,
    HistoryJob,
)
from arena.runs.results import Generated
from arena.runs.run import Run
from arena.runs.schedule import RandomTables
from arena.runs.setup import RunOptions, Setup
from arena.runs.stretches import LONG
from arena.workers.chunks import ROUNDS_OF_TABLES, ChunkSizer, in_order


def generate(
    *field: Field,
    output: str | os.PathLike[str],
    num_games: int = 1000,
    min_players: int | None = None,
    max_players: int | None = None,
    append: bool = False,
    force: bool = False,
    format: str | None = None,
    **options: Unpack[RunOptions],
) -> Generated:
    """Write `num_games` hands (0: until interrupted) among the field, or the shipped agents.

    `format` is "ohh", "phh", "pokerstars" or "parquet"; by default the file's extension decides.
    """
    run = GenerateRun(field, num_games, min_players, max_players, options)
    run.open(output, append, force, format)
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
        for name, file in namesake_files(configs).items():
            note(f"{name} is {file}")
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

    def open(
        self, output: str | os.PathLike[str], append: bool, force: bool, format: str | None = None
    ) -> None:
        """Take the file, last of all, so that a run that is refused leaves it as it was."""
        self.file = HandWriter(
            output,
            format,
            run=self.identity,
            append=append,
            force=force,
            check=self.setup.play_options.check,
            single=self.schedule.games == 1,
            inputs=self.inputs,
        )
        self.output, self.job.encoder = self.file.name, self.file.encoder
        self.job.schedule.skipped = self.file.last_number
        if self.job.encoder.format == "phh" and is_named_phh(self.output) and not self.file.single:
            note(NOT_SINGLE.format(self.output))

    def work(self) -> None:
        schedule, left_out = self.schedule, 0
        with self.file, self._playing(self.job, schedule.games) as backend:
            most = PARQUET_CHUNK_HANDS if self.job.encoder.format == PARQUET else CHUNK_HANDS
            most = CLUSTER_CHUNK_HANDS if self.setup.cluster else most
            most = max(most, ROUNDS_OF_TABLES * self.setup.play_options.tables)
            sizer = ChunkSizer(self.job, backend.slots, most // schedule.longest_block)
            for played in in_order(backend, sizer.cut(0, schedule.units)):
                sizer.observe(played)
                self.file.write(played.result)
                if played.result.left_out and not left_out:
                    note(played.result.left_out[0])
                left_out += len(played.result.left_out)
                self._on_chunk(played, len(schedule.games_of(played.chunk)))
        if left_out:
            raise RunError(
                f"{counted(left_out, 'hand')} could not be saved; --max-raises keeps hands short"
            )

    def result(self) -> Generated:
        hands = self.file.hands_written
        partial = hands != self.schedule.games
        return Generated(hands=hands, seed=self.setup.seed, output=self.output, partial=partial)
