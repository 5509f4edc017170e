cimport cython

from arena.game.rules cimport Chips, Hand
from arena.solvers.search.vectors cimport Vector

cdef enum:
    STYLES = 8  # as many as there are lanes
    KINDS = 216
    GROUPS = 6

cdef enum:  # action classes, from the weakest hands' choice to the strongest's
    FOLDS, CALLS, RAISES, OVERBETS, SHOVES, ACTION_CLASSES

cdef enum:  # the questions in styles.py
    FOLD_ASKED, RAISE_ASKED, SHOVE_ASKED, OVERBET_ASKED, QUESTIONS

cdef struct Questions:
    int kind
    bint asked[QUESTIONS]

cdef struct AnswerCounts:  # by answer: no, yes
    float seen[2]
    float expected[2]


@cython.final
cdef class OpponentModel:
    cdef double weights[STYLES]
    cdef readonly int showdowns
    cdef float seen[KINDS][QUESTIONS][2]
    cdef AnswerCounts groups[STYLES][GROUPS][QUESTIONS]

    cdef float chance(self, int style, int kind, int question) noexcept
    cdef void policy(self, int style, Questions* at, Vector* reach, Vector* chances) noexcept
    cdef int likely_styles(self) noexcept
    cdef double count(self, Questions* at, int question, bint answer) noexcept

cdef Questions questions_at(const Hand* hand) noexcept
cdef int size_class(const Hand* hand, Chips raise_to) noexcept
