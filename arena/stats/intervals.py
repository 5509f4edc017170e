"""95% intervals for a rate per hand, from results that are independent of each other."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.stats.standing import Interval

Array = NDArray[np.float64]
SUMS = 6
_Z = NormalDist().inv_cdf(0.975)
_SMALL_SAMPLE_T = (12.706205, 4.302653, 3.182446, 2.776445)


class Spread(NamedTuple):
    """How far a total of independent results may be off by chance."""

    error: float  # its standard error
    freedom: float  # the degrees of freedom of `error`
    units: float  # how many results of equal size it is worth
    outlier: float = 0.0  # the size of the deviations that make up most of `error`

    def margin(self, rare: float = 0.0) -> float:
        """Half of a 95% interval, with room for results of size `rare` that were seldom seen.

        Student's t is too narrow for those. After k of them, the true count may be as high as
        about k + 3 + 1.1 sqrt(k), which is the Poisson distribution's upper bound.
        """
        return max(student_t(max(int(self.freedom), 1)) * self.error, 3 * rare + 1.1 * self.error)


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


def critical_t(chance: float, freedom: float) -> float:
    """The value that Student's t exceeds with this small chance, by Wallace's approximation."""
    z = NormalDist().inv_cdf(1 - chance)
    return math.sqrt(freedom * math.expm1(z * z / (freedom - 0.5)))


def terms(hands: Array, profit: Array) -> Array:
    """What each game adds to an agent's running sums; the last axis has SUMS entries."""
    return np.stack([hands > 0, hands, profit, hands * hands, hands * profit, profit * profit], -1)


def spread_of_games(sums: Array) -> Spread | None:
    """From running sums of `terms`. Games may give an agent unequal numbers of hands."""
    games, hands, profit, hands_squared, cross, profit_squared = sums.tolist()
    if games < 2:
        return None
    ratio = profit / hands
    residual = max(profit_squared - 2 * ratio * cross + ratio * ratio * hands_squared, 0)
    return Spread(math.sqrt(residual * games / (games - 1)), games - 1, games)


def spread_of_cells(hands: Array, profit: Array, stratified: bool) -> Spread | None:
    """From a grid of independent results of unequal size, `[row, column]`.

    If `stratified`, each column has a true rate of its own, and only differences within a column
    are chance. Without two full rows to tell the two apart, all differences count as chance.
    """
    if np.count_nonzero(hands) < 2:
        return None
    units = _worth(hands.reshape(-1, 1))[0]
    played = hands.any(axis=0)
    hands, profit = hands[:, played], profit[:, played]
    if not stratified or _worth(hands).min() < 1.9:
        hands, profit = hands.reshape(-1, 1), profit.reshape(-1, 1)
    shares = hands / hands.sum(axis=0)
    # A large cell pulls its column's mean towards itself, which the divisor undoes (HC2).
    squares = (profit - shares * profit.sum(axis=0)) ** 2 / (1 - shares)
    variances, freedoms = squares.sum(axis=0), _worth(hands) - 1
    if not (variance := variances.sum()):
        return Spread(0.0, freedoms.sum(), units)
    freedom = variance**2 / (variances**2 / freedoms).sum()  # Welch and Satterthwaite
    outlier = math.sqrt((squares**2).sum() / variance)
    return Spread(math.sqrt(variance), round(freedom), units, outlier)


def _worth(hands: Array) -> Array:
    """For each column, how many cells of equal size would give a mean as precise (Kish)."""
    worth: Array = hands.sum(axis=0) ** 2 / (hands**2).sum(axis=0)
    return worth


def interval_of(sums: Array, margin: float | None, scale: float) -> Interval | None:
    """The interval of profit per hand, given the margin of the total profit in `sums`."""
    if margin is None:
        return None
    rate, half = rate_of(sums, scale), float(margin / sums[1] / scale)
    return rate - half, rate + half


def rate_of(sums: Array, scale: float) -> float:
    return float(sums[2] / (sums[1] * scale))
