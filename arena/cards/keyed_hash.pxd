from libc.stdint cimport uint64_t

cdef enum:  # what a value is for: the second half of the key
    FOR_RNG, FOR_HAND_ID, FOR_HTTP

cpdef uint64_t keyed_hash(uint64_t secret, uint64_t purpose, uint64_t message) noexcept nogil
