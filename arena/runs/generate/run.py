"""`generate`: write hands as a history, or their decisions as Parquet."""

from collections.abc import Mapping
from contextlib import ExitStack
from os import PathLike
from typing import Any, Unpack

from arena._util.keywords import takes_options
from arena._util.options import checked_options
from arena.agents.config import AgentConfig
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
from arena.runs.generate.options import GenerateKeywords, GenerateOptions
from arena.runs.generate.result import Generated
from arena.runs.run import Run
from arena.runs.schedule import RandomTables
from arena.runs.setup import Setup, at_own_table, own_table_of
from arena.runs.stretches import LONG
from arena.workers.chunks import ROUNDS_OF_TABLES, ChunkSizer, in_order

USUAL_FEWEST_PLAYERS, USUAL_MOST_PLAYERS = 2, 3
USUAL_DEEPEST_STACK = 300


@takes_options(GenerateOptions)
def generate(
    *field: Field, output: str | PathLike[str], **options: Unpack[GenerateKeywords]
) -> Generated:
    """Write fully labelled hands among the field, or among the shipped agents."""
    with ExitStack() as held:
        run = GenerateRun(field, {"output": output, **options}, held)
        run.open_stream()
        return run.play()


class GenerateRun(Run[Generated]):
    """Without an output it can only replay a hand."""

    first_number = 1

    def __init__(self, field: Field, given: Mapping[str, Any], held: ExitStack) -> None:
        options = checked_options(GenerateOptions, given)
        configs = load_configs(field or SHIPPED)
        if not configs:
            raise InputError("the field is empty")
        for name, file in namesake_files(configs).items():
            note(f"{name} is {file}")
        options = at_own_table(own_table_of(configs), options, given)
        fewest, most = _table_sizes(configs, options)
        setup = Setup(
            configs, most, options, fewest_players=fewest, deepest_stack=USUAL_DEEPEST_STACK
        )
        super().__init__(setup)
        for notice in setup.notices_of_open_cards():
            note(notice)
        # An appended hand's number lies beyond --num-games, and it can be replayed too.
        games = options["num_games"] if options["output"] is not None else 0
        self.schedule = schedule = RandomTables(
            len(configs), setup.stakes, games or None, setup.seed, setup.stretches(LONG)
        )
        self.job = HistoryJob(configs, setup.play_options, schedule)
        self._options, self._held = options, held

    def open_stream(self) -> None:
        output = self._options["output"]
        if output is None:
            raise InputError("--output must name the file to write")
        self.file = self._held.enter_context(self._open_file(output, self._options))
        self.job.encoder, self.job.schedule.skipped = self.file.encoder, self.file.last_number

    def _open_file(self, output: str | PathLike[str], options: GenerateOptions) -> HandWriter:
        """Call it after every other check, so that a refused run leaves the file as it was."""
        file = HandWriter(
            output,
            options["format"],
            run=self.identity,
            append=options["append"],
            force=options["force"],
            check=self.setup.play_options.check,
            single=self.schedule.games == 1,
            inputs=self.inputs,
        )
        if file.encoder.format == "phh" and is_named_phh(file.name) and not file.single:
            note(NOT_SINGLE.format(file.name))
        return file

    def hands_of(self, agent: int) -> float | None:
        return self.schedule.hands_of(agent) or None

    def work(self) -> None:
        schedule, left_out = self.schedule, 0
        with self.file, self.playing(self.job, schedule.games) as backend:
            sizer = ChunkSizer(
                self.job, backend.slots, self._chunk_hands() // schedule.longest_block
            )
            for played in in_order(backend, sizer.cut(0, schedule.units)):
                sizer.observe(played)
                self.file.write(played.result)
                if played.result.left_out and not left_out:
                    note(played.result.left_out[0])
                left_out += len(played.result.left_out)
                self.on_chunk(played, len(schedule.games_of(played.chunk)))
        if left_out:
            raise RunError(
                f"{counted(left_out, 'hand')} could not be saved; --max-raises keeps hands short"
            )

    def _chunk_hands(self) -> int:
        if self.setup.cluster:
            most = CLUSTER_CHUNK_HANDS
        elif self.job.encoder.format == PARQUET:
            most = PARQUET_CHUNK_HANDS
        else:
            most = CHUNK_HANDS
        return max(most, ROUNDS_OF_TABLES * self.setup.play_options.tables)

    def result(self) -> Generated:
        return Generated(
            hands=self.file.hands_written,
            seed=self.setup.seed,
            output=self.file.name,
            partial=self.file.hands_written != self.schedule.games,
            open_cards=self.setup.open_cards,
        )


def _table_sizes(configs: list[AgentConfig], options: GenerateOptions) -> tuple[int, int]:
    """The fewest and the most seats."""
    fewest, most = options["min_players"], options["max_players"]
    if any(config.fixed_table for config in configs):
        own = own_table_of(configs)
        only = fewest or most or (own.players if own else USUAL_FEWEST_PLAYERS)
        return fewest or only, most or only
    fewest = fewest or USUAL_FEWEST_PLAYERS
    return fewest, most or max(USUAL_MOST_PLAYERS, fewest)
