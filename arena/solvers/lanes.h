/* Eight floats as one value, in the vector extension of GCC and Clang.

   No operation adds across lanes, so the results are the same whichever instructions the compiler
   picks. Comparisons are written as integer shifts, which GCC also vectorises without AVX. */

#include <stdint.h>

#pragma GCC diagnostic ignored "-Wpsabi" /* these functions are always inlined */
#define LANES_INLINE static inline __attribute__((always_inline))

typedef float Lanes __attribute__((vector_size(32), may_alias));
typedef int32_t LaneBits __attribute__((vector_size(32)));

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (LaneBits){__VA_ARGS__})
#endif

/* A macro, because GCC compiles a function's version lane by lane, even after inlining it. */
#define filled(x) ((float)(x) - (Lanes){0})

LANES_INLINE Lanes positive_part(Lanes x) { return (Lanes)((LaneBits)x & ~((LaneBits)x >> 31)); }

/* 1 where x is zero, and 0 where it is positive. */
LANES_INLINE Lanes one_if_zero(Lanes x) {
    return (Lanes)((LaneBits)filled(1) & (((LaneBits)x - 1) >> 31));
}

LANES_INLINE Lanes by_sign(Lanes x, Lanes if_positive, Lanes if_negative) {
    LaneBits negative = (LaneBits)x >> 31;
    return (Lanes)(((LaneBits)if_positive & ~negative) | ((LaneBits)if_negative & negative));
}

LANES_INLINE void interleave(Lanes *a, Lanes *b) {
    Lanes low = SHUFFLE(*a, *b, 0, 8, 1, 9, 4, 12, 5, 13);
    *b = SHUFFLE(*a, *b, 2, 10, 3, 11, 6, 14, 7, 15);
    *a = low;
}

LANES_INLINE void swap_halves(Lanes *a, Lanes *b) {
    Lanes low = SHUFFLE(*a, *b, 0, 1, 2, 3, 8, 9, 10, 11);
    *b = SHUFFLE(*a, *b, 4, 5, 6, 7, 12, 13, 14, 15);
    *a = low;
}

#define EACH_LANE(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)

LANES_INLINE void transpose(Lanes *m) {
    interleave(m, m + 2), interleave(m + 1, m + 3), interleave(m + 4, m + 6);
    interleave(m + 5, m + 7), interleave(m, m + 1), interleave(m + 2, m + 3);
    interleave(m + 4, m + 5), interleave(m + 6, m + 7), swap_halves(m, m + 4);
    swap_halves(m + 1, m + 5), swap_halves(m + 2, m + 6), swap_halves(m + 3, m + 7);
}

/* From one block of eight rows to eight values, each of which has a lane for every row. */
LANES_INLINE void read_columns(Lanes *const *rows, int block, Lanes *columns) {
#define READ_ROW(lane) rows[lane][block],
    Lanes m[8] = {EACH_LANE(READ_ROW)};
    transpose(m);
#define WRITE_COLUMN(lane) columns[lane] = m[lane];
    EACH_LANE(WRITE_COLUMN)
}

LANES_INLINE void write_columns(Lanes *const *rows, int block, const Lanes *columns) {
#define READ_COLUMN(lane) columns[lane],
    Lanes m[8] = {EACH_LANE(READ_COLUMN)};
    transpose(m);
#define WRITE_ROW(lane) rows[lane][block] = m[lane];
    EACH_LANE(WRITE_ROW)
}
