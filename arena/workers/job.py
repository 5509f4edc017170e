"""A job: all that a worker must know to play any chunk of a run."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from arena._util.outputs import keep_inputs
from arena.agents.config import AgentConfig
from arena.agents.opened_files import OpenedFiles
from arena.errors import RunError
from arena.simulation.agent import Agent

if TYPE_CHECKING:
    from arena.workers.table_runner import Seating, Table, TableRunner

Result = TypeVar("Result")
DEFAULT_CONCURRENCY = 32


@dataclass(frozen=True, kw_only=True)
class PlayOptions:
    """How agents are treated at the table."""

    hide_cards: bool = True  # except from an agent that declares `sees_all_cards`
    strict: bool = False
    check: bool = False
    act_timeout: float | None = 30
    concurrency: int | None = None
    default_tables: int = DEFAULT_CONCURRENCY

    @property
    def tables(self) -> int:
        return self.concurrency or self.default_tables


class Job(Generic[Result]):
    """Travels to each worker once. `play` must be a pure function of the job and the chunk."""

    untimed: tuple[int, ...] = ()  # agents that may wait for longer than the time-out
    attempts = 3  # at a chunk in which an isolated bot's process is lost
    chunk_cpu_seconds = 0.2

    def __init__(
        self, configs: Sequence[AgentConfig], play_options: PlayOptions | None = None
    ) -> None:
        self.configs = list(configs)
        self.names = [str(config.name) for config in configs]
        self.play_options = play_options or PlayOptions()
        if wanted := [config.isolation.tables for config in configs if config.isolation]:
            self.play_options = replace(self.play_options, default_tables=min(wanted))

    async def play(self, chunk: Any, runner: "TableRunner") -> Result:
        raise NotImplementedError

    def on_seated(self, table: "Table", seating: "Seating", agents: Sequence[Agent]) -> None:
        """Called before these instances play their first hand in this seating."""


class Fault(NamedTuple):
    """A decision that an agent failed to make."""

    hand_id: int
    agent: str
    traceback: str

    @property
    def cause(self) -> str:
        return self.traceback.rstrip().rpartition("\n")[2]


class ReportedError(Exception):
    """An error in an isolated bot. Its argument is the traceback that the bot's process sent."""

    def __str__(self) -> str:
        return str(self.args[0]).rstrip().rpartition("\n")[2]


class BotLostError(RunError):
    """An isolated bot's process died, or had to be killed."""

    def __init__(self, agent: str, cause: str) -> None:
        super().__init__(agent, cause)
        self.agent, self.cause = agent, cause

    def __str__(self) -> str:
        return f"{self.agent} {self.cause}"


class StrictError(RunError):
    """The first fault of a strict run."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault

    def __str__(self) -> str:
        return f"{self.fault.agent} failed in a strict run: {self.fault.cause}"


@dataclass(repr=False)  # asyncio.Runner takes the repr of every result, which would be slow
class ChunkResult(Generic[Result]):
    """What comes back for a chunk."""

    chunk: Any
    result: Result
    faults: list[Fault]  # each agent's first
    cpu_seconds: float
    seconds: float
    overlapped: bool  # whether any agent suspended
    unseeded: bool = False  # whether anything drew from the global `random`
    batched: bool = False  # whether every agent is a PolicyAgent that plays in batches
    opened: dict[int, OpenedFiles] = field(default_factory=dict)  # by agent, for the first time

    def note_opened(self, configs: Sequence[AgentConfig]) -> None:
        for number, opened in self.opened.items():
            configs[number].opened.update(opened)
            keep_inputs(opened.read)
