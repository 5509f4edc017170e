"""The base class of agents that are one function from observations to probabilities."""

import inspect
from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.cards.ranges import COMBOS
from arena.cards.rng import Rng
from arena.env.encoder import DEFAULT_BETS, Encoder
from arena.env.policy_caller import PolicyCaller
from arena.errors import InputError
from arena.game.actions import Action
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.solvers.range_strategy import RangeStrategy

_HOLDINGS = np.array(COMBOS, np.uint8)
_cached_encoder = lru_cache(maxsize=64)(Encoder)


class PolicyAgent(Agent, ABC):
    """An agent that is one function from observations to probabilities: subclasses write `policy`.

    A run calls it with the decisions of many hands at once.

    Attributes:
        bets: The bet sizes that the actions stand for, as in `Tables`.
        hand_strength: Whether each observation ends with the strength of the made hand.
        observation_version: The layout of the observations. The default will stay 1.
        max_batch: The most rows that a run passes to `policy` in one call.
        range_failure: Why the last `range_strategy` has rows of NaN, if it has any.
    """

    bets: str = DEFAULT_BETS
    hand_strength: bool = False
    observation_version: int = 1
    max_batch: int = 1024
    range_failure: Exception | None = None

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if inspect.iscoroutinefunction(cls.policy):
            raise InputError(f"{cls.__name__}.policy must be a plain `def`, without `async`")
        if isinstance(cls.bets, str):  # a mistake is named when the file loads, not in play
            _cached_encoder(cls.bets)
        if cls.act is not PolicyAgent.act and cls.range_strategy is PolicyAgent.range_strategy:
            cls.range_strategy = None  # type: ignore[assignment]  # `policy` is not all its play

    @abstractmethod
    def policy(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> ArrayLike:
        """A row of probabilities for each observation. No row may depend on the others.

        Weight on masked actions is dropped, and the rest is scaled to add up to 1.
        """

    async def act(self, hand_id: int, state: GameState) -> Action:
        return PolicyCaller(self, encoder_of(self)).action(state)

    def range_strategy(self, state: GameState) -> RangeStrategy:
        """The play of every holding, from one call of `policy`."""
        encoder = encoder_of(self)
        chances = np.zeros((len(COMBOS), len(encoder.actions)))
        possible = ~np.isin(_HOLDINGS, state.board).any(axis=1)
        caller = PolicyCaller(self, encoder)
        chances[possible], failure = caller.probabilities(state, _HOLDINGS[possible])
        object.__setattr__(self, "range_failure", failure)  # also for a frozen dataclass
        legal = np.flatnonzero(encoder.mask(state)).tolist()
        return [encoder.action(state, index) for index in legal], chances[:, legal]


def encoder_of(agent: PolicyAgent) -> Encoder:
    """The agent's inputs and actions. It is no attribute, as networks often have an `encoder`."""
    build = _cached_encoder if isinstance(agent.bets, str) else Encoder  # which names the mistake
    return build(agent.bets, agent.hand_strength, agent.observation_version)


def plays_in_batches(agent: Agent) -> TypeGuard[PolicyAgent]:
    """Whether `policy` and the seat's random stream are all that the agent's play depends on."""
    return (
        isinstance(agent, PolicyAgent)
        and getattr(agent.act, "__func__", None) is PolicyAgent.act
        and getattr(agent.historian, "__func__", None) is Agent.historian
        and type(agent.rng) is Rng
        and not agent.stateful
    )
