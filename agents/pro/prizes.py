"""What a tournament's prizes change in a blueprint's play, which is for chips.

By ICM a lost stack costs more than a won one gains. So hands are given up in two ways:

- Wherever chips go in, the weakest of the hands that would put them in stay out. The share that is
  kept is what winning a stack gains, over what losing it costs.
- A call of an all-in, or for all chips, needs the equity at which it breaks even in prizes.
"""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from arena.cards.ranges import COMBO_CLASSES, COMBOS
from arena.game.actions import Action, Call, Fold
from arena.game.state import GameState
from arena.solvers.blueprint.cards.buckets import Buckets, load_buckets
from arena.solvers.blueprint.cards.clustering import CLUSTERS
from arena.solvers.blueprint.shipped import ProBlueprints
from arena.solvers.postflop.game import equities
from arena.solvers.postflop.resolving import Resolver, range_after_actions
from arena.solvers.postflop.runouts import free_of
from arena.solvers.pushfold.table import matchup_counts, matchup_edges
from arena.solvers.range_strategy import RangeStrategy
from arena.stats.icm import icm

Weights = NDArray[np.float64]

_MOST_KEPT = 0.97  # with more, the prizes make no difference worth the work
_LEAST_PREMIUM = 0.01  # of equity; a smaller one is within the error of the bettor's range
_CLASSES = np.array(COMBO_CLASSES)

_icm = lru_cache(maxsize=256)(icm)


def giving_up(state: GameState) -> Action:
    return Fold() if state.to_call else Call()


def hands_to_give_up(
    state: GameState, play: RangeStrategy, blueprints: ProBlueprints
) -> NDArray[np.bool_]:
    """For each of `COMBOS`, whether the prizes make it too weak for its part in `play`."""
    seat = state.to_act
    assert seat is not None
    too_weak = np.zeros(len(COMBOS), np.bool_)
    if (kept := share_kept(state)) < _MOST_KEPT:
        actions, chances = play
        goes_on = [action != giving_up(state) for action in actions]
        going_on = _range_of(seat, state, blueprints) * chances[:, goes_on].sum(axis=1)
        too_weak |= _weight_of_stronger(state, going_on) > kept * going_on.sum()
    if state.to_call and (state.to_call >= state.stacks[seat] or not state.stacks[_bettor(state)]):
        needed, needed_for_chips = equities_needed(state)
        if needed >= needed_for_chips + _LEAST_PREMIUM:
            too_weak |= _equities(state, _range_of(_bettor(state), state, blueprints)) < needed
    return too_weak


def share_kept(state: GameState) -> float:
    """What winning an all-in against the deepest opponent gains, over what losing it costs."""
    stacks = state.starting_stacks
    assert state.to_act is not None
    rival = max(_opponents(state), key=stacks.__getitem__)
    at_stake = min(stacks[state.to_act], stacks[rival])
    now, lost, won = (
        _prize_after(state, stacks, rival, gain, -gain) for gain in (0, -at_stake, at_stake)
    )
    return (won - now) / (now - lost) if now > lost else 1


def equities_needed(state: GameState) -> tuple[float, float]:
    """The equity at which a call breaks even in prizes, and in chips, if all others fold."""
    owed = state.to_call
    assert state.to_act is not None
    matched = state.bets[state.to_act] + owed
    pot = state.pot + owed - sum(max(bet - matched, 0) for bet in state.bets)
    folded, lost, won = (
        _prize_after(state, state.stacks, _bettor(state), gain, state.pot - gain)
        for gain in (0, -owed, pot - owed)
    )
    if won <= lost:  # all the places that are left pay the same
        return owed / pot, owed / pot
    return (folded - lost) / (won - lost), owed / pot


def _prize_after(
    state: GameState, stacks: tuple[float, ...], rival: int, gain: float, rivals_gain: float
) -> float:
    """What the seat to act can expect, once it and a rival have gained these chips."""
    assert state.to_act is not None and state.tournament is not None
    gains, left = {state.to_act: gain, rival: rivals_gain}, state.dealt_in
    after = tuple(stacks[seat] + gains.get(seat, 0) for seat in left)
    return _icm(after, state.tournament.payouts[: len(left)])[left.index(state.to_act)]


def _opponents(state: GameState) -> list[int]:
    return [seat for seat in state.in_hand if seat != state.to_act]


def _bettor(state: GameState) -> int:
    return max(_opponents(state), key=state.bets.__getitem__)


def _range_of(seat: int, state: GameState, blueprints: ProBlueprints) -> Weights:
    """If it has played as the blueprint does."""
    blueprint_only = Resolver(blueprints.range_strategy, turn_iterations=0, river_iterations=0)
    return range_after_actions(blueprint_only, state, seat, is_hero=seat == state.to_act)


def _weight_of_stronger(state: GameState, weights: Weights) -> Weights:
    """For each combo, the weight of those that do better against a random hand."""
    ranks = _finest_buckets().of_range(state.board) if state.board else _preflop_ranks()
    by_rank = np.bincount(ranks, weights)
    stronger: Weights = (by_rank[::-1].cumsum()[::-1] - by_rank)[ranks]
    return stronger


@cache
def _finest_buckets() -> Buckets:
    return load_buckets(CLUSTERS)


@cache
def _preflop_ranks() -> NDArray[np.intp]:
    return np.unique(_preflop_equities(np.ones(len(COMBOS))), return_inverse=True)[1]


def _equities(state: GameState, against: Weights) -> Weights:
    if not state.board:
        return _preflop_equities(against)
    return equities(state.board, [free_of(state.board).astype(np.float64), against], 0)


def _preflop_equities(against: Weights) -> Weights:
    deals = matchup_counts() * (np.bincount(_CLASSES, against) / np.bincount(_CLASSES))
    edges = (deals * matchup_edges()).sum(axis=1) / deals.sum(axis=1)
    by_combo: Weights = (1 + edges[_CLASSES]) / 2
    return by_combo
