"""What an agent can say. Compiled, because one is built for every decision."""

cimport cython
from cpython.long cimport PyLong_AsLongAndOverflow
from cpython.object cimport PyObject
from libc.math cimport INFINITY, NAN

from arena.game.rules cimport SAY_ALL_IN, SAY_BET, SAY_CALL, SAY_FOLD, SAY_NOTHING


cdef double as_number(object value) except? -1:
    """Any real number as a double, and NaN for anything else."""
    cdef int overflow
    cdef long whole
    if type(value) is float:
        return value
    if type(value) is int and (whole := PyLong_AsLongAndOverflow(value, &overflow)) >= 0:
        return whole
    try:
        return value
    except OverflowError:
        return INFINITY if value > 0 else -INFINITY
    except (TypeError, ValueError):
        return NAN


@cython.freelist(8)
cdef class Action:
    """Action()
--

    One of `Fold()`, `Call()`, `Bet(total)` and `AllIn()`.
    """

    def __cinit__(self):
        self.said = SAY_NOTHING

    def __init__(self):
        if self.said == SAY_NOTHING:
            raise TypeError("an action is one of Fold(), Call(), Bet(total) and AllIn()")

    def __eq__(self, other):
        return isinstance(other, Action) and self.__reduce__() == other.__reduce__()

    def __hash__(self):
        return hash((self.said, self.__reduce__()[1]))

    def __reduce__(self):
        return type(self), ()

    def __repr__(self):
        return f"{type(self).__name__}({', '.join(map(repr, self.__reduce__()[1]))})"


@cython.final
cdef class Fold(Action):
    """Fold()
--

    Give the hand up. With nothing owed, it is corrected to a check.
    """

    def __cinit__(self):
        self.said = SAY_FOLD


@cython.final
cdef class Call(Action):
    """Call()
--

    Match the current bet, or check if nothing is owed.
    """

    def __cinit__(self):
        self.said = SAY_CALL


@cython.final
cdef class AllIn(Action):
    """AllIn()
--

    Bet everything.
    """

    def __cinit__(self):
        self.said = SAY_ALL_IN


@cython.no_gc
cdef class Bet(Action):
    """Bet(total)
--

    Bet or raise so that the seat's total for this street is `total`.

    The total includes what the seat has already put in on this street, and is rounded to the
    nearest chip. The legal totals run from `state.min_bet` to `state.max_bet`.
    """

    __match_args__ = ("total",)

    def __init__(self, total):
        if self.said != SAY_NOTHING:
            raise TypeError("a Bet is immutable")
        self.said, self.total = SAY_BET, total

    def __reduce__(self):
        return type(self), (self.total,)


cdef extern from *:
    """
    #define set_constructor(type, make) (((PyTypeObject*)(type))->tp_vectorcall = (make))
    """
    void set_constructor(type, object (*)(object, PyObject* const*, size_t, PyObject*))
    Py_ssize_t PyVectorcall_NARGS(size_t)

cdef Action THE_FOLD = Fold(), THE_CALL = Call(), THE_ALL_IN = AllIn()


cdef object shared_instance(
    object kind, PyObject* const* arguments, size_t count, PyObject* keywords
):
    """An action without an amount is always the same. Not building one saves a tenth of a hand."""
    if PyVectorcall_NARGS(count) or keywords:
        raise TypeError(f"{kind.__name__}() takes no arguments")
    if kind is Call:
        return THE_CALL
    if kind is Fold:
        return THE_FOLD
    return THE_ALL_IN


for _kind in (Fold, Call, AllIn):
    set_constructor(_kind, shared_instance)
