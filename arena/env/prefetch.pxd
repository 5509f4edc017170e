# Thousands of hands do not fit in the nearest caches, but their order is known in advance.

cdef extern from *:
    """
    /* Without the empty statement, GCC drops a function that only prefetches. */
    #define prefetch_line(at) do { __builtin_prefetch(at); __asm__ volatile(""); } while (0)
    """
    void prefetch_line(const void*) noexcept nogil

cdef enum:
    CACHE_LINE = 64


cdef inline void prefetch(const void* start, size_t size) noexcept nogil:
    cdef const char* at = <const char*>start
    while at < <const char*>start + size:
        prefetch_line(at)
        at += CACHE_LINE
