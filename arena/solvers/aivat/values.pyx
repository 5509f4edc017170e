"""What a moment of a heads-up hand is worth to one player, roughly, for AIVAT.

A value is what checking the hand down would give, plus a linear function of the player's equity.
Any values leave the estimate unbiased; better ones only remove more noise. Each generation of @pro
has its own weights, which `benchmarks/aivat.py fit` chooses to minimise the noise that is left.
"""

from libc.math cimport sqrt
from libc.string cimport memset

from functools import cache

import numpy as np

from arena.solvers import generation

cdef double[EQUITY_KNOTS] EQUITIES = [0, 0.2, 0.4, 0.55, 0.7, 0.8, 0.9, 0.96, 1]
cdef double[STRENGTH_KNOTS] STRENGTHS = [0.2, 0.45, 0.65, 0.85, 1]
cdef double DEEPEST = 200  # big blinds behind; more are seldom bet


def weights_file(number):
    return generation.data_folder(number) / "aivat_weights.npy"


@cache
def _weights_of(number):
    return np.load(weights_file(number)).astype(np.float64)


cdef inline void share_between_knots(
    double point, const double* knots, int count, double* shares
) noexcept nogil:
    """Set the two of `shares` that interpolate linearly between values at the knots."""
    cdef int knot, below = 0
    for knot in range(1, count - 1):
        below += point > knots[knot]
    shares[below + 1] = max((point - knots[below]) / (knots[below + 1] - knots[below]), 0.0)
    shares[below] = 1 - shares[below + 1]


cdef Holding holding_of(double equity, double strength) noexcept nogil:
    """From the equity against the opponent's range, and that against any two cards."""
    cdef Holding holding
    cdef int knot
    memset(&holding, 0, sizeof(holding))
    holding.edge = 2 * equity - 1
    share_between_knots(equity, EQUITIES, EQUITY_KNOTS, holding.shapes)
    share_between_knots(strength, STRENGTHS, STRENGTH_KNOTS, holding.by_strength)
    for knot in range(STRENGTH_KNOTS):
        holding.shapes[EQUITY_KNOTS + knot] = holding.edge * holding.by_strength[knot]
    return holding


cdef void add_holding(Holding* total, double share, const Holding* holding) noexcept nogil:
    """Unless a bet is faced, the value of a sum of holdings is the sum of their values."""
    cdef int index
    total.edge += share * holding.edge
    for index in range(SHAPES):
        total.shapes[index] += share * holding.shapes[index]


cdef void add_value(
    Terms* terms, double factor, const Betting* betting, const Holding* holding
) noexcept nogil:
    cdef double* factors = &terms.factors[(betting.street * MOMENTS + betting.moment) * FEATURES]
    cdef double pot = 2 * betting.level, behind = min(betting.behind, DEEPEST)
    cdef double small = pot * behind / (pot + behind)  # about one more bet
    cdef double large = sqrt(small * behind)  # about a raised one
    cdef double checked_down = holding.edge * betting.level, calling
    cdef int index
    terms.constant += factor * checked_down
    for index in range(SHAPES):
        factors[index] += factor * small * holding.shapes[index]
        factors[SHAPES + index] += factor * large * holding.shapes[index]
    if betting.moment != FACING_BET:
        return
    calling = checked_down + betting.paid  # what a call gains over a fold
    factors += 2 * SHAPES
    if calling < 0:  # the player would fold, and this case has weights of its own
        terms.constant -= factor * calling
        factors += STRENGTH_KNOTS
    for index in range(STRENGTH_KNOTS):
        factors[index] += factor * calling * holding.by_strength[index]


cdef double total_of(const Terms* terms) except? -1:
    cdef const double[::1] by_index = _weights_of(generation.in_use.get())
    cdef const double* weights = &by_index[0]
    cdef double total = terms.constant
    cdef int index
    for index in range(WEIGHT_COUNT):
        total += terms.factors[index] * weights[index]
    return total
