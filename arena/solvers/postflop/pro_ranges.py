"""The ranges of a spot that comes with none: those that `@pro` would hold there."""

from collections.abc import Sequence

import numpy as np

from arena.cards.card import Card
from arena.cards.ranges import combo_index
from arena.game.state import GameState
from arena.solvers.blueprint.shipped import pro_blueprints
from arena.solvers.postflop.resolving import Resolver, range_after_actions
from arena.solvers.postflop.runouts import Weights

LEAST_WEIGHT = 0.01  # of the likeliest hand's; rarer ones only slow the solve


def pro_ranges(state: GameState, hands: Sequence[Sequence[Card]]) -> list[Weights]:
    """For oop, then ip, given the actions up to `state`.

    A seat's hand in `hands` stays in its range, even if @pro would not hold it there.
    """
    blueprint_only = Resolver(
        pro_blueprints().range_strategy, turn_iterations=0, river_iterations=0
    )
    ranges = []
    for seat in sorted(state.in_hand, key=lambda seat: (seat - state.dealer - 1) % state.seats):
        weights = range_after_actions(blueprint_only, state, seat, is_hero=True)
        weights = np.where(weights < LEAST_WEIGHT, 0, weights)
        if cards := hands[seat]:
            held = combo_index(*cards)
            weights[held] = max(weights[held], LEAST_WEIGHT)
        ranges.append(weights)
    return ranges
