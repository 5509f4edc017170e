"""An agent that plays a trained blueprint."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Literal

from arena.agents.config import AgentConfig, ConfigPath
from arena.game.actions import Action
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.solvers.blueprint import Blueprint
from arena.solvers.range_strategy import RangeStrategy


class BlueprintAgent(Agent):
    """Looks each decision up in a blueprint, or the file of one, and draws from its mix."""

    def __init__(self, blueprint: Blueprint | str | os.PathLike[str], name: str | None = None):
        super().__init__(name)
        self.blueprint = blueprint if isinstance(blueprint, Blueprint) else _load(Path(blueprint))

    async def act(self, hand_id: int, state: GameState) -> Action:
        return self.rng.choices(*self.blueprint.strategy(state))[0]

    def range_strategy(self, state: GameState) -> RangeStrategy:
        """The actions of the seat to act, and a row of their chances for each of `COMBOS`."""
        return self.blueprint.range_strategy(state)


class BlueprintConfig(AgentConfig):
    type: Literal["blueprint"] = "blueprint"
    file: ConfigPath

    def make(self) -> Agent:
        return BlueprintAgent(self.file)


def _load(path: Path) -> Blueprint:
    """All instances in a process share one copy, until the file is replaced."""
    try:
        status = path.stat()
    except OSError:
        return Blueprint.load(path)  # which says what is wrong
    return _load_version(path.absolute(), status.st_ino, status.st_mtime_ns)


@lru_cache(maxsize=16)
def _load_version(path: Path, inode: int, modified: int) -> Blueprint:
    return Blueprint.load(path)
