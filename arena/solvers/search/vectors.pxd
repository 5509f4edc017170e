# One number for each bucket of hands. The fixed length lets the compiler use vector instructions.

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer

cdef extern from *:
    """
    #if defined(__GNUC__) && !defined(__clang__)
    #pragma GCC optimize("O3", "fp-contract=off", "no-trapping-math")
    #endif
    """

cdef enum:
    BUCKETS = 32  # also the bucket of a combo that clashes with the board
    COMBOS = 1326

cdef struct Vector:
    float at[BUCKETS]


cdef inline Vector filled(float number) noexcept nogil:
    cdef Vector out
    cdef int bucket
    for bucket in range(BUCKETS):
        out.at[bucket] = number
    return out


cdef inline Vector plus(Vector one, Vector other, float scale) noexcept nogil:
    """`one` plus `scale` times `other`."""
    cdef int bucket
    for bucket in range(BUCKETS):
        one.at[bucket] += scale * other.at[bucket]
    return one


cdef inline Vector scaled(Vector one, float scale) noexcept nogil:
    cdef int bucket
    for bucket in range(BUCKETS):
        one.at[bucket] *= scale
    return one


cdef inline Vector times(Vector one, Vector other) noexcept nogil:
    cdef int bucket
    for bucket in range(BUCKETS):
        one.at[bucket] *= other.at[bucket]
    return one


cdef inline Vector over(Vector one, Vector other) noexcept nogil:
    cdef int bucket
    for bucket in range(BUCKETS):
        one.at[bucket] /= other.at[bucket]
    return one


cdef inline Vector greater(Vector one, Vector other) noexcept nogil:
    cdef int bucket
    for bucket in range(BUCKETS):
        one.at[bucket] = max(other.at[bucket], one.at[bucket])
    return one


cdef inline Vector at_least(Vector one, float floor) noexcept nogil:
    return greater(one, filled(floor))


cdef inline float total(Vector one) noexcept nogil:
    cdef float[4] lanes = [0, 0, 0, 0]
    cdef int block, lane
    for block in range(BUCKETS // 4):
        for lane in range(4):
            lanes[lane] += one.at[4 * block + lane]
    return lanes[0] + lanes[1] + lanes[2] + lanes[3]


cdef inline Vector mixed(const Vector* rows, const Vector* weights) noexcept nogil:
    """The weighted sum of a square matrix's rows."""
    cdef Vector out = filled(0)
    cdef int row, bucket
    for row in range(BUCKETS):
        for bucket in range(BUCKETS):
            out.at[bucket] += weights.at[row] * rows[row].at[bucket]
    return out


cdef inline void* data_of(array, Py_ssize_t size) except NULL:
    """The memory of a contiguous array of `size` bytes. The caller keeps the array alive."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef void* data = view.buf
    cdef Py_ssize_t found = view.len
    PyBuffer_Release(&view)
    if found != size:
        raise ValueError(f"expected an array of {size} bytes, not {found}")
    return data


cdef inline Vector* vectors_in(array, int rows) except NULL:
    return <Vector*>data_of(array, rows * sizeof(Vector))
