"""An agent's default name. Compiled, because every hand reads each seat's name."""


cdef class ClassName:
    """An attribute that reads as the name of its class, until something else sets it."""

    def __get__(self, instance, owner):
        return owner.__name__
