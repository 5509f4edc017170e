"""What a tournament's prizes change when a call puts a player's whole stack at risk.

A blueprint calls where that wins chips. By ICM a lost stack costs more than a won one gains, so
the call needs more equity. Hands that lack it against the bettor's range are folded.
"""

import numpy as np
from numpy.typing import NDArray

from arena.cards.ranges import COMBO_CLASSES, COMBOS
from arena.game.state import GameState
from arena.solvers.blueprint.shipped import ProBlueprints

_LEAST_PREMIUM = 0.01  # of equity; a smaller one is within the error of the bettor's range


def is_all_in_for_prizes(state: GameState) -> bool:
    """Whether the seat to act faces an all-in, or a bet for all its chips, with prizes at stake."""
    seat, tournament = state.to_act, state.tournament
    if seat is None or tournament is None or not state.to_call:
        return False
    if len(state.dealt_in) == 2 or len(tournament.payouts) == 1:  # prizes follow the chips
        return False
    return state.to_call >= state.stacks[seat] or not state.stacks[_bettor(state)]


def hands_to_fold(state: GameState, blueprints: ProBlueprints) -> NDArray[np.bool_]:
    """For each of `COMBOS`, whether the prizes make it too weak to go on."""
    needed, needed_for_chips = equities_needed(state)
    if needed < needed_for_chips + _LEAST_PREMIUM:
        return np.zeros(len(COMBOS), np.bool_)
    return _equities_against_bettor(state, blueprints) < needed


def equities_needed(state: GameState) -> tuple[float, float]:
    """The equity at which a call breaks even in prizes, and in chips, if all others fold."""
    from arena.stats.icm import icm

    seat, bettor, owed = state.to_act, _bettor(state), state.to_call
    assert seat is not None and state.tournament is not None
    matched = state.bets[seat] + owed
    prize_pot = state.pot + owed - sum(max(bet - matched, 0) for bet in state.bets)
    payouts = state.tournament.payouts[: len(state.dealt_in)]

    def worth(gain: float) -> float:
        stacks = list(state.stacks)
        stacks[seat] += gain
        stacks[bettor] += state.pot - gain
        return icm([stacks[each] for each in state.dealt_in], payouts)[state.dealt_in.index(seat)]

    after_fold, after_loss, after_win = worth(0), worth(-owed), worth(prize_pot - owed)
    for_chips = owed / prize_pot
    if after_win <= after_loss:  # all the places that are left pay the same
        return for_chips, for_chips
    return (after_fold - after_loss) / (after_win - after_loss), for_chips


def _bettor(state: GameState) -> int:
    bets = state.bets
    return max((seat for seat in state.in_hand if seat != state.to_act), key=bets.__getitem__)


def _equities_against_bettor(state: GameState, blueprints: ProBlueprints) -> NDArray[np.float64]:
    """The bettor is taken to play as the blueprint does."""
    # Imported here, so that cash games do not wait for the solvers.
    from arena.solvers.postflop.game import equities
    from arena.solvers.postflop.resolving import Resolver, range_after_actions
    from arena.solvers.postflop.runouts import free_of
    from arena.solvers.pushfold.table import matchup_counts, matchup_edges

    blueprint_only = Resolver(blueprints.range_strategy, turn_iterations=0, river_iterations=0)
    weights = range_after_actions(blueprint_only, state, _bettor(state), is_hero=False)
    if state.board:
        return equities(state.board, [free_of(state.board).astype(np.float64), weights], 0)
    classes = np.array(COMBO_CLASSES)
    deals = matchup_counts() * (np.bincount(classes, weights) / np.bincount(classes))
    edges = (deals * matchup_edges()).sum(axis=1) / deals.sum(axis=1)
    by_combo: NDArray[np.float64] = (1 + edges[classes]) / 2
    return by_combo
