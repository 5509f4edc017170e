"""A 95% interval for a rate per hand, from one observation a game."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from arena.stats.ledger import Interval

SUMS = 6
_Z = NormalDist().inv_cdf(0.975)
_SMALL_SAMPLE_T = (12.706205, 4.302653, 3.182446, 2.776445)


def terms(hands: NDArray[np.float64], profit: NDArray[np.float64]) -> NDArray[np.float64]:
    """What each game adds to an agent's running sums; the last axis has SUMS entries."""
    return np.stack([hands > 0, hands, profit, hands * hands, hands * profit, profit * profit], -1)


def student_t(freedom: int) -> float:
    """The 97.5% point, by Fisher's expansion (Abramowitz and Stegun 26.7.5) past the table."""
    if freedom <= len(_SMALL_SAMPLE_T):
        return _SMALL_SAMPLE_T[freedom - 1]
    z = _Z
    corrections = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(corrections, 1))


def estimate(sums: NDArray[np.float64], scale: float) -> tuple[float, Interval | None]:
    """The ratio estimate of profit per hand: games may give an agent unequal numbers of hands."""
    games, hands, profit, hands_squared, cross, profit_squared = sums.tolist()
    ratio = profit / hands
    rate = profit / (hands * scale)
    if games < 2:
        return rate, None
    residual = max(profit_squared - 2 * ratio * cross + ratio * ratio * hands_squared, 0)
    margin = student_t(int(games) - 1) * math.sqrt(residual * games / (games - 1)) / hands / scale
    return rate, (rate - margin, rate + margin)
