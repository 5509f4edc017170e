from libc.stdint cimport uint8_t, uint64_t

# A board with its suits renamed so that boards which play alike look alike.
#   key:   names the board's row in its street's table
#   suits: how many suit names there are; the river has two, the flush suit and the rest
cdef struct View:
    uint64_t key
    int suits
    uint8_t suit[4]

cdef struct StreetTable:
    const uint64_t* keys  # rising
    const uint8_t* buckets
    Py_ssize_t rows, columns

cdef const uint8_t* find_row(
    const StreetTable* table, const uint8_t* board, int size, View* view
) noexcept nogil


cdef inline int label(const View* view, int card) noexcept nogil:
    return (card >> 2) * view.suits + view.suit[card & 3]


cdef inline int pair(int one, int other) noexcept nogil:
    cdef int high = max(one, other)
    return (high * (high + 1) >> 1) + min(one, other)


cdef inline int column(const View* view, int one, int other) noexcept nogil:
    return pair(label(view, one), label(view, other))


cdef class CardTables:
    cdef StreetTable street[3]
    cdef list arrays
