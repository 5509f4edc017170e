from libc.stdint cimport uint32_t, uint64_t


cdef inline uint64_t scramble(uint64_t bits) noexcept nogil:
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL
    return bits ^ (bits >> 31)


cdef inline uint64_t next_bits(uint64_t* state) noexcept nogil:
    """SplitMix64: one word of state, so that seeding a stream for every hand costs nothing."""
    state[0] += 0x9E3779B97F4A7C15ULL
    return scramble(state[0])


cdef inline uint64_t child_seed(uint64_t seed, uint64_t coordinate) noexcept nogil:
    return scramble(scramble(seed + 0x632BE59BD9B4E019ULL) + coordinate * 0xD1342543DE82EF95ULL)


cdef inline double next_unit(uint64_t* state) noexcept nogil:
    return (next_bits(state) >> 11) * (1.0 / 9007199254740992.0)


cdef inline uint32_t next_below(uint64_t* state, uint32_t bound) noexcept nogil:
    """Uniform below a small bound; the bias is under bound / 2**32."""
    return ((next_bits(state) >> 32) * bound) >> 32


cdef inline int draw_card(uint64_t* state, uint64_t* used) noexcept nogil:
    """Draw a card whose bit in `used` is clear, and set it. One must be left."""
    cdef int card = next_below(state, 52)
    while used[0] >> card & 1:
        card = next_below(state, 52)
    used[0] |= 1ULL << card
    return card


cdef uint64_t seed_bits(object seed) except? 0


cdef class Rng:
    cdef uint64_t state
