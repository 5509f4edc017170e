"""The interval of a duel whose length was fixed beforehand."""

import math

from arena.runs.duel.differences import Differences, Margins
from arena.stats.intervals import Spread, student_t


class PairedInterval(Differences):
    """Student's t, widened where results are skewed or a rare one may not have come up yet."""

    def __init__(self, rare: float, is_guess: bool = False) -> None:
        """`rare` is the size of a rare result. With `is_guess`, a larger one seen replaces it."""
        super().__init__()
        self._rare, self._is_guess = rare, is_guess

    def margins_after(self, count: int) -> Margins:
        squares, freedom = self.squared_deviations, max(count - 1, 1)
        error = math.sqrt(squares / max(self.count - 1, 1) * count)
        rare = max(self._rare, self.largest_deviation) if self._is_guess else self._rare
        usual = Spread(error, freedom, count).margin(rare)

        # Where a few results on one side make up the variance, more of them would also raise it.
        # As in Wilson's interval, that side solves margin² = t² (error² + margin · their size).
        t = student_t(freedom)
        size = self.cubed_deviations / squares if squares else 0
        shift = t * t * size / 2
        reach = math.hypot(t * error, shift)
        return Margins(max(usual, reach - shift) / count, max(usual, reach + shift) / count)
