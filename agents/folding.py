"""An agent that checks when it is free and folds otherwise."""

from typing import Literal

from arena.agents.config import AgentConfig
from arena.game.actions import Action, Call, Fold
from arena.game.state import GameState
from arena.simulation.agent import Agent


class FoldingAgent(Agent):
    """Checks when that is free, and folds otherwise."""

    async def act(self, hand_id: int, state: GameState) -> Action:
        return Fold() if state.to_call else Call()


class FoldingConfig(AgentConfig):
    type: Literal["folding"] = "folding"

    def make(self) -> Agent:
        return FoldingAgent()
