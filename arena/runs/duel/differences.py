"""Running sums of a duel's observations, from which each kind of interval is made."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.stats.intervals import Array
from arena.stats.standing import Interval


class Margins(NamedTuple):
    """How far an interval reaches from the mean."""

    below: float
    above: float


class Differences:
    """Independent observations of one difference. A subclass gives their 95% interval."""

    def __init__(self) -> None:
        self.count = 0
        self._sums = np.zeros(3)  # of the observations, their squares and their cubes
        self._least, self._most = np.inf, -np.inf

    def margins_after(self, count: int) -> Margins:
        """What they would be after so many observations like these."""
        raise NotImplementedError

    def add(self, observations: Array) -> None:
        squares = observations * observations
        terms = np.stack([observations, squares, squares * observations], axis=1)
        terms[0] += self._sums
        self._sums = np.cumsum(terms, axis=0)[-1]  # in order, however they were batched
        self.count += len(observations)
        self._least = min(self._least, observations.min())
        self._most = max(self._most, observations.max())

    @property
    def mean(self) -> float:
        return float(self._sums[0] / self.count)

    @property
    def squared_deviations(self) -> float:
        return max(float(self._sums[1]) - self.count * self.mean**2, 0)

    @property
    def cubed_deviations(self) -> float:
        _, squares, cubes = self._sums.tolist()
        return float(cubes - 3 * self.mean * squares + 2 * self.count * self.mean**3)

    @property
    def largest_deviation(self) -> float:
        return float(max(self._most - self.mean, self.mean - self._least))

    @property
    def interval(self) -> Interval:
        margins = self.margins_after(self.count)
        return self.mean - margins.below, self.mean + margins.above

    def count_needed(self, limit: float, most: int) -> int | None:
        """About how many observations like these would exclude `limit`, if `most` are enough."""
        count = self.count
        while count <= most:
            margins = self.margins_after(count)
            if not self.mean - margins.below <= limit <= self.mean + margins.above:
                return count
            count += max(count // 20, 1)
        return None

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {"sums": self._sums.copy(), "rest": np.array([self.count, self._least, self._most])}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._sums[:] = arrays["sums"]
        count, self._least, self._most = arrays["rest"].tolist()
        self.count = int(count)
