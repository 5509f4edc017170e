# Renames suits in compiled loops, by the same order as suits.py.

from libc.stdint cimport uint8_t, uint64_t


cdef inline void order_suits(const uint64_t* keys, uint8_t* names) noexcept nogil:
    """Number the four suits by rising key, and those with equal keys in their own order."""
    cdef int suit, other
    for suit in range(4):
        names[suit] = 0
        for other in range(4):
            names[suit] += keys[other] < keys[suit] + (other < suit)
