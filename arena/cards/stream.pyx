"""Seeded random bits, and seeds derived from coordinates."""

cimport cython
from cpython.long cimport PyLong_AsUnsignedLongLongMask
from libc.math cimport INFINITY, NAN

import sys
from random import Random


cdef uint64_t seed_bits(object seed) except? 0:
    return PyLong_AsUnsignedLongLongMask(seed)


def derive_seed(seed, *coordinates):
    """A 64-bit seed that depends on `seed` and on every coordinate, in order."""
    cdef uint64_t bits = seed_bits(seed)
    for coordinate in coordinates:
        bits = child_seed(bits, seed_bits(coordinate))
    return bits


@cython.binding(False)
cdef class Rng:
    """A random source with the methods of `random.Random`, cheap enough to seed for every hand."""

    def __init__(self, seed=0):
        self.seed(seed)

    def __reduce__(self):
        return Rng, (), self.getstate()

    def __setstate__(self, state):
        self.setstate(state)

    def seed(self, seed):
        self.state = scramble(seed_bits(seed))

    def getstate(self):
        return self.state

    def setstate(self, uint64_t state):
        self.state = state

    @cython.always_allow_keywords(False)
    def random(self):
        return next_unit(&self.state)

    def uniform(self, double a, double b):
        return a + (b - a) * next_unit(&self.state)

    def getrandbits(self, Py_ssize_t k):
        if k < 0:
            raise ValueError("number of bits must be non-negative")
        bits = 0
        while k > 64:
            bits = bits << 64 | next_bits(&self.state)
            k -= 64
        return bits << k | next_bits(&self.state) >> (64 - k) if k else bits

    def choices(self, population, weights=None, *, cum_weights=None, k=1):
        """As in `Random`. One draw by a list of weights, the commonest use, is compiled."""
        cdef double total = 0, below = 0
        cdef Py_ssize_t index, last = len(population) - 1
        if type(weights) is list and len(weights) == last + 1 and cum_weights is None and k == 1:
            for weight in <list>weights:
                total += weight if type(weight) is float else NAN
        if not 0 < total < INFINITY or min(weights) < 0:
            return Random.choices(self, population, weights, cum_weights=cum_weights, k=k)
        total *= next_unit(&self.state)
        for index in range(last):
            below += <double>weights[index]
            if total < below:
                return [population[index]]
        return [population[last]]

    def _randbelow(self, bound):
        if bound <= 0:
            raise ValueError("nothing to choose from")
        if bound <= 1024:
            return next_below(&self.state, bound)
        while (bits := self.getrandbits(bound.bit_length())) >= bound:
            pass
        return bits

    def _pick(self, items, int count):
        cdef list left = list(items)
        return tuple([left.pop(<int>(next_unit(&self.state) * len(left))) for _ in range(count)])

    # These are plain functions over the methods above.
    choice, sample, shuffle = Random.choice, Random.sample, Random.shuffle
    randbytes, randint, randrange = Random.randbytes, Random.randint, Random.randrange
    betavariate, expovariate = Random.betavariate, Random.expovariate
    gammavariate, lognormvariate = Random.gammavariate, Random.lognormvariate
    paretovariate, triangular = Random.paretovariate, Random.triangular
    vonmisesvariate, weibullvariate = Random.vonmisesvariate, Random.weibullvariate
    gauss = normalvariate = Random.normalvariate  # Random.gauss keeps a draw for the next hand
    if sys.version_info >= (3, 12):
        binomialvariate = Random.binomialvariate
