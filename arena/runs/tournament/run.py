"""`tournament`: rank a field by its prizes in many sit-and-gos."""

import time
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, Unpack

from arena._util.interrupts import uninterrupted
from arena._util.numbers import whole_number
from arena._util.outputs import OutputDirectory
from arena.agents.loading.config_text import read_json
from arena.agents.loading.field import Field, load_configs, namesake_files
from arena.errors import InputError
from arena.runs.compare.checkpoint import changes_between
from arena.runs.directory import (
    CHECKPOINT,
    CHECKPOINT_SECONDS,
    MARKDOWN,
    REPORT,
    earlier_checkpoint,
    open_directory,
    refuse_if_changed,
    refuse_if_unfinished,
    with_checkpoint,
    with_field,
    write_results,
)
from arena.runs.fingerprint import Fingerprints
from arena.runs.isolating import bot_logs, reader_for
from arena.runs.run import Run
from arena.runs.saving import HandsToSave, SavedHands
from arena.runs.setup import IsolatedRunOptions, Setup, table_size
from arena.runs.tournament import report as tournaments
from arena.runs.tournament.blind_levels import HANDS_PER_LEVEL, Level, read_levels
from arena.runs.tournament.checkpoint import FORMAT, TournamentCheckpoint
from arena.runs.tournament.job import SAMPLE, TournamentJob, TournamentReplayJob
from arena.runs.tournament.result import PrizeTotals, TournamentStandings
from arena.runs.tournament.rules import STARTING_STACK, TournamentRules
from arena.workers.chunks import ChunkSizer, in_order

Blinds: TypeAlias = str | PathLike[str] | Iterable[Level | Mapping[str, Any]]

FULL_TABLE = 9
MAX_HAND_ID = 10**10  # what a saved hand's number has room for
CHUNK_TOURNAMENTS, CHUNK_TOURNAMENTS_SAVED = 5000, 50
CASH_OPTIONS = (
    *("small_blind", "big_blind", "ante", "big_blind_ante", "straddle", "rake_percent", "rake_cap"),
    *("min_stack_bb", "max_stack_bb", "chip", "stretch"),
)


def tournament(
    *field: Field,
    num_games: int = 1000,
    players: int | None = None,
    payouts: str | Iterable[float] | None = None,
    stack: int = STARTING_STACK,
    blinds: Blinds | None = None,
    hands_per_level: int = HANDS_PER_LEVEL,
    output_dir: str | PathLike[str] | None = None,
    save_hands: str | PathLike[str] | None = None,
    format: str | None = None,
    resume: bool = False,
    force: bool = False,
    **options: Unpack[IsolatedRunOptions],
) -> TournamentStandings:
    """Play `num_games` sit-and-gos among the field, and return each agent's share of the prizes."""
    structure = {"payouts": payouts, "stack": stack, "hands_per_level": hands_per_level}
    run = TournamentRun(field, num_games, players, blinds, structure, options)
    run.open(output_dir, HandsToSave(save_hands, format), resume, force)
    return run.play()


class TournamentRun(Run[TournamentStandings]):
    def __init__(
        self,
        field: Field,
        games: int,
        players: int | None,
        blinds: Blinds | None,
        structure: Mapping[str, Any],
        options: IsolatedRunOptions,
    ) -> None:
        for key in options.keys() & CASH_OPTIONS:
            raise InputError(f"a tournament takes no {key}: see its blinds and its stack")
        configs = load_configs(field, reader_for(options))
        players = table_size(players, len(configs), FULL_TABLE, "tournament")
        for config in configs:
            if config.fixed_table:
                raise InputError(
                    f"{config.name} cannot play a tournament: its protocol has one stack and one "
                    "size of blinds for all hands"
                )
        super().__init__(Setup(configs, (players, players), options, may_isolate=True))
        self._seed_given = options.get("seed") is not None
        self._blinds_file: Path | None = None
        if isinstance(blinds, str | PathLike):
            self._blinds_file = Path(blinds).absolute()
            blinds = _read_blinds(Path(blinds), structure["hands_per_level"])
        self.rules = TournamentRules.checked(
            players, blinds=blinds, max_raises=self.setup.stakes.max_raises, **structure
        )
        most = MAX_HAND_ID // self.rules.hand_id_step - 1
        self.games = whole_number("--num-games", games, 1, most)
        self.totals = PrizeTotals(len(configs), players, self.rules.payouts)
        self.directory: OutputDirectory | None = None
        self._hands: SavedHands | None = None
        self._sample: list[tuple[float, ...]] = []
        self._files = ExitStack()

    @property
    def identity(self) -> object:
        return (
            type(self).__name__,
            self.setup.seed,
            self.setup.names,
            tuple(vars(self.rules).values()),
        )

    @property
    def inputs(self) -> list[Path]:
        return super().inputs + ([self._blinds_file] if self._blinds_file else [])

    def settings(self) -> dict[str, Any]:
        """The options that decide the result."""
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

    def open(
        self, output_dir: str | PathLike[str] | None, hands: HandsToSave, resume: bool, force: bool
    ) -> None:
        """Take the files, last of all, so that a run that is refused leaves them as they were."""
        hands.check(output_dir, force, resume)
        with ExitStack() as files:
            kinds = with_checkpoint(FORMAT, resume)
            self.directory = open_directory(output_dir, force, self.inputs, kinds)
            if self.directory:
                files.enter_context(self.directory)
                self._fingerprints = Fingerprints(self.setup.configs)
                self._take_earlier_run(self.directory, resume, hands.path is not None)
            if hands.path is not None:
                done, step = self.totals.tournaments, self.rules.hand_id_step
                self._hands = SavedHands(self, hands, force, (done + 1) * step if resume else None)
                writer = files.enter_context(self._hands.writer)
                if done and writer.last_number // step < done:
                    raise InputError(f"{writer.name} lacks hands that the run has already played")
            self._files = files.pop_all()

    def _take_earlier_run(
        self, directory: OutputDirectory, resume: bool, saves_hands: bool
    ) -> None:
        if (path := earlier_checkpoint(directory, resume)) is None:
            return
        saved = TournamentCheckpoint.load(path)
        if not resume:
            refuse_if_unfinished(directory, saved.tournaments, saved.settings["num_games"])
            return
        if not self._seed_given:
            self.setup.seed = saved.settings["seed"]
        was, now = saved.settings.copy(), self.settings()
        changes = ["the blinds have changed"] * (was.pop("blinds") != now.pop("blinds"))
        if saves_hands != saved.saves_hands:
            changes.append(f"it was started {'without' if saves_hands else 'with'} --save-hands")
        changes = changes_between(was, now) + self._fingerprints.resume(saved.agents) + changes
        refuse_if_changed(directory, changes)
        try:
            self.totals.restore(saved.totals)
        except (KeyError, ValueError):
            raise InputError(f"{directory[CHECKPOINT].name}: damaged") from None
        self._sample = saved.sample
        self.failures = saved.failures

    def _job(self) -> TournamentJob:
        setup, encoder = self.setup, self._hands.writer.encoder if self._hands else None
        return TournamentJob(setup.configs, setup.play_options, self.rules, setup.seed, encoder)

    def replay_job(self, hand_id: int) -> TournamentReplayJob | None:
        has_tournament = 1 <= hand_id // self.rules.hand_id_step <= self.games
        return TournamentReplayJob(self._job()) if has_tournament else None

    def work(self) -> None:
        job, done, save_at = self._job(), self.totals.tournaments, 0.0
        logs = bot_logs(self.setup.configs, self.directory, keep=self.setup.names if done else ())
        with logs, self._playing(job, self.games, done, unit="tournaments") as backend:
            most = CHUNK_TOURNAMENTS_SAVED if self._hands else CHUNK_TOURNAMENTS
            sizer = ChunkSizer(job, backend.slots, max(most, job.play_options.tables))
            for played in in_order(backend, sizer.cut(done + 1, self.games + 1)):
                sizer.observe(played)
                outcomes, sample, hands = played.result
                with uninterrupted():
                    if self._hands and hands:
                        self._hands.write(hands)
                    for outcome in outcomes:
                        self.totals.add(outcome)
                    self._sample = sample or self._sample
                    self._on_chunk(played, len(outcomes))
                    if time.monotonic() >= save_at:
                        self._save()
                        save_at = time.monotonic() + CHECKPOINT_SECONDS

    def _save(self) -> None:
        if self.directory:
            TournamentCheckpoint(
                self.settings(),
                self._fingerprints.to_save(),
                self._hands is not None,
                self.totals.to_arrays(),
                self._sample,
                self.failures,
            ).save(self.directory[CHECKPOINT].path)

    def result(self) -> TournamentStandings:
        peekers = self.setup.seeing_all_cards
        return TournamentStandings(
            tournaments=self.totals.tournaments,
            hands=self.totals.hands,
            players=self.rules.players,
            payouts=list(self.rules.payouts),
            seed=self.setup.seed,
            partial=self.totals.tournaments != self.games,
            agents=self.totals.standings(
                self.setup.names, peekers, namesake_files(self.setup.configs)
            ),
        )

    def wrap_up(self) -> None:
        with self._files, uninterrupted():
            if self.directory and self.totals.tournaments:  # or an earlier run's files stay
                self._save()
                self._write_files(self.directory)
        if self._hands:
            self._hands.note_total()

    def _write_files(self, directory: OutputDirectory) -> None:
        result, setup = self.result(), self.setup
        settings = self.settings() | {"act_timeout": setup.play_options.act_timeout}
        recorded = with_field(settings, setup.configs)
        write_results(directory, result.to_dict() | {"settings": recorded})
        del settings["blinds"]
        directory[MARKDOWN].write(tournaments.render_markdown(result, settings).encode())
        seated = [self.setup.names[agent] for agent in self._job().tournaments.table(SAMPLE)[0]]
        page = tournaments.render_html(
            result, settings, self.rules, seated, self._sample, self.failures
        )
        directory[REPORT].write(page.encode())


def _read_blinds(path: Path, hands_per_level: int) -> list[Level]:
    try:
        return read_levels(read_json(path), hands_per_level)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
