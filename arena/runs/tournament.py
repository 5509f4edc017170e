"""`tournament`: rank a field by its prizes in many sit-and-gos."""

import time
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, Unpack

from arena._util.interrupts import uninterrupted
from arena._util.numbers import whole_number
from arena._util.output_kinds import archive_of
from arena._util.outputs import OutputDirectory
from arena.agents.loading.config_text import read_json
from arena.agents.loading.field import Field, load_configs, namesake_files
from arena.errors import InputError
from arena.game.blind_levels import HANDS_PER_LEVEL, Level, read_levels
from arena.game.stakes import MAX_SEATS
from arena.game.tournament_rules import STARTING_STACK, TournamentRules
from arena.histories.hand_writer import HandWriter
from arena.matches.checkpoint import changes_between
from arena.matches.fingerprint import fingerprint
from arena.matches.tournament_checkpoint import FORMAT, TournamentCheckpoint
from arena.matches.tournament_job import SAMPLE, TournamentJob, TournamentReplayJob
from arena.report import tournaments
from arena.report.console import note
from arena.runs.isolating import bot_logs, reader_for
from arena.runs.run import Run
from arena.runs.scored import CHECKPOINT, MARKDOWN, REPORT, open_directory, write_results
from arena.runs.setup import IsolatedRunOptions, Setup
from arena.stats.standings import PrizeTotals, TournamentStandings
from arena.workers.chunks import ChunkSizer, in_order

Blinds: TypeAlias = str | PathLike[str] | Iterable[Level | Mapping[str, Any]]

CHECKPOINT_SECONDS = 1.0
USUAL_PLAYERS = 9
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
    run.open(output_dir, save_hands, format, resume, force)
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
        players = _table_size(players, len(configs))
        for config in configs:
            if config.fixed_table:
                raise InputError(
                    f"{config.name} cannot play a tournament: its protocol has one stack and one "
                    "size of blinds for all hands"
                )
        super().__init__(Setup(configs, (players, players), options, may_isolate=True))
        self._seed_given = options.get("seed") is not None
        if isinstance(blinds, str | PathLike):
            blinds = _read_blinds(Path(blinds), structure["hands_per_level"])
        self.rules = TournamentRules.checked(
            players, blinds=blinds, max_raises=self.setup.stakes.max_raises, **structure
        )
        most = MAX_HAND_ID // self.rules.hand_id_step - 1
        self.games = whole_number("--num-games", games, 1, most)
        self.totals = PrizeTotals(len(configs), players, self.rules.payouts)
        self.directory: OutputDirectory | None = None
        self._writer: HandWriter | None = None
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
        self,
        output_dir: str | PathLike[str] | None,
        save_hands: str | PathLike[str] | None,
        format: str | None,
        resume: bool,
        force: bool,
    ) -> None:
        """Take the files, last of all, so that a run that is refused leaves them as they were."""
        if resume and output_dir is None:
            raise InputError("--resume needs an output directory (-o)")
        if force and output_dir is None and save_hands is None:
            raise InputError("--force needs an output directory (-o) or --save-hands")
        if resume and force:
            raise InputError("--resume goes on with a run and --force starts over: choose one")
        if format is not None and save_hands is None:
            raise InputError("--format goes with --save-hands")
        with ExitStack() as files:
            self.directory = open_directory(output_dir, force, **{CHECKPOINT: archive_of(FORMAT)})
            if self.directory:
                files.enter_context(self.directory)
                prints = map(fingerprint, self.setup.configs)
                self._fingerprints = dict(zip(self.setup.names, prints, strict=True))
                if not force:
                    self._take_earlier_run(self.directory, resume, save_hands is not None)
            if save_hands is not None:
                done, step = self.totals.tournaments, self.rules.hand_id_step
                self._writer = files.enter_context(
                    HandWriter(
                        save_hands,
                        format,
                        run=self.identity,
                        force=force,
                        resume_after=(done + 1) * step if resume else None,
                        check=self.setup.play_options.check,
                    )
                )
                if done and self._writer.last_number // step < done:
                    raise InputError(f"{save_hands} lacks hands that the run has already played")
            self._files = files.pop_all()

    def _take_earlier_run(
        self, directory: OutputDirectory, resume: bool, saves_hands: bool
    ) -> None:
        path = directory[CHECKPOINT].path
        if not path.is_file():
            if resume:
                note(f"there is no checkpoint in {directory.name}, so the run starts afresh")
            return
        saved = TournamentCheckpoint.load(path)
        if not resume:
            if 0 < saved.tournaments < saved.settings["num_games"]:
                raise InputError(
                    f"{directory.name} holds an unfinished run: --resume goes on with it, "
                    "--force starts over"
                )
            return
        if not self._seed_given:
            self.setup.seed = saved.settings["seed"]
        was, now = saved.settings.copy(), self.settings()
        changes = ["the blinds have changed"] * (was.pop("blinds") != now.pop("blinds"))
        if saves_hands != saved.saves_hands:
            changes.append(f"it was started {'without' if saves_hands else 'with'} --save-hands")
        if changes := changes_between(was, saved.agents, now, self._fingerprints) + changes:
            raise InputError(f"cannot resume the run in {directory.name}: {'; '.join(changes)}")
        try:
            self.totals.restore(saved.totals)
        except (KeyError, ValueError):
            raise InputError(f"{directory[CHECKPOINT].name}: damaged") from None
        self._sample = saved.sample

    def _job(self) -> TournamentJob:
        setup, encoder = self.setup, self._writer.encoder if self._writer else None
        return TournamentJob(setup.configs, setup.play_options, self.rules, setup.seed, encoder)

    def replay_job(self, hand_id: int) -> TournamentReplayJob | None:
        has_tournament = 1 <= hand_id // self.rules.hand_id_step <= self.games
        return TournamentReplayJob(self._job()) if has_tournament else None

    def work(self) -> None:
        job, done, save_at = self._job(), self.totals.tournaments, 0.0
        logs = bot_logs(self.setup.configs, self.directory, keep=self.setup.names if done else ())
        with logs, self._playing(job, self.games, done, unit="tournaments") as backend:
            most = CHUNK_TOURNAMENTS_SAVED if self._writer else CHUNK_TOURNAMENTS
            sizer = ChunkSizer(job, backend.slots, max(most, job.play_options.tables))
            for played in in_order(backend, sizer.cut(done + 1, self.games + 1)):
                sizer.observe(played)
                outcomes, sample, hands = played.result
                with uninterrupted():
                    if self._writer and hands:
                        self._writer.write(hands)
                        for sentence in hands.left_out:
                            note(sentence)
                    for outcome in outcomes:
                        self.totals.add(outcome)
                    self._sample = sample or self._sample
                    if time.monotonic() >= save_at:
                        self._save()
                        save_at = time.monotonic() + CHECKPOINT_SECONDS
                self._on_chunk(played, len(outcomes))

    def _save(self) -> None:
        if self.directory:
            TournamentCheckpoint(
                self.settings(),
                self._fingerprints,
                self._writer is not None,
                self.totals.to_arrays(),
                self._sample,
            ).save(self.directory[CHECKPOINT].path)

    def result(self) -> TournamentStandings:
        peekers = [str(config.name) for config in self.setup.configs if config.sees_all_cards]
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

    def _write_files(self, directory: OutputDirectory) -> None:
        result, setup = self.result(), self.setup
        settings = self.settings() | {"act_timeout": setup.play_options.act_timeout}
        write_results(directory, result.to_dict(), settings, setup.configs)
        del settings["blinds"]
        directory[MARKDOWN].write(tournaments.render_markdown(result, settings).encode())
        seated = [self.setup.names[agent] for agent in self._job().tournaments.table(SAMPLE)[0]]
        page = tournaments.render_html(result, settings, self.rules, seated, self._sample)
        directory[REPORT].write(page.encode())


def _table_size(players: int | None, agents: int) -> int:
    if agents < 2:
        raise InputError(f"a tournament needs at least two agents, not {agents}")
    if players is None:
        return min(agents, USUAL_PLAYERS)
    if (players := whole_number("--players", players, 2, MAX_SEATS)) > agents:
        raise InputError(f"--players is {players}, but the field has only {agents} agents")
    return players


def _read_blinds(path: Path, hands_per_level: int) -> list[Level]:
    try:
        return read_levels(read_json(path), hands_per_level)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
