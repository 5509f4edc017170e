"""Checks a network's output, and draws actions from it."""

import numpy as np

from arena.errors import InputError


cdef object as_weights(output, Py_ssize_t rows, int actions):
    """`output` as a contiguous array of doubles, if it has the right shape."""
    weights = np.asarray(output)
    if weights.dtype.kind not in "fiub":
        raise InputError(f"expected an array of probabilities, not {output!r:.200}")
    if weights.shape != (rows, actions):
        raise InputError(
            f"the probabilities have the shape {weights.shape}, not {(rows, actions)}: "
            "a row per observation and a column per action"
        )
    return np.ascontiguousarray(weights, np.float64)


cdef str describe_fault(int fault, row):
    if fault == NOT_FINITE:
        cause = "are not all finite"
    elif fault == NEGATIVE:
        cause = "include a negative one (logits need a softmax)"
    else:
        cause = "give no weight to any legal action"
    numbers = ", ".join([f"{weight:.3g}" for weight in row.tolist()])
    return f"the probabilities [{numbers}] {cause}"
