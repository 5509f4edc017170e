cdef class Action:
    cdef int said


cdef class Bet(Action):
    cdef readonly object total


cdef double as_number(object value) except? -1
