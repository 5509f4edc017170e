"""A training run: threads, checkpoints, interruption and resuming."""

import os
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import asdict, dataclass
from typing import Any, Unpack

from arena._util.archive import open_archive, write_archive
from arena._util.interrupts import uninterrupted
from arena._util.keywords import errors_name_keywords
from arena._util.numbers import switch, whole_number
from arena._util.outputs import Output
from arena._util.resources import available_cores, format_size, peak_memory
from arena.display.result import Result
from arena.errors import InputError
from arena.solvers.blueprint.abstract_game import FORMAT, VERSION
from arena.solvers.blueprint.abstractions import game_of
from arena.solvers.blueprint.cards.clustering import OnProgress
from arena.solvers.blueprint.regrets import Regrets
from arena.solvers.blueprint.settings import Choices, Settings
from arena.solvers.blueprint.strategy import Blueprint, average_blueprint

_REPORT_SECONDS = 0.2


@dataclass(frozen=True, repr=False)
class TrainingResult(Result):
    """What `train_blueprint` returns.

    Attributes:
        blueprint: The average strategy so far, ready to play or to `save`.
        resumed_from: How many iterations the file held before this run.
        seconds: How long this run took, checkpoints included.
        peak_bytes: The most memory that the process used.
    """

    blueprint: Blueprint
    resumed_from: int
    seconds: float
    peak_bytes: int

    @property
    def iterations_per_second(self) -> float:
        """The speed of this run."""
        return (self.blueprint.iterations - self.resumed_from) / self.seconds

    def to_dict(self) -> dict[str, Any]:
        """The settings and the run's figures, named as in `arena train blueprint --json`."""
        return asdict(self.blueprint.settings) | {
            "iterations": self.blueprint.iterations,
            "resumed_from": self.resumed_from,
            "iterations_per_second": self.iterations_per_second,
            "seconds": self.seconds,
            "infosets": self.blueprint.infosets,
            "memory_mb": round(self.peak_bytes / 1e6),
        }

    def _frame_rows(self) -> list[dict[str, Any]]:
        return [self.to_dict()]

    def _headline(self) -> str:
        blueprint = self.blueprint
        return f"{blueprint.iterations:,} iterations, {blueprint.infosets:,} information sets"

    def _figures(self) -> dict[str, str]:
        return {
            "Iterations": f"{self.blueprint.iterations:,} (seed {self.blueprint.settings.seed})",
            "Time": f"{self.seconds:.1f} s, {self.iterations_per_second:,.0f} per second",
            "Information sets": f"{self.blueprint.infosets:,}",
            "Memory": format_size(self.peak_bytes),
        }

    def __str__(self) -> str:
        return "\n".join(f"{name:<18}{figure}" for name, figure in self._figures().items())

    def _repr_html_(self) -> str:
        from arena.display.tables import html_table  # playing a blueprint need not load rich

        return html_table(["Training", ""], self._figures().items(), text_columns=2)


@errors_name_keywords
def train_blueprint(
    path: str | os.PathLike[str],
    iterations: int = 1_000_000,
    *,
    checkpoint_every: int = 100_000,
    resume: bool = False,
    force: bool = False,
    workers: int | None = None,
    max_memory: int | None = None,
    progress: OnProgress | None = None,
    **settings: Unpack[Choices],
) -> TrainingResult:
    """Train a strategy for no-limit hold'em by Monte Carlo CFR, and save it as it goes.

    On `KeyboardInterrupt` the work so far is saved first.

    Args:
        path: The training file.
        iterations: How many the file is to hold in all, those of earlier runs included.
        checkpoint_every: Save after this many iterations.
        resume: Go on from the file, with the settings in it.
        force: Replace an existing file.
        workers: Threads; by default one per core. With 1, a seed always gives the same file.
        max_memory: Refuse a game that may need more bytes than this.
        progress: Called now and then with the iterations done and the iterations in all.
        **settings: `players`, `stack`, `abstraction`, `bets`, `buckets`, `max_raises`, `linear`,
            `floor`, `prune` and `seed`, as the options of `arena train blueprint`.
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
        self.game = game_of(settings, max_memory)
        self.game.check_fits()

    def run(
        self,
        iterations: int,
        checkpoint_every: int,
        workers: int | None,
        progress: OnProgress | None,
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

    def _regrets(self) -> Regrets:
        if not self._resume:
            return self.game.regrets()
        with open_archive(self._path, FORMAT, VERSION) as archive:
            return self.game.regrets(archive)

    def _save(self, regrets: Regrets) -> None:
        header = self.game.header(regrets.iterations)
        write_archive(self._path, header, regrets.arrays())
        self.saved = regrets.iterations


def _train(
    regrets: Regrets, until: int, total: int, workers: int, progress: OnProgress | None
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
