"""An agent that always checks or calls."""

from typing import Literal

from arena.agents.config import AgentConfig
from arena.game.actions import Action, Call
from arena.game.state import GameState
from arena.simulation.agent import Agent


class CallingAgent(Agent):
    """Always checks or calls."""

    async def act(self, hand_id: int, state: GameState) -> Action:
        return Call()


class CallingConfig(AgentConfig):
    type: Literal["calling"] = "calling"

    def make(self) -> Agent:
        return CallingAgent()
