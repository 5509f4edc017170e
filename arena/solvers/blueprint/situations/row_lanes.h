/* Between the rows of the pool, one for each hand, and columns that have a lane for each of eight
   hands. It needs ../../lanes.h. */

typedef Lanes RowStart __attribute__((aligned(4))); /* a row may start at any float */
typedef float Quad __attribute__((vector_size(16), may_alias));
typedef int32_t QuadBits __attribute__((vector_size(16)));

/* The first eight floats of eight rows. A shorter row must be followed by readable memory. */
LANES_INLINE void read_rows(float *const *rows, Lanes *columns) {
#define READ_START(lane) *(const RowStart *)rows[lane],
    Lanes block[8] = {EACH_LANE(READ_START)};
    transpose(block);
#define KEEP_COLUMN(lane) columns[lane] = block[lane];
    EACH_LANE(KEEP_COLUMN)
}

/* Add to the next four or two floats of a row. */
LANES_INLINE void add_to_part(float *row, const float *changes, int floats, float lowest) {
    Quad sums = {row[0], row[1]};
    if (floats == 4) __builtin_memcpy(&sums, row, sizeof(sums));
    sums += *(const Quad *)changes;
    QuadBits above = sums > lowest;
    Quad floor = lowest - (Quad){0};
    sums = (Quad)(((QuadBits)sums & above) | ((QuadBits)floor & ~above));
    __builtin_memcpy(row, &sums, floats * sizeof(float));
}

LANES_INLINE void add_to_row(float *row, const float *changes, int width, float lowest) {
    int done = 0;
    for (; done + 4 <= width; done += 4) add_to_part(row + done, changes + done, 4, lowest);
    if (done < width) add_to_part(row + done, changes + done, 2, lowest);
}

LANES_INLINE void add_columns(
    float *const *rows, int count, Lanes (*columns)[16], int width, float lowest
) {
    Lanes changes[8][2];
    for (int first = 0; first < count; first += 8) {
        for (int half = 0; 8 * half < width; half++) {
            Lanes block[8] = {0};
#define READ_CHANGE(lane) \
    if (8 * half + lane < width) block[lane] = columns[first / 8][8 * half + lane];
            EACH_LANE(READ_CHANGE)
            transpose(block);
#define KEEP_CHANGE(lane) changes[lane][half] = block[lane];
            EACH_LANE(KEEP_CHANGE)
        }
        for (int lane = 0; lane < 8 && first + lane < count; lane++) {
            add_to_row(rows[first + lane], (const float *)changes[lane], width, lowest);
        }
    }
}

/* Add to `count` rows, in order, and let no float fall below `lowest`. Each group of eight rows has
   `width` columns, an even number up to 16.

   Hands may share a row. Nothing past a row's end is written, since another thread may be there. */
LANES_INLINE void add_to_rows(
    float *const *rows, int count, Lanes (*columns)[16], int width, float lowest
) {
    switch (width) { /* with a constant width, a row takes a few vector instructions and no loop */
    case 4: add_columns(rows, count, columns, 4, lowest); break;
    case 6: add_columns(rows, count, columns, 6, lowest); break;
    case 8: add_columns(rows, count, columns, 8, lowest); break;
    case 10: add_columns(rows, count, columns, 10, lowest); break;
    default: add_columns(rows, count, columns, width, lowest);
    }
}
