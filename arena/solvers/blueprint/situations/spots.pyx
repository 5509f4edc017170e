# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""The play of a blueprint of abstraction 3, in which no hand folds less to a larger bet.

A spot is all the situations that differ only in the size of the bet faced. A decision is played
as the nearest spot, which the size cannot change, and then between the two nearest prices.

Answers to rare sizes are the noisiest. So a hand folds to each size at least as often as to the
smaller ones back to the spot's usual size, and to a size below that at most as often.
"""

import numpy as np

from libc.stdint cimport int32_t, uint8_t

from arena.solvers.blueprint.situations.reading cimport (
    DUE, FEATURES, OWES, POSITION, RAISES, STREET, Situation,
)
from arena.solvers.blueprint.situations.strategy cimport (
    AS_TRAINED, FAR, NEVER_FOLD, Mix, Part, SituationStrategy, distance,
)

cdef Py_ssize_t MOST_REMEMBERED = 100_000


cdef class SpotStrategy(SituationStrategy):
    """The situations of a spot are next to each other, by rising price."""

    cdef const int32_t[::1] spot_starts  # with the end of the last spot
    cdef const int32_t[::1] usual  # for each situation, the most visited one of its spot
    cdef int first_spot[9]  # of each street and `owes`
    cdef dict nearest_spots  # by the bytes of a point

    def __cinit__(self, arrays, buckets, abstraction):
        points = np.column_stack([np.asarray(self.features)[:, : OWES + 1], self.points])
        is_new = np.append(True, (points[1:] != points[: len(points) - 1]).any(axis=1))
        starts, spot_of = np.flatnonzero(is_new), np.cumsum(is_new) - 1
        most_visited_first = np.lexsort([-np.asarray(self.visits), spot_of])
        self.usual = most_visited_first[starts][spot_of].astype(np.int32)
        self.spot_starts = np.append(starts, len(points)).astype(np.int32)
        self.first_spot = np.searchsorted(starts, self.first).tolist()
        self.nearest_spots = {}

    cdef int nearest_spot(self, const Situation* at) except -2:
        """-1 if training reached no situation of this street and `owes`."""
        cdef uint8_t point[FEATURES]
        cdef int spot, start, cost, nearest = -1, least = FAR
        cdef int kind = 2 * at.features[STREET] + at.features[OWES]
        self.weigh(at.features, point)
        point[<int>STREET] = kind
        cdef bytes key = (<char*>point)[:FEATURES]
        remembered = self.nearest_spots.get(key)
        if remembered is not None:
            return remembered
        for spot in range(self.first_spot[kind], self.first_spot[kind + 1]):
            start = self.spot_starts[spot]
            cost = distance(point, &self.points[start, 0])
            if cost < least and cost + self.doubts[self.usual[start]] < least:
                nearest, least = spot, cost + self.doubts[self.usual[start]]
        if len(self.nearest_spots) >= MOST_REMEMBERED:
            self.nearest_spots.clear()
        self.nearest_spots[key] = nearest
        return nearest

    cdef int choose_parts(self, const Situation* at, Mix* mix) except -1:
        cdef int spot = self.nearest_spot(at)
        mix.parts = spot >= 0
        if spot < 0:
            return 0
        cdef int index = self.spot_starts[spot], last = self.spot_starts[spot + 1] - 1
        while index < last and self.prices[index + 1] <= at.price:
            index += 1
        mix.part[0].situation, mix.part[0].use, mix.part[0].weight = index, AS_TRAINED, 1
        if not at.price or self.is_same_price(index, at.price):
            return 0
        if index == last or at.price < self.prices[index]:
            self.mix_beyond(index, at, mix)
            if mix.parts == 2 and mix.part[1].use == NEVER_FOLD:
                self.answer_as_a_check(at, &mix.part[1])
        elif self.is_same_price(index + 1, at.price):
            mix.part[0].situation = index + 1
        else:
            self.mix_between(index, index + 1, at.price, mix)
        return 0

    cdef int answer_as_a_check(self, const Situation* at, Part* part) except -1:
        """The last to act raises a tiny bet with the hands that would have bet after a check.

        Otherwise such a bet would buy a cheap showdown.
        """
        if not at.features[STREET] or at.features[RAISES] != 1 or at.features[POSITION]:
            return 0
        cdef Situation checked = at[0]
        checked.features[OWES] = checked.features[RAISES] = checked.features[DUE] = 0
        cdef int spot = self.nearest_spot(&checked)
        if spot >= 0:
            part.situation, part.use = self.usual[self.spot_starts[spot]], AS_TRAINED

    cdef double trained_fold(self, int situation, int row) noexcept nogil:
        cdef const uint8_t* shares = self.shares_of(situation, row)
        cdef int action, total = 0
        for action in range(self.actions[situation]):
            total += shares[action]
        return <double>shares[0] / total if total else 1

    cdef double ordered_fold(self, int situation, int row) noexcept nogil:
        cdef int other, usual = self.usual[situation]
        cdef double fold = self.trained_fold(situation, row)
        for other in range(usual, situation):
            fold = max(fold, self.trained_fold(other, row))
        for other in range(situation + 1, usual + 1):
            fold = min(fold, self.trained_fold(other, row))
        return fold

    cdef void add_part(
        self, const Mix* mix, const Part* part, int row, double* out
    ) noexcept nogil:
        cdef Part rest = part[0]
        cdef double trained, ordered, moved
        if mix.call and part.situation != self.usual[part.situation]:
            trained = self.trained_fold(part.situation, row)
            ordered = self.ordered_fold(part.situation, row)
            if ordered > trained:
                moved = part.weight * (ordered - trained) / (1 - trained)
                out[mix.call if part.use == NEVER_FOLD else 0] += moved
                rest.weight = max(part.weight - moved, 0)
            elif ordered < trained:
                moved = part.weight * (trained - ordered) / trained
                out[mix.call] += moved
                rest.weight = max(part.weight - moved, 0)
        SituationStrategy.add_part(self, mix, &rest, row, out)
