"""The agents that a learner plays against: loaded, opened and closed as in a run."""

import weakref
from collections.abc import Sequence
from contextlib import AsyncExitStack, closing
from typing import Any

from arena._util.blocking_loop import BlockingLoop
from arena.agents.config import AgentConfig
from arena.simulation.agent import Agent


class Opponents:
    def __init__(self, configs: Sequence[AgentConfig]) -> None:
        self.configs, self.loop = configs, BlockingLoop()
        self._shared: list[Any] = []
        opened = AsyncExitStack()
        # Also runs for an environment that nobody closes.
        self.close = weakref.finalize(self, _close, self.loop, opened)
        self.loop.run(self._open(opened))

    async def _open(self, opened: AsyncExitStack) -> None:
        for config in self.configs:
            with config.own_imports():
                agent = config.build()
                self._shared.append(await agent.open())
            opened.push_async_callback(_with_shared(agent, self._shared[-1]).close)

    def new_agents(self, count: int) -> list[Agent]:
        """Fresh instances for `count` seats: each config in turn, repeated as needed."""
        numbers = [seat % len(self.configs) for seat in range(count)]
        return [_with_shared(self.configs[at].build(), self._shared[at]) for at in numbers]


def _with_shared(agent: Agent, shared: object) -> Agent:
    if shared is not None:
        object.__setattr__(agent, "shared", shared)  # also for a frozen dataclass
    return agent


def _close(loop: BlockingLoop, opened: AsyncExitStack) -> None:
    with closing(loop):
        loop.run(opened.aclose())
