"""A job: all that a worker must know to play any chunk of a run."""

from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from arena._util.outputs import keep_inputs
from arena.agents.config import AgentConfig
from arena.agents.opened_files import OpenedFiles
from arena.errors import RunError
from arena.game.deal import Deal
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.simulation.historian import Historian
from arena.simulation.notes import Notes
from arena.solvers import generation

Seating: TypeAlias = tuple[int, ...]
"""Each seat's agent, as an index into the job's configs."""

Hand: TypeAlias = tuple[GameState, Seating, int, int]
"""A hand's first state, seating, id and seed."""

Record: TypeAlias = Callable[[GameState, Seating, int, int], object]
"""Takes a Hand's four parts, with the final state in place of the first."""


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


class Runner(Protocol):
    """What a worker offers to the job that it plays."""

    notes: Notes | None
    """While a `record` is being called, the agents' notes in that hand."""

    async def play(
        self,
        sessions: Iterable[Iterable[Hand]],
        record: Record,
        historians: Sequence[Historian] = (),
        *,
        defer: bool = False,
    ) -> None:
        """Play each session's hands in order, with stateful agents fresh for each session.

        With `defer`, hands among PolicyAgents alone are set aside, and played and recorded later.
        """

    async def at_tables(
        self,
        sessions: Iterable[Iterable[Hand]],
        play: Callable[["JobTable", Iterable[Hand]], Awaitable[None]],
    ) -> None:
        """As `play`, for a job that plays each session by itself, at the table that it is given."""

    def new_agent(self, number: int) -> Agent:
        """A fresh instance of an agent, with what that agent opened."""

    async def replace_agent(self, number: int, config: AgentConfig) -> None:
        """Close an agent, and open another that plays under its number from now on."""

    def first_fault(self, number: int) -> "Fault | None":
        """The agent's first fault in this chunk so far."""

    def new_table(self) -> "JobTable":
        """A table at which to ask agents about spots."""

    def forget_faults(self) -> None:
        """Leave the faults so far out of the chunk's result."""


class JobTable(Protocol):
    """One of a runner's tables, as a job sees it."""

    @property
    def runner(self) -> Runner: ...

    def agents_for(self, seating: Seating) -> list[Agent]:
        """An instance for each seat: this table's own, or a new one of a stateful agent."""

    async def play_with(self, stand_ins: tuple[Agent, ...], hand: Hand) -> GameState:
        """Play one hand with these in the seats. The job must set `seats_stand_ins`."""

    async def play_unrecorded(self, hand: Hand, deal: Deal) -> GameState:
        """Play a hand that is not one of the run's, so a failure to act in it is not noted."""

    def call_timed(self, agent: int, call: Coroutine[Any, Any, Any]) -> Coroutine[Any, Any, Any]:
        """Await an agent's code outside its turn, as one decision of that agent."""


class Job(Generic[Result]):
    """Travels to each worker once. `play` must be a pure function of the job and the chunk."""

    untimed: tuple[int, ...] = ()  # agents that may wait for longer than the time-out
    attempts = 3  # at a chunk in which an isolated bot's process is lost
    chunk_cpu_seconds = 0.2
    seats_stand_ins = False  # whether its agents play through others, which see each action first

    def __init__(
        self, configs: Sequence[AgentConfig], play_options: PlayOptions | None = None
    ) -> None:
        self.configs = list(configs)
        self.names = [str(config.name) for config in configs]
        self.pro_generation = generation.in_use.get()
        self.play_options = play_options or PlayOptions()
        if wanted := [config.isolation.tables for config in configs if config.isolation]:
            self.play_options = replace(self.play_options, default_tables=min(wanted))
        if any(config.process_per_instance for config in configs):
            self.play_options = replace(self.play_options, default_tables=1)

    @property
    def wraps_policy_agents(self) -> bool:
        """Whether `on_seated` may need to see their decisions, which rules out batches."""
        return type(self).on_seated is not Job.on_seated

    async def play(self, chunk: Any, runner: Runner) -> Result:
        raise NotImplementedError

    def on_seated(self, table: JobTable, seating: Seating, agents: Sequence[Agent]) -> None:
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


class AgentStoppedError(RunError):
    """An agent ended the process that it played in, or held it until that had to be killed."""

    def __init__(self, agent: str, cause: str) -> None:
        super().__init__(agent, cause)
        self.agent, self.cause = agent, cause

    def __str__(self) -> str:
        return f"{self.agent} {self.cause}"


class BotLostError(AgentStoppedError):
    """An isolated bot's process died, or had to be killed."""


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
