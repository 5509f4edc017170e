"""`compare`: rank a field over every seating."""

import time
from os import PathLike
from pathlib import Path
from typing import Unpack

from arena._util.interrupts import uninterrupted
from arena.agents.loading.field import Field, load_configs
from arena.errors import InputError
from arena.matches.checkpoint import Checkpoint, load_checkpoint
from arena.matches.fingerprint import fingerprint
from arena.matches.results import Comparison
from arena.matches.schedule import EverySeating, SampledSeatings, Schedule
from arena.matches.tally_job import whole_games
from arena.report.console import note
from arena.runs.scored import CHECKPOINT, ScoredRun
from arena.runs.setup import RunOptions, Setup, at_least

CHECKPOINT_SECONDS = 1.0
CHECKPOINT_SHARE = 0.02  # of the time goes into saving


def compare(
    *field: Field,
    num_games: int = 1000,
    players: int | None = None,
    seatings: int | None = None,
    adjust: bool = True,
    output_dir: str | PathLike[str] | None = None,
    resume: bool = False,
    force: bool = False,
    **options: Unpack[RunOptions],
) -> Comparison:
    """Play `num_games` in every ordered seating of the field, and return the ledger."""
    return CompareRun(
        field, num_games, players, seatings, adjust, output_dir, resume, force, options
    ).play()


class CompareRun(ScoredRun[Comparison]):
    title = "Comparison"

    def __init__(
        self,
        field: Field,
        games: int,
        players: int | None,
        seatings: int | None,
        adjust: bool,
        directory: str | PathLike[str] | None,
        resume: bool,
        force: bool,
        options: RunOptions,
    ) -> None:
        saved = _earlier_run(directory, resume, force)
        if saved and options.get("seed") is None:
            options = options | {"seed": saved.settings["seed"]}
        configs = load_configs(field)
        if len(configs) < 2:
            raise InputError(f"a comparison needs at least two agents, not {len(configs)}")
        players = min(3, len(configs)) if players is None else at_least(2, "--players", players)
        if players > len(configs):
            raise InputError(
                f"--players is {players}, but the field has only {len(configs)} agents"
            )
        setup = Setup(configs, (players, players), options)
        games = at_least(1, "--num-games", games)
        seatings = None if seatings is None else at_least(1, "--seatings", seatings)
        super().__init__(setup, _schedule(setup, games, seatings), directory, adjust)
        self.settings = {"num_games": games, "seatings": seatings, "adjust": adjust}
        self.settings |= setup.settings()
        prints = map(fingerprint, configs) if self.directory else ()
        self._fingerprints = dict(zip(setup.names, prints, strict=False))
        self._save_at = self._save_took = 0.0
        if saved:
            self._resume(saved)

    def _resume(self, saved: Checkpoint) -> None:
        assert self.insights is not None
        if changes := saved.changes_in(self.settings, self._fingerprints):
            raise InputError(f"cannot resume the run in {self.directory}: {'; '.join(changes)}")
        try:
            self.book.restore(saved.book)
            self.insights.restore(saved.insights)
        except (KeyError, ValueError):
            raise InputError(f"{self.directory}/{CHECKPOINT}: damaged") from None

    def _save(self) -> None:
        if self.directory and self.insights is not None:
            started = time.monotonic()
            arrays = self.book.to_arrays(), self.insights.to_arrays()
            finished = self.book.games == self.schedule.games
            saved = Checkpoint(self.settings, self._fingerprints, finished, *arrays)
            saved.save(self.directory / CHECKPOINT)
            # By the quicker of two saves, so that one stall of the disk does not delay the next.
            before, self._save_took = self._save_took, time.monotonic() - started
            usual = min(before, self._save_took)
            self._save_at = started + max(CHECKPOINT_SECONDS, usual / CHECKPOINT_SHARE)

    def work(self) -> None:
        self._save()
        with self._scoring((self.schedule.games or 0) * self.schedule.seatings) as backend:
            for batch in whole_games(self.job, backend, self.book.games, self._on_chunk):
                with uninterrupted():
                    self._count(batch)
                    if time.monotonic() >= self._save_at:
                        self._save()

    def result(self) -> Comparison:
        return Comparison(**self._result_fields(), partial=self.book.games != self.schedule.games)

    def wrap_up(self) -> None:
        with uninterrupted():
            self._save()
            super().wrap_up()


def _schedule(setup: Setup, games: int, seatings: int | None) -> Schedule:
    shape = len(setup.configs), setup.stakes, games, setup.seed, setup.stateful
    if seatings is None:
        return EverySeating(*shape)
    schedule = SampledSeatings(*shape, seatings)
    if schedule.seatings != seatings:
        note(f"playing {schedule.seatings} seatings, so that each line-up goes round every seat")
    return schedule


def _earlier_run(
    directory: str | PathLike[str] | None, resume: bool, force: bool
) -> Checkpoint | None:
    if directory is None:
        if resume or force:
            raise InputError(f"--{'resume' if resume else 'force'} needs an output directory (-o)")
        return None
    if resume and force:
        raise InputError("--resume goes on with a run and --force starts over: choose one")
    path = Path(directory) / CHECKPOINT
    if force or not path.is_file():
        if resume:
            note(f"there is no checkpoint in {directory}, so the run starts from its first game")
        return None
    saved = load_checkpoint(path)
    if not resume and not saved.finished and saved.book["at"][0]:
        raise InputError(
            f"{directory} holds an unfinished run: --resume goes on with it, --force starts over"
        )
    return saved if resume else None
