cimport cython

from arena.game.rules cimport Chips, Hand
from arena.solvers.search.vectors cimport Vector

cdef enum:
    STYLES = 8
    SPOTS = 216
    GROUPS = 6

cdef enum:  # what a player does, from the weakest hands' choice to the strongest's
    FOLDS, CALLS, RAISES, OVERBETS, SHOVES, DEEDS

cdef enum:  # the questions in styles.py
    FOLD_ASKED, RAISE_ASKED, SHOVE_ASKED, OVERBET_ASKED, QUESTIONS

cdef struct Situation:
    int spot
    bint asked[QUESTIONS]

cdef struct Tally:  # by answer: no, yes
    float seen[2]
    float expected[2]


@cython.final
cdef class Habits:
    cdef double weights[STYLES]
    cdef float seen[SPOTS][QUESTIONS][2]
    cdef Tally groups[STYLES][GROUPS][QUESTIONS]

    cdef float chance(self, int style, int spot, int question) noexcept
    cdef void policy(self, int style, Situation* at, Vector reach, Vector* deeds) noexcept
    cdef void count(self, Situation* at, int question, bint answer) noexcept

cdef Situation situation_of(const Hand* hand) noexcept
cdef int size_class(const Hand* hand, Chips raise_to) noexcept
