# One number for each bucket of hands. The fixed length lets the compiler use vector instructions.

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer

cdef extern from *:
    """
    #if defined(__GNUC__) && !defined(__clang__)
    #pragma GCC optimize("O3", "fp-contract=off", "no-trapping-math")
    #endif
    """

cpdef enum:
    BUCKETS = 32  # also the bucket of a combo that clashes with the board

cdef extern from "../lanes.h":  # named here, so that a change to it starts a new build
    pass

cdef extern from "vectors.h" nogil:
    ctypedef struct Vector:
        float at[BUCKETS]
    Vector filled "vector_of"(float number)
    Vector plus(Vector one, Vector other, float scale)  # `one` plus `scale` times `other`
    Vector scaled(Vector one, float scale)
    Vector times(Vector one, Vector other)
    Vector over(Vector one, Vector other)
    Vector greater(Vector one, Vector other)
    Vector lesser(Vector one, Vector other)
    float total(Vector one)
    Vector sums_below(Vector one)  # with half of each bucket's own number
    Vector mirrored(Vector one)
    void transpose_rows(const Vector* rows, Vector* columns)


cdef inline Vector at_least(Vector one, float floor) noexcept nogil:
    return greater(one, filled(floor))


cdef inline Vector sums_above(Vector one) noexcept nogil:
    return mirrored(sums_below(mirrored(one)))


cdef inline Vector mixed(const Vector* rows, const Vector* weights) noexcept nogil:
    """The weighted sum of a square matrix's rows."""
    cdef Vector out = filled(0)
    cdef int row
    for row in range(BUCKETS):
        out = plus(out, rows[row], weights.at[row])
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
