"""What every run does around its hands: progress, faults, and stopping early."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from arena.agents.loading.field import files_read_by
from arena.display.console import Progress, note, progress
from arena.errors import RunError
from arena.report.failures import FirstFailures
from arena.runs.chat_requests import ChatRequests
from arena.runs.replay_job import ReplayJob
from arena.runs.schedule import Schedule
from arena.runs.setup import Setup
from arena.workers.backends import Backend, open_backend
from arena.workers.job import ChunkResult, Fault, Job, StrictError

if TYPE_CHECKING:
    from arena.runs.directory import RunDirectory

Result = TypeVar("Result")


class Run(Generic[Result]):
    """A subclass checks its options and takes its files as it is built. `play` does the work.

    It is built with an ExitStack, `held`, which releases those files.
    """

    schedule: Schedule
    directory: "RunDirectory | None" = None
    first_number = 0  # what users call the hand whose id is 0

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.replay_hint: Callable[[int], str] = lambda _: f"The run's seed is {setup.seed}."
        self.failures = FirstFailures()
        self.chat = ChatRequests(setup, setup.configs)
        self.progress: Progress | None = None
        self._blamed: set[str] = set()
        self._done_now = 0
        self._warned_of_seed = False

    def open_stream(self) -> None:
        """Take an output that may be stdout. A command diverts that while it builds and plays."""

    def work(self) -> None:
        raise NotImplementedError

    def result(self) -> Result:
        """What there is so far."""
        raise NotImplementedError

    def wrap_up(self) -> None:
        """Save what there is, however the run ended."""

    def play(self) -> Result:
        """The result; if the run stops early, the exception has it as `partial`."""
        try:
            try:
                self._work_and_count_requests()
            except StrictError as stop:
                self._blamed.clear()
                self._show(stop.fault)
                raise
            finally:
                self.wrap_up()
        except (KeyboardInterrupt, RunError) as stop:
            vars(stop)["partial"] = self.result()
            raise
        return self.result()

    def _work_and_count_requests(self) -> None:
        goes_on = bool(self.directory and self.directory.saved)
        with self.chat.counting(self.directory, goes_on):
            self.chat.note_estimate(lambda name: self.hands_of(self.setup.names.index(name)))
            self.work()

    def hands_of(self, agent: int) -> float | None:
        """About how many hands the whole run deals to an agent, if it only plays hands."""
        return None

    @property
    def identity(self) -> object:
        """What sets this run's hands apart from another's, whatever its length.

        The game numbers of saved hands hash its repr, which therefore must not change.
        """
        return type(self).__name__, self.setup.seed, self.setup.names, self.setup.stakes

    @property
    def inputs(self) -> list[Path]:
        """The files that the run reads, and so must not replace."""
        return files_read_by(self.setup.configs)

    def replay_job(self, hand_id: int) -> Job[Any] | None:
        """The job that plays this hand again, or None if the run has no such hand."""
        if not self.schedule.has_hand(hand_id):
            return None
        return ReplayJob(self.setup.configs, self.setup.play_options, self.schedule)

    @contextmanager
    def playing(
        self, job: Job[Any], total: int | None, done: int = 0, unit: str = "hands"
    ) -> Iterator[Backend]:
        """The workers for a job, with its progress shown. Tell `on_chunk` of what they return."""
        self._done_now = done
        with ExitStack() as stack:
            if self.setup.progress:  # first, so that it lasts while the workers can print
                plain = self.setup.workers == 0  # a debugger may want the terminal
                self.progress = stack.enter_context(progress(unit, total, done, plain=plain))
            backend = open_backend(job, self.setup.workers, self.setup.cluster)
            yield stack.enter_context(closing(backend))

    def on_chunk(self, played: ChunkResult[Any], units: int) -> None:
        self.failures.add(played.faults)
        for fault in played.faults:
            self._show(fault)
        if played.unseeded and not self._warned_of_seed:
            self._warned_of_seed = True
            note("a bot draws from `random`, so the seed will not repeat this run; use `self.rng`")
        self._done_now += units
        if self.progress:
            self.progress.update(self._done_now, self.progress.detail)

    def _show(self, fault: Fault) -> None:
        if fault.agent not in self._blamed:
            self._blamed.add(fault.agent)
            number = fault.hand_id + self.first_number
            note(f"{fault.agent} first failed in hand {number}:")
            note(fault.traceback + self.replay_hint(number))
