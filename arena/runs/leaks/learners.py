"""Who plays a search's replays in a learner's place, so that it learns only from real hands."""

import gc
from copy import deepcopy
from types import BuiltinMethodType, FunctionType
from typing import Any

from arena.agents.cfr.agent import CfrConfig
from arena.agents.config import AgentConfig
from arena.runs.leaks.playing import Player
from arena.simulation.agent import Agent
from arena.workers.job import Runner


class Learner:
    """One instance of a stateful agent.

    Each replay gets a copy of it as it was before the real hand. If it cannot be copied, one spare
    instance plays them all.
    """

    def __init__(self, runner: Runner, number: int, config: AgentConfig, agent: Agent) -> None:
        self._runner, self._number, self._agent = runner, number, agent
        # A search agent learns through its historian alone, and a copy would lose its solved spots.
        self._needs_no_copy = isinstance(config, CfrConfig) and not config.isolation
        self._can_be_copied = not config.isolation
        self._before_hand = agent
        self.spare: Agent | None = None

    def start_hand(self) -> None:
        if self._needs_no_copy or self.spare:
            return
        copy = _separate_copy(self._agent) if self._can_be_copied else None
        if copy is None:
            self.spare = self._runner.new_agent(self._number)
        else:
            self._before_hand = copy

    def for_replay(self) -> Player:
        if self._needs_no_copy:
            return Player(self._agent, listens=False)
        return Player(self.spare or deepcopy(self._before_hand, _shared_parts(self._agent)))


def _shared_parts(agent: Agent) -> dict[int, Any]:
    """As `deepcopy`'s memo, this keeps what `open` returned from being copied."""
    return {id(agent.shared): agent.shared}


def _separate_copy(agent: Agent) -> Agent | None:
    """A copy through which nothing of the agent can change, if there can be one."""
    copies = _shared_parts(agent)
    try:
        copy = deepcopy(agent, copies)
    except Exception:  # a lock, a socket, or any other object that refuses
        return None
    originals = copies.pop(id(copies))  # where deepcopy keeps all that it has copied
    # Functions are never copied, so these would still write to the original.
    for part in gc.get_referents(*originals):
        if isinstance(part, FunctionType) and part.__closure__:
            return None
        if isinstance(part, BuiltinMethodType) and id(part.__self__) in copies:
            return None
    return copy
