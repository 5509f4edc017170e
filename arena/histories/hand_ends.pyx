"""Counts encoded hands several times faster than `bytes.count`, which would slow `generate`."""

from libc.string cimport memchr, memcmp


def count_hands(bytes encoded not None, bytes hand_end not None):
    cdef const char* at = encoded
    cdef const char* end = at + len(encoded)
    cdef Py_ssize_t count = 0, size = len(hand_end)
    while (at := <const char*>memchr(at, c"\n", end - at)) != NULL:
        if end - at >= size and memcmp(at, <const char*>hand_end, size) == 0:
            at, count = at + size, count + 1
        else:
            at += 1
    return count
