/* One float for each of 32 buckets, in the vector extension of GCC and Clang.

   As four parts, a Vector stays in registers. GCC copies a plain array through the stack in 16-byte
   pieces, which stalls the AVX2 loads that follow. Every sum has a fixed order, so the results are
   the same whichever instructions the compiler picks. It needs ../lanes.h. */

typedef Lanes Part __attribute__((aligned(4))); /* NumPy's arrays promise no more */

typedef union {
    struct { Part a, b, c, d; };
    float at[32];
} Vector;

#define RETURN_PARTS(OF) \
    Vector out; \
    out.a = OF(a), out.b = OF(b), out.c = OF(c), out.d = OF(d); \
    return out

LANES_INLINE Vector vector_of(float number) {
#define NUMBER(part) filled(number)
    RETURN_PARTS(NUMBER);
}

LANES_INLINE Vector plus(Vector one, Vector other, float scale) {
#define PLUS(part) one.part + scale * other.part
    RETURN_PARTS(PLUS);
}

LANES_INLINE Vector scaled(Vector one, float scale) {
#define SCALED(part) one.part * scale
    RETURN_PARTS(SCALED);
}

LANES_INLINE Vector times(Vector one, Vector other) {
#define TIMES(part) one.part * other.part
    RETURN_PARTS(TIMES);
}

LANES_INLINE Vector over(Vector one, Vector other) {
#define OVER(part) one.part / other.part
    RETURN_PARTS(OVER);
}

LANES_INLINE Vector greater(Vector one, Vector other) {
#define GREATER(part) by_sign(one.part - other.part, one.part, other.part)
    RETURN_PARTS(GREATER);
}

LANES_INLINE Vector lesser(Vector one, Vector other) {
#define LESSER(part) by_sign(one.part - other.part, other.part, one.part)
    RETURN_PARTS(LESSER);
}

LANES_INLINE float total(Vector one) {
    Lanes x = (one.a + one.b) + (one.c + one.d);
    x += SHUFFLE(x, x, 4, 5, 6, 7, 0, 1, 2, 3);
    x += SHUFFLE(x, x, 2, 3, 0, 1, 6, 7, 4, 5);
    return x[0] + x[1];
}

LANES_INLINE Lanes running_sums(Lanes x) {
    Lanes zero = {0};
    x += SHUFFLE(x, zero, 8, 0, 1, 2, 8, 4, 5, 6);
    x += SHUFFLE(x, zero, 8, 8, 0, 1, 8, 8, 4, 5);
    return x + SHUFFLE(x, zero, 8, 8, 8, 8, 3, 3, 3, 3);
}

/* For each bucket, the sum of those below it and half of its own number. */
LANES_INLINE Vector sums_below(Vector one) {
#define LAST(x) SHUFFLE(x, x, 7, 7, 7, 7, 7, 7, 7, 7)
    Lanes a = running_sums(one.a), b = running_sums(one.b) + LAST(a);
    Lanes c = running_sums(one.c) + LAST(b), d = running_sums(one.d) + LAST(c);
#define BELOW(part) part - 0.5f * one.part
    RETURN_PARTS(BELOW);
}

LANES_INLINE Vector mirrored(Vector one) {
#define MIRROR(x) SHUFFLE((Lanes)x, (Lanes)x, 7, 6, 5, 4, 3, 2, 1, 0)
    Vector out;
    out.a = MIRROR(one.d), out.b = MIRROR(one.c), out.c = MIRROR(one.b), out.d = MIRROR(one.a);
    return out;
}

/* Of a square matrix, in blocks of eight by eight. */
LANES_INLINE void transpose_rows(const Vector *rows, Vector *columns) {
    for (int row = 0; row < 32; row += 8) {
        for (int column = 0; column < 32; column += 8) {
#define READ_PART(lane) *(const Part *)&rows[row + lane].at[column],
            Lanes block[8] = {EACH_LANE(READ_PART)};
            transpose(block);
#define WRITE_PART(lane) *(Part *)&columns[column + lane].at[row] = block[lane];
            EACH_LANE(WRITE_PART)
        }
    }
}
