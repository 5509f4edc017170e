# Results are counted in whole units, so that they add up exactly in any order.

cdef enum:
    UNITS_PER_BIG_BLIND = 9_000_000  # a chip is a whole number of these at all usual blinds
