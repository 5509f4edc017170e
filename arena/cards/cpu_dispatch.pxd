cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(ARENA_NO_AVX2)
    #define VOID_FOR_EACH_CPU __attribute__((flatten, target_clones("avx2", "default"))) void
    #else
    #define VOID_FOR_EACH_CPU void
    #endif
    """
    # As a return type, it has the function compiled twice; the loader picks by the CPU.
    ctypedef void void_for_each_cpu "VOID_FOR_EACH_CPU"
