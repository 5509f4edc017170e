"""What a moment of a heads-up hand is worth to one player, roughly, for AIVAT.

A value is what checking the hand down would give, plus a linear function of the player's equity.
Any values leave the estimate unbiased; better ones only remove more noise. The weights are fixed.
`benchmarks/aivat.py fit` chooses them to minimise the noise that is left.
"""

from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
WEIGHTS_FILE = Path(__file__).parents[1] / "data" / "aivat_weights.npy"

_EQUITIES = np.array([0, 0.2, 0.4, 0.55, 0.7, 0.8, 0.9, 0.96, 1])
_STRENGTHS = np.array([0.2, 0.45, 0.65, 0.85, 1])
_DEEPEST = 200  # big blinds behind; more are seldom bet


class Moment(IntEnum):
    DEALT_FIRST = 0  # the hole cards have come, and the player acts first
    DEALT_SECOND = 1
    FACING_BET = 2
    STREET_OPEN = 3
    STREET_OVER = 4


class Nodes(NamedTuple):
    """Possible moments, one per entry of each array. Amounts are in big blinds."""

    street: Floats
    moment: Floats
    paid: Floats  # by the player
    level: Floats  # what the player has in once any bet is called
    behind: Floats  # what can still be bet after that
    equity: Floats  # against the opponent's range
    strength: Floats  # against any two cards, which is how most bots judge a hand


def _between_knots(points: Floats, knots: Floats) -> Floats:
    """Rows that interpolate linearly between values at the knots."""
    place = np.interp(points, knots, np.arange(len(knots)))
    rows: Floats = np.maximum(1 - np.abs(place[:, None] - np.arange(len(knots))), 0)
    return rows


def weighted_sum(nodes: Nodes, factors: Floats) -> tuple[float, Floats]:
    """The sum of each node's value times its factor: a constant, and a factor for each weight."""
    edge, facing = 2 * nodes.equity - 1, nodes.moment == Moment.FACING_BET
    checked_down = edge * nodes.level
    calling = (checked_down + nodes.paid) * facing  # what a call gains over a fold
    pot, behind = 2 * nodes.level, np.minimum(nodes.behind, _DEEPEST)
    small = pot * behind / (pot + behind)  # about one more bet, and about a raised one
    large = np.sqrt(small * behind)
    by_strength = _between_knots(nodes.strength, _STRENGTHS)
    shapes = np.hstack([_between_knots(nodes.equity, _EQUITIES), edge[:, None] * by_strength])
    features = np.hstack(
        [
            small[:, None] * shapes,
            large[:, None] * shapes,
            np.maximum(calling, 0)[:, None] * by_strength,
            np.minimum(calling, 0)[:, None] * by_strength,
        ]
    )
    cells = np.arange(4 * len(Moment))[:, None] == nodes.street * len(Moment) + nodes.moment
    constant = factors @ (checked_down - np.minimum(calling, 0))
    return float(constant), ((cells * factors) @ features).ravel()


@cache
def weights() -> Floats:
    loaded: Floats = np.load(WEIGHTS_FILE).astype(np.float64)
    return loaded
