"""What both kinds of training share: a pool of regrets, and threads that take turns at it."""

import numpy as np

from arena.cards.stream cimport seed_bits
from arena.solvers.blueprint.atomics cimport RELAXED, load, swap_if

from arena.cards.ranges import class_of

cdef enum:
    RUN_IS_OVER = -1


cdef class Regrets:
    """The tables of one training run. A subclass lays out the pool, and plays the iterations."""

    def __cinit__(self, BettingTree tree not None, buckets, settings):
        self.tree, self.seed = tree, seed_bits(settings.seed)
        self.linear, self.prune, self.floor = settings.linear, settings.prune, settings.floor
        self.classes = [[class_of(one, other) for other in range(52)] for one in range(52)]

    def arrays(self):
        """The tables as a training file holds them."""
        raise NotImplementedError

    def restore(self, archive):
        """Take up a training file."""
        raise NotImplementedError

    cdef int64_t read_pool(self, archive) except -1:
        """Fill the pool from a file, in pieces so that it is never held twice. Return its size."""
        cdef int64_t filled = 0
        for piece in archive.float_pieces("pool"):
            self.pool[filled : filled + len(piece)] = np.asarray_chkfinite(piece)
            filled += len(piece)
        return filled

    @property
    def iterations(self):
        """Iterations begun; all are finished whenever no thread is in `run`."""
        return self.taken

    def stop(self):
        """Make `run` return soon, in every thread and for good."""
        self.stopped = True

    def run(self, int64_t until):
        """Train up to iteration `until`. Threads that call this together share the work."""
        cdef int64_t first
        with nogil:
            first = self.take_batch(until)
            while first != RUN_IS_OVER:
                self.run_batch(first, min(first + BATCH, until))
                first = self.take_batch(until)

    cdef int64_t take_batch(self, int64_t until) noexcept nogil:
        """The first of the next `BATCH` iterations, which `until` may cut short, or RUN_IS_OVER."""
        cdef int64_t first = load(&self.taken, RELAXED)
        while first < until and not load(&self.stopped, RELAXED):
            if swap_if(&self.taken, first, min(first + BATCH, until)):
                return first
            first = load(&self.taken, RELAXED)
        return RUN_IS_OVER

    cdef void run_batch(self, int64_t first, int64_t end) noexcept nogil:
        """Play the iterations from `first` to before `end`. Each subclass has its own."""
