cimport cython


@cython.final
cdef class PieceBuilder:
    cdef list lines
    cdef Py_ssize_t offset, line  # where the piece starts
    cdef Py_ssize_t size, count  # its bytes and its whole lines

    cpdef int add(self, bytes line) except -1
