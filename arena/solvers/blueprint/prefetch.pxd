cdef extern from *:
    # Start to load an address into the cache. Any address will do, also one that cannot be read.
    void prefetch "__builtin_prefetch"(const void*) noexcept nogil
