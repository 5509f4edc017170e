"""A run that saves its progress and its results in a directory, and can go on from there."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from arena._util.archive import Arrays
from arena._util.interrupts import uninterrupted
from arena.errors import InputError
from arena.runs.checkpoint import Checkpoint, changed_settings
from arena.runs.directory import RunDirectory
from arena.runs.fingerprint import Fingerprints
from arena.runs.isolating import bot_logs
from arena.runs.run import Result, Run
from arena.runs.saving import SavedHands
from arena.runs.setup import Setup
from arena.solvers import generation
from arena.workers.backends import Backend
from arena.workers.job import Job

Options = TypeVar("Options", bound=Mapping[str, Any])

CHECKPOINT_SECONDS = 1.0
CHECKPOINT_SHARE = 0.02  # of the time goes into saving, at most


def as_it_began(options: Options, directory: RunDirectory | None) -> Options:
    """The options of a resume: what the run chose for itself holds, unless it is named again."""
    if directory is None or directory.saved is None:
        return options
    began, resumed = directory.saved.settings, dict(options)
    for key in ("seed", "deals"):
        if key in resumed and resumed[key] is None:
            resumed[key] = began[key]
    if began.get("hide_cards") is False and resumed.get("hide_cards") is None:
        resumed["hide_cards"] = False
    return cast(Options, resumed)


class ResumableRun(Run[Result]):
    """A subclass calls `begin` once it is built, and `save_if_due` as it works.

    It says how far it is with `done` and `is_finished`, what to keep with `state`, `arrays` and
    `restore`, and what to write with `pages`.
    """

    settings: dict[str, Any]
    """The options that decide the result. A resume refuses any change in them."""

    def __init__(self, setup: Setup, directory: RunDirectory | None) -> None:
        super().__init__(setup)
        self.directory = directory
        self.saved = directory.saved if directory else None
        self.saved_hands: SavedHands | None = None
        self._fingerprints = Fingerprints(setup.configs if directory else ())
        self._act_timeouts: list[tuple[int, float | str | None]] = []
        self._save_at = self._last_save_took = 0.0

    @property
    def done(self) -> int:
        """How much has been played, in the run's own unit."""
        raise NotImplementedError

    @property
    def is_finished(self) -> bool:
        raise NotImplementedError

    def state(self) -> dict[str, Any]:
        """What a checkpoint keeps as JSON."""
        return {}

    def arrays(self) -> Arrays:
        raise NotImplementedError

    def restore(self, saved: Checkpoint) -> None:
        raise NotImplementedError

    def pages(self) -> dict[str, str]:
        """The text of each file of results, by name."""
        raise NotImplementedError

    def begin(self, settings: dict[str, Any]) -> None:
        """Take up the saved run, if there is one and nothing has changed since."""
        self.settings = settings = settings | {generation.SAVED_AS: generation.in_use.get()}
        if self.directory and (saved := self.saved):
            changes = changed_settings(saved.settings, settings, self.directory.kind.may_grow)
            changes += self._fingerprints.resume(saved.agents)
            if changes:
                name = self.directory.name
                raise InputError(f"cannot resume the run in {name}: {'; '.join(changes)}")
            try:
                self.restore(saved)
            except InputError:
                raise
            except (KeyError, ValueError):
                raise InputError(f"the checkpoint in {self.directory.name} is damaged") from None
            self.failures = saved.failures
            self._act_timeouts = [each for each in saved.act_timeouts if each[0] < self.done]
        seconds = self.setup.play_options.act_timeout
        if not self._act_timeouts or (
            self._act_timeouts[-1][1] != seconds and not self.is_finished
        ):
            self._act_timeouts.append((self.done, seconds))

    @contextmanager
    def playing(
        self, job: Job[Any], total: int | None, done: int = 0, unit: str = "hands"
    ) -> Iterator[Backend]:
        self.save_if_due()  # so that even a run that is killed at once has kept its seed
        folder = self.directory.files if self.directory else None
        logs = bot_logs(self.setup.configs, folder, keep=self.setup.names if self.done else ())
        with logs, super().playing(job, total, done, unit) as backend:
            yield backend

    def save_if_due(self) -> None:
        """Call it between whole steps, where Ctrl-C cannot come."""
        started = time.monotonic()
        if self.directory is None or started < self._save_at:
            return
        self._save(self.directory)
        took = time.monotonic() - started
        # By the quicker of two saves, so that one stall of the disk does not delay the next.
        usual, self._last_save_took = min(took, self._last_save_took), took
        self._save_at = started + max(CHECKPOINT_SECONDS, usual / CHECKPOINT_SHARE)

    def _save(self, directory: RunDirectory) -> None:
        checkpoint = Checkpoint(
            settings=self.settings,
            agents=self._fingerprints.to_save(),
            done=self.done,
            finished=self.is_finished,
            act_timeouts=self._act_timeouts,
            failures=self.failures,
            state=self.state(),
            arrays=self.arrays(),
        )
        directory.save(checkpoint)

    def recorded_settings(self) -> dict[str, Any]:
        """The settings for results.json, with the time-out and each agent's config."""
        held = [each for each in self._act_timeouts if each[0] < max(self.done, 1)]
        act_timeout: object = held[0][1]
        if len(held) > 1:
            act_timeout = [{"from_game": game, "seconds": seconds} for game, seconds in held]
        field = [
            json.loads(config.model_dump_json(by_alias=True, fallback=repr))
            for config in self.setup.configs
        ]
        return self.settings | {"act_timeout": act_timeout, "field": field}

    def wrap_up(self) -> None:
        with uninterrupted():
            try:
                if self.directory and self.done:  # an earlier run's files are worth more than none
                    self._save(self.directory)
                    if self.is_finished:
                        self.directory.write_finished(self.pages())
                    else:
                        self.directory.write_partial(self.pages())
            finally:
                if self.saved_hands:
                    self.saved_hands.writer.close()
        if self.saved_hands:
            self.saved_hands.note_total()
