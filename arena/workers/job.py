"""A job: all that a worker must know to play any chunk of a run."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from arena.agents.config import AgentConfig
from arena.errors import InputError, RunError

if TYPE_CHECKING:
    from arena.workers.table_runner import TableRunner

Result = TypeVar("Result")
DEFAULT_CONCURRENCY = 32


@dataclass(frozen=True, kw_only=True)
class PlayOptions:
    """How agents are treated at the table."""

    hide_cards: bool = False
    strict: bool = False
    check: bool = False
    act_timeout: float | None = 30
    concurrency: int | None = None

    def __post_init__(self) -> None:
        timeout = self.act_timeout
        if not (timeout is None or (isinstance(timeout, int | float) and 0 < timeout < math.inf)):
            raise InputError(f"--act-timeout must be above 0 seconds, not {timeout!r}")
        if self.concurrency is not None and self.concurrency < 1:
            raise InputError(f"--concurrency must be at least 1, not {self.concurrency}")

    @property
    def tables(self) -> int:
        return self.concurrency or DEFAULT_CONCURRENCY


class Job(Generic[Result]):
    """Travels to each worker once. `play` must be a pure function of the job and the chunk."""

    def __init__(
        self, configs: Sequence[AgentConfig], play_options: PlayOptions | None = None
    ) -> None:
        self.configs = list(configs)
        self.names = [str(config.name) for config in configs]
        self.play_options = play_options or PlayOptions()
        for config in configs:
            if config.sees_all_cards and self.play_options.hide_cards:
                raise InputError(
                    f'{config.name} has "hand_estimator": "known", which reads every seat\'s '
                    "cards; it cannot play with --hide-cards"
                )

    async def play(self, chunk: Any, room: "TableRunner") -> Result:
        raise NotImplementedError


class Fault(NamedTuple):
    """A decision that an agent failed to make."""

    hand_id: int
    agent: str
    traceback: str


class StrictError(RunError):
    """The first fault of a strict run."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault

    def __str__(self) -> str:
        cause = self.fault.traceback.rstrip().rpartition("\n")[2]
        return f"{self.fault.agent} failed in a strict run: {cause}"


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
