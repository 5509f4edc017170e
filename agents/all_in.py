"""An agent that shoves whenever it may raise, and calls otherwise."""

from typing import Literal

from arena.agents.config import AgentConfig
from arena.game.actions import Action, AllIn, Call
from arena.game.state import GameState
from arena.simulation.agent import Agent


class AllInAgent(Agent):
    """Goes all-in whenever it may raise, and calls otherwise."""

    async def act(self, hand_id: int, state: GameState) -> Action:
        return AllIn() if state.can_raise else Call()


class AllInConfig(AgentConfig):
    type: Literal["all_in"] = "all_in"

    def make(self) -> Agent:
        return AllInAgent()
