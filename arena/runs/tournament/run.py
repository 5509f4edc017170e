"""`tournament`: rank a field by its prizes in many sit-and-gos."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from arena._util.archive import Arrays
from arena._util.interrupts import uninterrupted
from arena._util.keywords import takes_options
from arena._util.numbers import whole_number
from arena._util.options import checked_options
from arena.agents.config import AgentConfig
from arena.agents.loading.config_text import read_json
from arena.agents.loading.field import (
    Field,
    files_read_by,
    load_configs,
    namesake_files,
    users_bots,
)
from arena.display.markdown import markdown_page
from arena.errors import InputError
from arena.runs.checkpoint import Checkpoint, CheckpointFormat
from arena.runs.directory import RunKind, open_directory, results_json
from arena.runs.isolating import reader_for
from arena.runs.resumable import ResumableRun, as_it_began
from arena.runs.saved_results import MARKDOWN, REPORT, RESULTS
from arena.runs.saving import open_saved_hands
from arena.runs.setup import Setup, table_size
from arena.runs.tournament import migration
from arena.runs.tournament.blind_levels import Level, read_levels
from arena.runs.tournament.job import SAMPLE, TournamentJob, TournamentReplayJob
from arena.runs.tournament.options import TournamentOptions
from arena.runs.tournament.result import TournamentStandings
from arena.runs.tournament.rules import TournamentRules
from arena.runs.tournament.totals import PrizeTotals
from arena.workers.chunks import ChunkSizer, in_order

CHECKPOINT_FORMAT = CheckpointFormat("holdem-arena tournament checkpoint", 1, migration.upgrade)
TOURNAMENT = RunKind("tournament", CHECKPOINT_FORMAT, may_grow="num_games")

FULL_TABLE = 9
MAX_HAND_ID = 10**10  # what a saved hand's number has room for
CHUNK_TOURNAMENTS, CHUNK_TOURNAMENTS_SAVED = 5000, 50


@takes_options(TournamentOptions)
def tournament(*field: Field, **options: Unpack[TournamentOptions]) -> TournamentStandings:
    """Play many sit-and-gos among the field, and rank its agents by their share of the prizes."""
    with ExitStack() as held:
        return TournamentRun(field, options, held).play()


class TournamentRun(ResumableRun[TournamentStandings]):
    def __init__(self, field: Field, given: Mapping[str, Any], held: ExitStack) -> None:
        options = checked_options(TournamentOptions, given)
        configs = load_configs(field, reader_for(options))
        players = table_size(options["players"], len(configs), FULL_TABLE, "tournament")
        _refuse_fixed_tables(configs)
        blinds, self._blinds_files = options["blinds"], []
        if isinstance(blinds, str | PathLike):
            self._blinds_files.append(Path(blinds).absolute())
            blinds = _read_blinds(Path(blinds), options["hands_per_level"])
        rules = TournamentRules.checked(
            players, options["stack"], options["payouts"], blinds, options["hands_per_level"]
        )
        most = MAX_HAND_ID // rules.hand_id_step - 1
        self.games = whole_number("--num-games", options["num_games"], 1, most)

        inputs = files_read_by(configs) + self._blinds_files
        directory = open_directory(TOURNAMENT, options, inputs, held)
        options = as_it_began(options, directory)
        setup = Setup(configs, players, options, fewest_players=2)  # once the others have bust
        super().__init__(setup, directory)
        self.rules = replace(rules, max_raises=setup.stakes.rules.max_raises)
        self.totals = PrizeTotals(len(configs), players, rules.payouts)
        self._sample: list[tuple[float, ...]] = []  # one tournament's stacks after each hand
        self._saves_hands = options["save_hands"] is not None
        self.begin(self._settings())
        self._open_saved_hands(options, held)

    def _settings(self) -> dict[str, Any]:
        rules = self.rules
        return {
            "num_games": self.games,
            "players": rules.players,
            "seed": self.setup.seed,
            "stack": rules.stack,
            "payouts": ",".join(f"{amount:.15g}" for amount in rules.payouts),
            "blinds": [level._asdict() for level in rules.levels],
            "max_raises": rules.max_raises,
            "hide_cards": self.setup.play_options.hide_cards,
            "isolate": self.setup.isolates,
        }

    def _open_saved_hands(self, options: TournamentOptions, held: ExitStack) -> None:
        step = self.rules.hand_id_step
        self.saved_hands = open_saved_hands(self, options, (self.done + 1) * step, held)
        if self.saved_hands and self.saved_hands.writer.last_number // step < self.done:
            name = self.saved_hands.writer.name
            raise InputError(f"{name} lacks hands that the run has already played")

    @property
    def identity(self) -> object:
        rules = tuple(vars(self.rules).values())
        return type(self).__name__, self.setup.seed, self.setup.names, rules

    @property
    def inputs(self) -> list[Path]:
        return super().inputs + self._blinds_files

    @property
    def done(self) -> int:
        return self.totals.tournaments

    @property
    def is_finished(self) -> bool:
        return self.done == self.games

    def state(self) -> dict[str, Any]:
        return {"saves_hands": self._saves_hands}

    def arrays(self) -> Arrays:
        return self.totals.to_arrays() | {"sample": np.array(self._sample)}

    def restore(self, saved: Checkpoint) -> None:
        if saved.state["saves_hands"] != self._saves_hands:
            began = "without" if self._saves_hands else "with"
            raise InputError(f"cannot resume the run: it was started {began} --save-hands")
        self.totals.restore(saved.arrays)
        self._sample = [tuple(stacks) for stacks in saved.arrays["sample"].tolist()]

    def _job(self) -> TournamentJob:
        setup = self.setup
        encoder = self.saved_hands.writer.encoder if self.saved_hands else None
        return TournamentJob(setup.configs, setup.play_options, self.rules, setup.seed, encoder)

    def replay_job(self, hand_id: int) -> TournamentReplayJob | None:
        has_tournament = 1 <= hand_id // self.rules.hand_id_step <= self.games
        return TournamentReplayJob(self._job()) if has_tournament else None

    def hands_of(self, agent: int) -> float:
        return self.games * self.rules.players / len(self.setup.configs) * self.rules.usual_hands

    def work(self) -> None:
        job = self._job()
        with self.playing(job, self.games, self.done, unit="tournaments") as backend:
            most = CHUNK_TOURNAMENTS_SAVED if self.saved_hands else CHUNK_TOURNAMENTS
            sizer = ChunkSizer(job, backend.slots, max(most, job.play_options.tables))
            for played in in_order(backend, sizer.cut(self.done + 1, self.games + 1)):
                sizer.observe(played)
                outcomes, sample, hands = played.result
                with uninterrupted():
                    if self.saved_hands and hands:
                        self.saved_hands.write(hands)
                    for outcome in outcomes:
                        self.totals.add(outcome)
                    self._sample = sample or self._sample
                    self.on_chunk(played, len(outcomes))
                    self.save_if_due()

    def result(self) -> TournamentStandings:
        setup, files = self.setup, namesake_files(self.setup.configs)
        lines = [
            replace(
                line,
                first_error=self.failures.in_words(line.name) if line.errors else None,
                sees_all_cards=line.name in setup.seeing_all_cards,
                file=files.get(line.name),
            )
            for line in self.totals.standings(setup.names)
        ]
        return TournamentStandings(
            tournaments=self.done,
            hands=self.totals.hands,
            players=self.rules.players,
            payouts=list(self.rules.payouts),
            seed=setup.seed,
            partial=not self.is_finished,
            open_cards=setup.open_cards,
            agents=lines,
            usage=self.chat.usage(),
        )

    def pages(self) -> dict[str, str]:
        from arena.runs.tournament.report import TITLE, render_html

        result, recorded = self.result(), self.recorded_settings()
        shown = {key: value for key, value in recorded.items() if key not in ("blinds", "field")}
        seating, _ = self._job().tournaments.table(SAMPLE)
        seated = [self.setup.names[agent] for agent in seating]
        return {
            RESULTS: results_json(TOURNAMENT.name, result.to_dict() | {"settings": recorded}),
            MARKDOWN: markdown_page(TITLE, result._summary(), shown),
            REPORT: render_html(
                result,
                shown,
                self.rules,
                seated,
                self._sample,
                self.failures,
                users_bots(self.setup.configs),
            ),
        }


def _refuse_fixed_tables(configs: list[AgentConfig]) -> None:
    for config in configs:
        if config.fixed_table:
            raise InputError(
                f"{config.name} cannot play a tournament: its protocol has one stack and one "
                "size of blinds for all hands"
            )


def _read_blinds(path: Path, hands_per_level: int) -> list[Level]:
    try:
        return read_levels(read_json(path), hands_per_level)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
