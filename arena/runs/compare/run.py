"""`compare`: rank a field over every seating."""

import time
from contextlib import ExitStack
from dataclasses import replace
from os import PathLike
from typing import Unpack

from arena._util.interrupts import uninterrupted
from arena._util.numbers import whole_number
from arena._util.outputs import OutputDirectory
from arena.agents.loading.field import Field, files_read_by, load_configs
from arena.display.console import note
from arena.errors import InputError
from arena.runs.compare.checkpoint import (
    FORMAT,
    VERSION,
    Checkpoint,
    Progress,
    changes_between,
    load_checkpoint,
)
from arena.runs.directory import (
    CHECKPOINT,
    CHECKPOINT_SECONDS,
    earlier_checkpoint,
    open_directory,
    refuse_if_changed,
    refuse_if_unfinished,
    with_checkpoint,
)
from arena.runs.fingerprint import Fingerprints, as_in_version_1
from arena.runs.isolating import reader_for
from arena.runs.results import Comparison
from arena.runs.saving import HandsToSave, SavingRun
from arena.runs.schedule import Deals, EverySeating, SampledSeatings, Schedule
from arena.runs.scoring.job import whole_games
from arena.runs.setup import USUAL_PLAYERS, IsolatedRunOptions, Setup, table_size
from arena.runs.stretches import GROWING, Stretches

CHECKPOINT_SHARE = 0.02  # of the time goes into saving


def compare(
    *field: Field,
    num_games: int = 1000,
    players: int | None = None,
    seatings: int | None = None,
    deals: str | None = None,
    adjust: bool = True,
    aivat: bool | None = None,
    output_dir: str | PathLike[str] | None = None,
    resume: bool = False,
    force: bool = False,
    save_hands: str | PathLike[str] | None = None,
    format: str | None = None,
    **options: Unpack[IsolatedRunOptions],
) -> Comparison:
    """Play `num_games` in every ordered seating of the field, and return the ledger."""
    return CompareRun(
        field,
        num_games,
        players,
        seatings,
        deals,
        adjust,
        aivat,
        output_dir,
        resume,
        force,
        options,
        HandsToSave(save_hands, format),
    ).play()


class CompareRun(SavingRun[Comparison]):
    title = "Comparison"

    def __init__(
        self,
        field: Field,
        games: int,
        players: int | None,
        seatings: int | None,
        deals: str | None,
        adjust: bool,
        aivat: bool | None,
        output_dir: str | PathLike[str] | None,
        resume: bool,
        force: bool,
        options: IsolatedRunOptions,
        hands: HandsToSave,
    ) -> None:
        hands.check(output_dir, force, resume)
        self.games = whole_number("--num-games", games, 1)
        seatings = None if seatings is None else whole_number("--seatings", seatings, 1)
        configs = load_configs(field, reader_for(options))
        players = table_size(players, len(configs), USUAL_PLAYERS, "comparison")
        with ExitStack() as on_failure:
            files = with_checkpoint(FORMAT, resume)
            directory = open_directory(output_dir, force, files_read_by(configs), files)
            if directory:
                on_failure.enter_context(directory)
            saved = _earlier_run(directory, resume) if directory else None
            stretches = GROWING
            if saved:  # what the first run chose for itself holds, unless it is named again
                if options.get("seed") is None:
                    options = options | {"seed": saved.settings["seed"]}
                aivat = saved.settings["aivat"] if aivat is None else aivat
                deals, stretch = deals or saved.settings["deals"], saved.settings["stretch"] or 1
                stretches = Stretches(stretch if isinstance(stretch, list) else [stretch])
            self._first_version = saved.first_version if saved else VERSION
            if saved and saved.first_version == 1:
                configs = [as_in_version_1(each, [*saved.agents.values()]) for each in configs]
            setup = Setup(configs, (players, players), options, may_isolate=True)
            schedule = _schedule(setup, self.games, seatings, deals, stretches, self._first_version)
            super().__init__(setup, schedule, directory, adjust, aivat)
            self.settings = {"num_games": self.games, "seatings": seatings} | self.settings
            self._fingerprints = Fingerprints(configs if directory else ())
            self._timeouts: list[tuple[int, float | str | None]] = []
            self._before_last_stretch: Progress | None = None
            self._games_saved, self._save_at, self._save_took = 0, 0.0, 0.0
            if saved:
                self._resume(saved)
            self._note_timeout()
            self._open_hands(hands, force, resume)
            on_failure.pop_all()

    def _resume(self, saved: Checkpoint) -> None:
        assert self.directory and self.report_cells is not None
        if not self.schedule.stateful:
            saved = replace(saved, settings=saved.settings | {"stretch": None})
        changes = changes_between(saved.settings, self.settings)
        refuse_if_changed(self.directory, changes + self._fingerprints.resume(saved.agents))
        self.failures = saved.failures
        progress: Progress | None = saved.progress
        self._games_saved = played = saved.progress.games
        searches = any(config.type.startswith("cfr_") for config in self.setup.configs)
        if searches and saved.first_version == 1 and played < self.games:
            note("an older release began this run; from here its CFR agent has today's search")
        if played == self.games:
            self._before_last_stretch = saved.before_last_stretch
        elif not self.schedule.starts_block(played):
            # The instances that played that stretch are gone, so it is played again, whole.
            progress = saved.before_last_stretch
            again = played - (progress.games if progress else 0)
            note(f"playing the last {again:,} games again, as the run ended within a stretch")
        if progress is None:
            return
        try:
            self.totals.restore(progress.totals)
            self.report_cells.restore(progress.report)
        except (KeyError, ValueError):
            raise InputError(f"{self.directory[CHECKPOINT].name}: damaged") from None
        self._timeouts = [each for each in saved.act_timeouts if each[0] < progress.games]

    def _note_timeout(self) -> None:
        seconds = self.setup.play_options.act_timeout
        changed = not self._timeouts or self._timeouts[-1][1] != seconds
        if changed and self.totals.games < self.games:
            self._timeouts.append((self.totals.games, seconds))

    def _act_timeout(self) -> object:
        held = [each for each in self._timeouts if each[0] < max(self.totals.games, 1)]
        if len(held) == 1:
            return held[0][1]
        return [{"from_game": game, "seconds": seconds} for game, seconds in held]

    def _progress_now(self) -> Progress:
        assert self.report_cells is not None
        return Progress(self.totals.to_arrays(), self.report_cells.to_arrays())

    def _save(self) -> None:
        if self.directory:
            started = time.monotonic()
            Checkpoint(
                self.settings,
                self._fingerprints.to_save(),
                self._timeouts,
                self._progress_now(),
                self._before_last_stretch,
                self._first_version,
                self.failures,
            ).save(self.directory[CHECKPOINT].path)
            # By the quicker of two saves, so that one stall of the disk does not delay the next.
            before, self._save_took = self._save_took, time.monotonic() - started
            usual = min(before, self._save_took)
            self._save_at = started + max(CHECKPOINT_SECONDS, usual / CHECKPOINT_SHARE)

    @property
    def _has_caught_up(self) -> bool:
        """Until a stretch that is played again has ended, the saved files hold more."""
        return self.totals.games >= self._games_saved

    def work(self) -> None:
        schedule = self.schedule
        last = schedule.block_of(self.games)  # the block that the run's end cuts short, if any
        cut_from = None if schedule.starts_block(self.games) else schedule.games_before(last)

        def next_stop(block: int) -> int:
            return last + (block >= last)

        if self._has_caught_up:
            self._save()
        with self._scoring(self.games * schedule.seatings) as backend:
            done = self.totals.games
            for counted in whole_games(self.job, backend, done, self._on_chunk, next_stop):
                with uninterrupted():
                    if self.directory and self.totals.games == cut_from:
                        self._before_last_stretch = self._progress_now()
                    self._count(counted)
                    if time.monotonic() >= self._save_at and self._has_caught_up:
                        self._save()

    def result(self) -> Comparison:
        return Comparison(**self._result_fields(), partial=self.totals.games != self.games)

    def _write_files(self, directory: OutputDirectory) -> None:
        if self._has_caught_up:
            self._save()
            super()._write_files(directory)


def _schedule(
    setup: Setup,
    games: int,
    seatings: int | None,
    deals: str | None,
    stretches: Stretches,
    first_version: int,
) -> Schedule:
    shape = len(setup.configs), setup.stakes, games, setup.seed, setup.stretches(stretches)
    sharing = Deals.chosen(deals, setup.stakes.max_players)
    if seatings is None:
        return EverySeating(*shape, sharing)
    # The rotations are the only orderings of a sampled line-up.
    schedule = SampledSeatings(*shape, sharing.among_rotations(), seatings, first_version == 1)
    if schedule.seatings != seatings:
        note(f"playing {schedule.seatings} seatings, so that each line-up goes round every seat")
    return schedule


def _earlier_run(directory: OutputDirectory, resume: bool) -> Checkpoint | None:
    if (path := earlier_checkpoint(directory, resume)) is None:
        return None
    saved = load_checkpoint(path)
    if resume:
        return saved
    refuse_if_unfinished(directory, saved.progress.games, saved.settings["num_games"])
    return None
