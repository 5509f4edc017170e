"""From a file's blocks to its lines, and from lines to the text of each hand."""

cimport cython

from arena.histories.source import MAX_HAND_BYTES, TOO_LONG, Piece

cdef Py_ssize_t MOST_BYTES = MAX_HAND_BYTES, SAMPLE_BYTES = 200


def lines_of(blocks):
    """Lines with their endings, of any convention. One beyond the limit of a hand is cut."""
    unfinished, size = [], 0
    for block in blocks:
        if b"\n" in block or b"\r" in block:
            *whole, last = b"".join([*unfinished, block]).splitlines(keepends=True)
            yield from whole
            unfinished, size = [last], len(last)
        elif size <= MOST_BYTES:
            unfinished.append(block)
            size += len(block)
    yield from b"".join(unfinished).splitlines(keepends=True)


@cython.final
cdef class PieceBuilder:
    """Gathers lines into pieces, and keeps count of where each began."""

    def __cinit__(self):
        self.lines, self.line = [], 1

    cpdef int add(self, bytes line) except -1:
        if self.size <= MOST_BYTES:
            self.lines.append(line)
        self.size += len(line)
        self.count += line.endswith((b"\n", b"\r"))

    def take(self, problem=None):
        text = b"".join(self.lines)
        problem = TOO_LONG if self.size > MOST_BYTES else problem
        piece = Piece(text[:SAMPLE_BYTES] if problem else text, self.offset, self.line, problem)
        self.offset += self.size
        self.line += self.count
        self.lines, self.size, self.count = [], 0, 0
        return piece
