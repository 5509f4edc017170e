"""An agent that goes all-in or folds, by the heads-up equilibrium or by a trained network."""

from functools import lru_cache
from os import PathLike
from typing import Literal

import numpy as np

from arena.agents.config import AgentConfig, ConfigPath
from arena.cards.card import Card
from arena.cards.ranges import COMBO_CLASSES, COMBOS, class_of
from arena.cards.unknown import equity_vs_unknown
from arena.game.actions import Action, AllIn, Call, Fold
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.solvers.pushfold import PushFold, PushFoldNetwork, solve_pushfold
from arena.solvers.pushfold.game import MAX_STACK
from arena.solvers.pushfold.table import Floats

POSTFLOP_LEAD = 0.5  # how far from an even share towards a sure win a hand must be to go all-in

_equilibrium = lru_cache(maxsize=1024)(solve_pushfold)
_learnt = lru_cache(maxsize=1024)(PushFoldNetwork.strategy)


class PushFoldAgent(Agent):
    """Plays the exact equilibrium, or with `weights` a file from `arena train pushfold`."""

    def __init__(self, weights: str | PathLike[str] | None = None, name: str | None = None) -> None:
        super().__init__(name)
        self._network = None if weights is None else PushFoldNetwork.load(weights)

    async def act(self, hand_id: int, state: GameState) -> Action:
        if state.board:
            chance = float(_is_strong(state, state.hole_cards))
        else:
            chance = self._chart(state)[class_of(*state.hole_cards)]
        return _choices(state)[bool(self.rng.random() < chance)]

    def range_strategy(self, state: GameState) -> tuple[list[Action], Floats]:
        """The actions of the seat to act, and a row of their chances for each of `COMBOS`."""
        if state.board:
            board = set(state.board)
            chances = np.array(
                [board.isdisjoint(combo) and _is_strong(state, combo) for combo in COMBOS], float
            )
        else:
            chances = self._chart(state)[list(COMBO_CLASSES)]
        passing, playing = _choices(state)
        if passing == playing:
            return [passing], np.ones((len(COMBOS), 1))
        return [passing, playing], np.column_stack([1 - chances, chances])

    def _chart(self, state: GameState) -> Floats:
        game = _nearest_game(state)
        strategy = _learnt(self._network, game.stack) if self._network else _equilibrium(game)
        return strategy.call if state.raises else strategy.push


def _choices(state: GameState) -> tuple[Action, Action]:
    """What to do with a hand that passes, and with one that plays."""
    return Fold() if state.to_call else Call(), AllIn() if state.can_raise else Call()


def _is_strong(state: GameState, hand: tuple[Card, ...]) -> bool:
    opponents = len(state.in_hand) - 1
    share = equity_vs_unknown(hand, state.board, opponents)
    return (share * (opponents + 1) - 1) / opponents >= POSTFLOP_LEAD


def _nearest_game(state: GameState) -> PushFold:
    """The heads-up game against the deepest opponent, rounded so that few need solving."""
    stacks, own = state.starting_stacks, state.to_act or 0
    deepest = max(stacks[seat] for seat in state.in_hand if seat != own)
    stack = min(min(stacks[own], deepest) / state.big_blind, MAX_STACK)
    return PushFold(
        stack=max(round(stack, 1), 0.1) if stack < 20 else float(f"{stack:.2g}"),
        ante=round(state.ante / state.big_blind, 3),
        small_blind=round(state.small_blind / state.big_blind, 3),
    )


class PushFoldConfig(AgentConfig):
    type: Literal["push_fold"] = "push_fold"
    weights: ConfigPath | None = None

    def make(self) -> Agent:
        return PushFoldAgent(self.weights)
