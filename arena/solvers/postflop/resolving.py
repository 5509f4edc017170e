"""Play by a blueprint, but solve the turn and the river again once two players are left.

Everything here is a pure function of the public state and the seat, so the caches change no result.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from arena.game.actions import Action
from arena.game.records import Kind, Move, Round
from arena.game.replay import decisions
from arena.game.state import GameState
from arena.solvers.postflop.runouts import Weights, free_of
from arena.solvers.postflop.subgames import Exit, Subgame
from arena.solvers.range_strategy import RangeStrategy

# The share of each action that is put down to any hand at all. The opponent need not follow the
# blueprint, and the agent needs an answer for a hand that it would never have played this way.
_OPPONENT_DOUBT, _OWN_DOUBT = 0.1, 0.002
_RAREST_ACTION = 0.02  # the blueprint's rarer actions say little about the hand
_LEAST_WEIGHT = 1e-6
_TRUST = 0.5  # in the blueprint's range for a bet that was not in the tree


class Resolver(NamedTuple):
    blueprint: Callable[[GameState], RangeStrategy]
    turn_iterations: int
    river_iterations: int

    def iterations(self, state: GameState) -> int:
        """How long a solve in this state is: 0 where the blueprint plays."""
        if state.round < Round.TURN or len(state.in_hand) != 2:
            return 0
        return self.turn_iterations if state.round == Round.TURN else self.river_iterations

    def range_strategy(self, state: GameState) -> RangeStrategy:
        if state.to_act is None or not self.iterations(state):
            return self.blueprint(state)
        one, other = state.in_hand
        subgame, node = _locate(self, state.seen_by(one).seen_by(other), state.to_act)
        return subgame.strategy(node)


@lru_cache(maxsize=128)
def _locate(resolver: Resolver, state: GameState, hero: int) -> tuple[Subgame, int]:
    """The solve that covers a decision, and its node there."""
    history = decisions(state)
    (opponent,) = set(state.in_hand) - {hero}
    exit, read_up_to = None, state
    before, move = history[-1] if history else (state, None)
    if move is not None and move.round == state.round and resolver.iterations(before):
        subgame, node = _locate(resolver, before, hero)
        if (child := subgame.child(node, before, state)) is not None:
            return subgame, child
        if move.seat == opponent:
            read_up_to = before  # the solve decides which hands make the bet
            committed = _TRUST * likelihood(resolver.blueprint(before), before, move)
            exit = Exit(subgame.alternatives(node), committed)
    own = range_after_actions(resolver, state, hero, is_hero=True)
    other = range_after_actions(resolver, read_up_to, opponent, is_hero=False)
    subgame = Subgame(state, hero, own, other, resolver.iterations(state), exit)
    return subgame, subgame.first_node


def range_after_actions(resolver: Resolver, state: GameState, seat: int, is_hero: bool) -> Weights:
    """The weight of each combo that a seat may hold, given its actions so far. The largest is 1."""
    possible = free_of(state.board)
    weights = possible.astype(np.float64)
    for before, move in decisions(state):
        if move.seat == seat:
            chances = _likelihood_of(resolver, before, move, is_hero)
            overall = max((weights * chances).sum() / weights.sum(), _RAREST_ACTION)
            weights *= chances + overall * (_OWN_DOUBT if is_hero else _OPPONENT_DOUBT)
    scaled: Weights = np.maximum(weights / weights.max(), _LEAST_WEIGHT) * possible
    return scaled


@lru_cache(maxsize=256)
def _likelihood_of(resolver: Resolver, before: GameState, move: Move, is_hero: bool) -> Weights:
    play = resolver.range_strategy(before) if is_hero else resolver.blueprint(before)
    return likelihood(play, before, move)


def likelihood(play: RangeStrategy, before: GameState, move: Move) -> Weights:
    """Each combo's chance of this move. A bet between two sizes counts as a share of each."""
    actions, chances = play
    played = [_as_played(before, action) for action in actions]
    raises = sorted((each.total, at) for at, each in enumerate(played) if each.kind.is_raise)
    if not move.kind.is_raise:
        shares = np.array([each.kind is move.kind for each in played], np.float64)
    elif raises:
        sizes = [math.log(total) for total, _ in raises]
        shares = np.zeros(len(actions))
        for (_, at), peak in zip(raises, np.eye(len(raises)), strict=True):
            shares[at] = np.interp(math.log(move.total), sizes, peak)
    else:
        shares = np.array([each.kind is not Kind.FOLD for each in played], np.float64)
    weighted: Weights = np.einsum("ca,a->c", chances, shares)
    return weighted


def _as_played(state: GameState, action: Action) -> Move:
    return state.apply(action).actions[-1]
