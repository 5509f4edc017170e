from libc.stdint cimport int16_t, uint8_t, uint32_t

from arena.cards.cpu_dispatch cimport void_for_each_cpu

cdef extern from "../lanes.h" nogil:
    ctypedef float Lanes  # eight floats; to Cython it is one, so that the operators work
    Lanes filled(float)
    Lanes positive_part(Lanes)
    Lanes one_if_zero(Lanes)
    Lanes by_sign(Lanes, Lanes if_positive, Lanes if_negative)
    void read_columns(Lanes** rows, int block, Lanes* columns)
    void write_columns(Lanes** rows, int block, const Lanes* columns)

cpdef enum:
    LANES = 8
    NO_CARD = 52  # held by the hands that pad a row to whole blocks
    INDEX_BITS = 16  # a ranking entry is strength << INDEX_BITS | the hand's index

# The children of a decision: `actions` rows, `stride` blocks apart, of which `blocks` are in use.
cdef struct Children:
    Lanes* rows
    int actions, stride, blocks

cdef struct Hands:
    int blocks
    const uint8_t* cards  # two per hand
    const int16_t* twins  # the index of the same cards among the opponent's hands, or -1
    const Lanes* weights

# Eight ends of the betting on one board, each in its own lane.
cdef struct Endings:
    Lanes* reach[LANES]  # the opponent's
    Lanes* values[LANES]
    Lanes fold  # what the player gains from the fold, or 0 at a showdown
    Lanes showdown  # what the better hand wins, or 0 after a fold

cdef void multiply(Lanes* out, const Lanes* row, const Lanes* mask, int blocks) noexcept nogil
cdef void add_product(
    Lanes* out, const Lanes* row, const Lanes* mask, float scale, int blocks
) noexcept nogil
cdef void add_rows(Lanes* out, Children children) noexcept nogil
cdef void best_of_rows(Lanes* out, Children children) noexcept nogil
cdef void mix_rows(Lanes* out, Children children, const Lanes* table) noexcept nogil
cdef void split_reach(const Lanes* reach, Children children, const Lanes* table) noexcept nogil
cdef void split_and_average(
    const Lanes* reach, Children children, const Lanes* regrets, Lanes* average,
    const Lanes* weights, float keep,
) noexcept nogil
cdef void update_regrets(
    Lanes* out, Children children, Lanes* regrets, float keep_positive, float keep_negative
) noexcept nogil
cdef void score_endings(
    Endings* endings, const Hands* own, const Hands* other, const uint32_t* own_ranking,
    const uint32_t* other_ranking, Lanes* scratch,
) noexcept nogil
