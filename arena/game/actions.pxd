cdef class Action:
    cdef int said


cdef class Bet(Action):
    cdef readonly object total
    """The seat's whole bet on this street."""


cdef double as_number(object value) except? -1
