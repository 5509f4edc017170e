"""Finds where a JSON object ends, without parsing it."""

from libc.string cimport strncmp

cpdef enum:
    MAX_DEPTH = 32

cpdef enum:  # instead of an end
    UNFINISHED = -1, INTERRUPTED = -2, TOO_DEEP = -3


def object_end(bytes data not None, size_t start):
    cdef const char* text = data
    cdef size_t size = len(data), at = start
    cdef int depth = 0
    cdef char letter
    while at < size:
        letter = text[at]
        at += 1
        if letter == c'"':
            while at < size and text[at] != c'"':
                if text[at] == c"\n":
                    return INTERRUPTED
                at += 1 + (text[at] == c"\\")
            at += 1
        elif letter == c"{" or letter == c"[":
            if depth and text[at + (at < size)] == c"o" and strncmp(text + at, b'"ohh"', 5) == 0:
                return INTERRUPTED
            depth += 1
            if depth > MAX_DEPTH:
                return TOO_DEEP if at + 5 <= size else UNFINISHED  # "ohh" may yet follow
        elif letter == c"}" or letter == c"]":
            depth -= 1
            if depth <= 0:
                return at
    return UNFINISHED
