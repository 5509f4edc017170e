"""Carries the questions of all tables in a worker to one bot's process, and starts and stops it."""

import asyncio
import os
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from weakref import WeakValueDictionary

from arena._util.resources import cache_directory
from arena.agents.config import AgentConfig
from arena.agents.import_path import path_without_bots
from arena.agents.opened_files import OpenedFiles
from arena.agents.remote.program import ProgramConfig
from arena.errors import RunError
from arena.isolation.launch import BotFiles, Launch, SandboxError
from arena.isolation.logs import Log
from arena.isolation.messages import LAYOUT, Outbox
from arena.isolation.process import BotProcess, ProcessError
from arena.isolation.protocol import MAX_ERROR_CHARACTERS, Failure, Reply, Start
from arena.isolation.time_bank import TimeBank, host_among
from arena.isolation.turns import wait_for_turn, withdraw
from arena.simulation.agent import Agent
from arena.simulation.notes import add_note
from arena.workers.job import BotLostError, Job, PlayOptions, ReportedError
from arena.workers.job_pickler import pack
from arena.workers.supervisor import LOAD_TIMEOUTS, MIN_LOAD_SECONDS

DEFAULT_MEMORY_MB = 2000
START_SECONDS = 120.0  # for Python and the sandbox, before any of the bot's code runs
CLOSE_SECONDS = 5.0
GRACE_SECONDS = 2.0  # for the process to report a time-out itself
MAX_OPENED_FILES = 100_000
OVERDRAFT_SECONDS = 5.0  # how far one decision may outlast a time bank


@dataclass(frozen=True)
class Limits:
    """What holds for every isolated bot of a run."""

    sandbox: list[str] = field(default_factory=list)
    max_memory: int = DEFAULT_MEMORY_MB * 10**6
    act_timeout: float | None = 30
    in_league: bool = False  # a bot may then neither stop the run nor keep it waiting
    confined: bool = False  # by the arena itself
    allow_remote: bool = False  # in a league
    key_addresses: tuple[str, ...] = ()  # at which a league's chat entries get the organiser's key

    @property
    def load_seconds(self) -> float:
        if self.in_league:
            return max(self.act_timeout or MIN_LOAD_SECONDS, MIN_LOAD_SECONDS / 3)
        return max(LOAD_TIMEOUTS * (self.act_timeout or float("inf")), MIN_LOAD_SECONDS)


async def start_bot(
    config: AgentConfig, limits: Limits, files: BotFiles, log: Log, *, describe: bool = False
) -> tuple[BotProcess, object, Reply | None]:
    """A process that has loaded the bot, psutil's object for it, and its reply."""
    launch = Launch(config, files, limits.sandbox, limits.confined)
    job: Job[None] = Job([launch.config], PlayOptions(act_timeout=limits.act_timeout))
    start = Start(
        import_path=[str(Path(entry).absolute()) for entry in path_without_bots()],
        cache=str(cache_directory()),
        max_memory=limits.max_memory,
        packed_job=pack(job),
        describe=describe,
        folder=launch.folder,
    )
    process = BotProcess(launch, limits.max_memory, log.write)
    try:
        try:
            process.send(launch.policy)
            _, hello = await _reply(process, START_SECONDS, "did not start")
            if hello is None or hello.layout != LAYOUT:
                raise ProcessError("runs another build of the arena")
        except ProcessError as error:
            what = "the --sandbox command" if limits.sandbox else "Python, started for a bot,"
            raise SandboxError(f"{what} {error}\n{process.last_output}".strip()) from None
        host = host_among(process.family())
        process.send(tuple(start))
        seconds = limits.load_seconds
        if isinstance(config, ProgramConfig):
            seconds += config.build_seconds
        late = f"did not load within {seconds:g} s (a longer --act-timeout allows more)"
        _, reply = await _reply(process, seconds, late)
        _note_opened(config, limits, files, reply)
    except BaseException:
        process.stop()
        raise
    return process, host, reply


def _note_opened(config: AgentConfig, limits: Limits, files: BotFiles, reply: Reply | None) -> None:
    """The process may say anything, so a restricted bot is believed only about its own files."""
    if not (reply and reply.opened) or len(config.opened) > MAX_OPENED_FILES:
        return
    opened = reply.opened.with_text_names()
    if limits.confined or limits.sandbox:
        own = {os.path.realpath(path) for path in files.readable}

        def is_own(file: str) -> bool:
            path = Path(os.path.realpath(file))
            return not own.isdisjoint(map(str, (path, *path.parents)))

        opened = OpenedFiles({file: stamp for file, stamp in opened.read.items() if is_own(file)})
    config.opened.update(opened)


async def _reply(process: BotProcess, seconds: float, late: str) -> tuple[bytes, Reply | None]:
    deadline = process.waited + seconds
    while (reply := process.poll()) is None:
        if process.waited > deadline:
            raise ProcessError(late)
        await asyncio.sleep(0)
    return reply


class Connection:
    """The process starts with the first question. Once it is lost, all fail until `close`."""

    def __init__(self, config: AgentConfig, limits: Limits, files: BotFiles, log: Log) -> None:
        self._config, self._limits, self._files, self._log = config, limits, files, log
        self.outbox = Outbox(lambda: wait_for_turn(self))
        self.numbers = count()
        self.proxies: WeakValueDictionary[int, Agent] = WeakValueDictionary()
        """The agent that stands in for each instance."""
        self.released: list[int] = []
        """Instances that no table has any more."""
        self.refusal: Exception | None = None
        """What a question gets in place of an answer."""
        self.bank: TimeBank | None = None
        self._process: BotProcess | None = None
        self._host: object = None
        self._abandon = False
        self._unanswered_seconds = 0.0
        self._free_start_seconds = limits.load_seconds  # left in this match, for all starts

    def use_bank(self, bank: TimeBank) -> None:
        """Start a match: earlier instances go, and the bot has this much time."""
        self.bank, self.refusal, self._abandon = bank, None, True
        self._free_start_seconds = self._limits.load_seconds
        bank.watch(self._host)

    def own_memory(self) -> int:
        """The bytes that `close` would free."""
        return self._process.own_memory() if self._process else 0

    async def take_turn(self) -> None:
        try:
            await self._exchange(self._process or await self._start())
        except ProcessError as error:
            self._lose(BotLostError(str(self._config.name), str(error)))
        except Exception as error:  # raised at the tables, since nobody awaits a turn
            self._lose(error if isinstance(error, RunError) else RunError(str(error)))

    def _lose(self, error: RunError) -> None:
        self.refusal = error
        self.outbox.fail_all(error)
        if self._process:
            self._process.stop()

    async def _start(self) -> BotProcess:
        process, self._host, reply = await start_bot(
            self._config, self._limits, self._files, self._log
        )
        self._process = process
        if self._config.process_per_instance:
            self._host = None  # its processor time would include its programs' starts
        if reply and reply.error:
            cause = reply.error[-MAX_ERROR_CHARACTERS:].removeprefix(f"{self._config.name} ")
            if self._limits.in_league:
                raise ProcessError(cause)
            raise RunError(f"{self._config.name} {cause}")
        if self.bank:
            self.bank.watch(self._host)
        return process

    async def _exchange(self, process: BotProcess) -> None:
        bank, began = self.bank, process.waited
        allowed = self._limits.act_timeout or float("inf")
        if bank:
            allowed = min(allowed, bank.seconds - bank.used + OVERDRAFT_SECONDS)
            bank.begin_turn()
        released, self.released = self.released, []
        process.send((self.outbox.take(), released, self._abandon))
        self._abandon = False
        left = 1.05 * allowed + GRACE_SECONDS - self._unanswered_seconds
        late = "did not answer, and could not be stopped, at the time-out or the end of its time"
        answers, reply = await _reply(process, left, late)
        if reply:
            _note_opened(self._config, self._limits, self._files, reply)
            for number, note in reply.notes.items():
                if proxy := self.proxies.get(number):
                    add_note(proxy, note)
        errors = {each.instance: self._error(each) for each in reply.failures} if reply else {}
        seconds = process.waited - began
        # A program's process runs only the arena's dealer, so it is believed.
        if reply and reply.was_starting and isinstance(self._config, ProgramConfig):
            seconds = self._charge_for_start(seconds)
        self._unanswered_seconds = (
            0 if self.outbox.settle(answers, errors) else self._unanswered_seconds + seconds
        )
        if bank:
            bank.end_turn(seconds)
            if bank.used >= bank.seconds:
                self.refusal, self._abandon = TimeoutError("its time bank is empty"), True
                bank.refused += len(self.outbox.waiting)
                self._unanswered_seconds = 0
                self.outbox.fail_all(self.refusal)
                return
        if self._unanswered_seconds and seconds > left:
            raise ProcessError(late)

    def _charge_for_start(self, seconds: float) -> float:
        """The part of a turn that counts, if a program was starting in it."""
        if self._config.process_per_instance:  # the arena chooses how often that one starts
            return 0
        free = min(seconds, self._free_start_seconds)
        self._free_start_seconds -= free
        if self.bank:
            self.bank.watch(self._host)  # afresh, as the start took processor time too
        return seconds - free

    def _error(self, failure: Failure) -> Exception:
        text = failure.text[-MAX_ERROR_CHARACTERS:]
        if not failure.stops_run:
            return ReportedError(text)
        return ReportedError(f"RunError: {text}\n") if self._limits.in_league else RunError(text)

    async def close(self) -> None:
        """Let the bot close, and end its process. A later question starts another."""
        busy = await withdraw(self)
        if self._process:
            self._process.stop(0 if busy else CLOSE_SECONDS)
        self.outbox = Outbox(lambda: wait_for_turn(self))
        self.refusal, self._unanswered_seconds = None, 0
        self._process = self._host = None
