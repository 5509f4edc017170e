"""Chooses each round's candidates with CMA-ES, from the package `cmaes`.

CMA-ES goes only by the order of a round's candidates, and they share their deals, so it bears
noise well. Its state follows from the points and scores that it was told, so only those are saved.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from arena.cards.stream import derive_seed
from arena.runs.tuning.parameters import Parameter, Values

Point: TypeAlias = list[float]

FIRST_SPREAD = 0.25  # of each range
# A point beyond a range plays as its end. Counting it a little way out lets the search settle on
# an end, and counting it no further keeps the search from straying where nothing changes.
OVERSHOOT = 0.12
APPROACH_SHARE = 0.4  # of the rounds go into reaching the best region; the rest are averaged
_SEED_COORDINATE = 1000  # under the run's seed, apart from those of the schedule


class Search:
    def __init__(self, parameters: list[Parameter], population: int, seed: int) -> None:
        from cmaes import CMA  # it imports SciPy where that is installed, which is slow

        self._parameters, self._seed = parameters, seed
        self._start = np.concatenate([each.range.coordinates_of(each.start) for each in parameters])
        self._optimiser = CMA(self._start, FIRST_SPREAD, population_size=population)
        self.centres: list[Point] = []
        """Where the search stood after each round."""

    def ask(self) -> list[Point]:
        seed = derive_seed(self._seed, _SEED_COORDINATE, len(self.centres))
        self._optimiser.reseed_rng(seed % 2**32)
        return [self._optimiser.ask().tolist() for _ in range(self._optimiser.population_size)]

    def tell(self, points: Sequence[Point], scores: Sequence[float | None]) -> None:
        """A candidate that failed has no score."""

        def badness(index: int) -> tuple[bool, float]:
            score = scores[index]
            if score is None:  # the starting values are known to play, so nearer is better
                return True, float(np.linalg.norm(self._start - points[index]))
            return False, -score

        best_first = sorted(range(len(points)), key=badness)
        told = np.clip(points, -OVERSHOOT, 1 + OVERSHOOT)
        self._optimiser.tell([(told[index], rank) for rank, index in enumerate(best_first)])
        self.centres.append(self._optimiser.mean.tolist())

    def estimate(self) -> Values:
        """The best values so far. The mean of several rounds' centres has less luck in it."""
        if not self.centres:
            return {}
        settled = self.centres[int(APPROACH_SHARE * len(self.centres)) :]
        return self.values_at(np.mean(settled, axis=0).tolist())

    def values_at(self, point: Point) -> Values:
        values, first = {}, 0
        for each in self._parameters:
            last = first + each.range.dimensions
            values[each.name] = each.range.value_at(point[first:last])
            first = last
        return values
