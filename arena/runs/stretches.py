"""Cuts a run into stretches: the games that one instance of a stateful agent plays."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate


class Stretches:
    """Stretches of these lengths, one after the other. The last length repeats for ever.

    The cuts never depend on how long the run is, so a finished run can be extended.
    """

    def __init__(self, lengths: Sequence[int]) -> None:
        self.lengths = tuple(lengths)
        self._starts = list(accumulate(lengths[:-1], initial=0))

    def index_of(self, game: int) -> int:
        index = bisect_right(self._starts, game) - 1
        return index + (game - self._starts[index]) // self.lengths[index]

    def start_of(self, index: int) -> int:
        listed = min(index, len(self.lengths) - 1)
        return self._starts[listed] + (index - listed) * self.lengths[listed]

    def longest_in(self, games: int) -> int:
        begun = self.lengths[: self.index_of(max(games - 1, 0)) + 1]
        return min(max(begun), games)


SINGLE_GAMES = Stretches([1])  # without a stateful agent
GROWING = Stretches([50] * 4 + [100] * 8 + [250] * 4 + [500])  # even a short run has several
LONG = Stretches([100, 400, 500])  # where no interval is needed
