"""An agent that plays a fixed list of actions, for tests and for replaying known hands."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from arena.agents.config import AgentConfig
from arena.errors import InputError, did_you_mean
from arena.game.actions import Action, AllIn, Bet, Call, Fold
from arena.game.state import GameState
from arena.simulation.agent import Agent

Written: TypeAlias = Literal["fold", "call", "all_in"] | float
_NAMED = {"fold": Fold(), "call": Call(), "all_in": AllIn()}


def _read(action: Action | Written) -> Action:
    if not isinstance(action, str):
        return action if isinstance(action, Action) else Bet(action)
    if action not in _NAMED:
        raise InputError(f'unknown action "{action}": {did_you_mean(action, _NAMED)}')
    return _NAMED[action]


class ReplayAgent(Agent):
    """Plays its seat's `actions` in order in every hand, then checks or folds."""

    def __init__(self, actions: Iterable[Action | Written], name: str | None = None) -> None:
        super().__init__(name)
        self.actions = [_read(action) for action in actions]

    async def act(self, hand_id: int, state: GameState) -> Action:
        played = sum(move.seat == state.to_act for move in state.actions)
        if played < len(self.actions):
            return self.actions[played]
        return Fold() if state.to_call else Call()


class ReplayConfig(AgentConfig):
    type: Literal["replay"] = "replay"
    actions: tuple[Written, ...]

    def make(self) -> Agent:
        return ReplayAgent(self.actions)
