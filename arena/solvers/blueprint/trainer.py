"""A training run: threads, checkpoints, interruption and resuming."""

import os
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Unpack

from arena._util.archive import open_archive, write_archive
from arena._util.interrupts import uninterrupted
from arena._util.numbers import switch, whole_number
from arena._util.outputs import Output
from arena._util.resources import available_cores, peak_memory
from arena.errors import InputError
from arena.solvers.blueprint.abstract_game import FORMAT, VERSION, AbstractGame, AnyRegrets
from arena.solvers.blueprint.cards.clustering import Progress
from arena.solvers.blueprint.settings import Choices, Settings
from arena.solvers.blueprint.strategy import Blueprint, average_blueprint

_REPORT_SECONDS = 0.2


@dataclass(frozen=True)
class TrainingResult:
    blueprint: Blueprint
    resumed_from: int
    seconds: float
    """Of this run, checkpoints included."""
    peak_bytes: int

    @property
    def iterations_per_second(self) -> float:
        return (self.blueprint.iterations - self.resumed_from) / self.seconds


def train_blueprint(
    path: str | os.PathLike[str],
    iterations: int = 1_000_000,
    *,
    checkpoint_every: int = 100_000,
    resume: bool = False,
    force: bool = False,
    workers: int | None = None,
    max_memory: int | None = None,
    progress: Progress | None = None,
    **settings: Unpack[Choices],
) -> TrainingResult:
    """Train until `path` holds `iterations` in all. The options are those of the command.

    `max_memory` is in bytes. On KeyboardInterrupt the work so far is saved first.
    """
    with training_output(path, resume, force) as output:
        trainer = Trainer(output, settings, resume, max_memory)
        return trainer.run(iterations, checkpoint_every, workers, progress)


def training_output(path: str | os.PathLike[str], resume: bool, force: bool) -> Output:
    resume, force = switch("--resume", resume), switch("--force", force)
    if resume and force:
        raise InputError("--resume goes on with a file and --force replaces it: choose one")
    advice = "--resume goes on with it, --force replaces it"
    return Output(path, force=force or resume, advice=advice, regular=True)


class Trainer:
    """Checks the file and sizes the game when it is made, so that a caller can say the cost."""

    def __init__(
        self, output: Output, choices: Choices, resume: bool, max_memory: int | None
    ) -> None:
        self._path, self._resume = output.path, resume
        self.saved = 0
        """How many iterations the file holds."""
        if resume:
            with open_archive(self._path, FORMAT, VERSION) as archive:
                if "pool" not in archive.names:
                    raise InputError("an exported blueprint has no regrets to resume from")
                settings = Settings(**archive.header["settings"])
                settings.check_same(choices)
                self.saved = int(archive.header["iterations"])
        else:
            settings = Settings.choose(choices)
        self.game = AbstractGame(settings, max_memory)
        self.game.check_fits()

    def run(
        self, iterations: int, checkpoint_every: int, workers: int | None, progress: Progress | None
    ) -> TrainingResult:
        workers = available_cores() if workers is None else whole_number("workers", workers, 1)
        iterations = whole_number("iterations", iterations, 1, 2**62)
        checkpoint_every = whole_number("checkpoint_every", checkpoint_every, 1)
        if iterations < self.saved:
            raise InputError(
                f"{self._path}: already has {self.saved:,} iterations, more than the "
                f"{iterations:,} asked for in all"
            )
        regrets = self._regrets()
        resumed_from, started = self.saved, time.perf_counter()
        try:
            while self.saved < iterations:
                checkpoint = (self.saved // checkpoint_every + 1) * checkpoint_every
                _train(regrets, min(checkpoint, iterations), iterations, workers, progress)
                self._save(regrets)
        except KeyboardInterrupt:
            if regrets.iterations > self.saved:
                self._save(regrets)
            raise
        blueprint = average_blueprint(self.game, regrets)
        return TrainingResult(blueprint, resumed_from, time.perf_counter() - started, peak_memory())

    def _regrets(self) -> AnyRegrets:
        if not self._resume:
            return self.game.regrets()
        with open_archive(self._path, FORMAT, VERSION) as archive:
            return self.game.regrets(archive)

    def _save(self, regrets: AnyRegrets) -> None:
        header = self.game.header(regrets.iterations)
        write_archive(self._path, header, regrets.arrays())
        self.saved = regrets.iterations


def _train(
    regrets: AnyRegrets, until: int, total: int, workers: int, progress: Progress | None
) -> None:
    """Run on other threads, which leaves this one free to report and to notice Ctrl-C."""
    with ThreadPoolExecutor(workers) as pool:
        try:
            with uninterrupted():  # or the pool could lose track of a thread, and not wait for it
                running = {pool.submit(regrets.run, until) for _ in range(workers)}
            while running:
                running = wait(running, _REPORT_SECONDS).not_done
                if progress:
                    progress(regrets.iterations, total)
        except BaseException:
            with uninterrupted():
                regrets.stop()
                pool.shutdown()
            raise
