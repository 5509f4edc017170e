"""Seeds for code that is not trusted. The streams in stream.pxd can be run backwards; this cannot.

It is SipHash-2-4 of one word. A call of hashlib would cost as much as a whole decision.
"""

HTTP_SEED = FOR_HTTP


cdef inline uint64_t rotated(uint64_t bits, int by) noexcept nogil:
    return bits << by | bits >> (64 - by)


cdef inline void mix(uint64_t* v, int rounds) noexcept nogil:
    for _ in range(rounds):
        v[0] += v[1]
        v[2] += v[3]
        v[1], v[3] = rotated(v[1], 13) ^ v[0], rotated(v[3], 16) ^ v[2]
        v[0] = rotated(v[0], 32) + v[3]
        v[2] += v[1]
        v[1], v[3] = rotated(v[1], 17) ^ v[2], rotated(v[3], 21) ^ v[0]
        v[2] = rotated(v[2], 32)


cdef inline void absorb(uint64_t* v, uint64_t word) noexcept nogil:
    v[3] ^= word
    mix(v, 2)
    v[0] ^= word


cpdef uint64_t keyed_hash(uint64_t secret, uint64_t purpose, uint64_t message) noexcept nogil:
    cdef uint64_t[4] v
    v[0], v[1] = secret ^ 0x736F6D6570736575ULL, purpose ^ 0x646F72616E646F6DULL
    v[2], v[3] = secret ^ 0x6C7967656E657261ULL, purpose ^ 0x7465646279746573ULL
    absorb(v, message)
    absorb(v, 8ULL << 56)  # the message's length in bytes
    v[2] ^= 0xFF
    mix(v, 4)
    return v[0] ^ v[1] ^ v[2] ^ v[3]
