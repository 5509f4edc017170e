"""What is independent in a run, and so how wide its intervals are.

Hands that share a deal, a drawn line-up or an instance of a stateful agent all lie in one group of
seatings and one block of games. Their results are summed in a small grid of cells: blocks take
turns at its ROWS, and groups at its columns. Different cells then share nothing.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from arena.stats.intervals import Array, Spread, critical_t, spread_of_cells, spread_of_games
from arena.stats.tally import PER_BIG_BLIND

ROWS, MAX_COLUMNS = 32, 64
REAL, ADJUSTED, LUCK = range(3)  # the kinds of profit that are summed
MIN_STRETCHES = 6  # with fewer independent ones, there is no interval
ENOUGH_STRETCHES = 30  # to meet a kind of instance that comes up one time in ten
ENOUGH_BIG_POTS = 20  # with fewer, an interval leaves room for those that have not come up
INSTANCE_SWING = 2  # in big blinds per hand: the room left for an instance unlike any so far
FALSE_SUSPICIONS = 0.002  # how often chance alone may get an honest field a remark on its luck


class Margins(NamedTuple):
    """Half of the 95% interval of an agent's total profit, or None if the run cannot tell."""

    real: float | None = None
    adjusted: float | None = None
    widened: bool = False  # for want of big pots
    stretches: int | None = None  # how many independent ones they rest on


@dataclass(frozen=True)
class Sampling:
    """The default is that of a file of hands, where each hand is a game of its own."""

    columns: int = 0  # 0 if there are no cells
    stratified: bool = False  # whether a column has the same line-ups in every block
    longest_stretch: Callable[[int], int] | None = None  # in a run of so many games
    big_pot: float = 0  # in big blinds: how far one rare deal could move an agent's total
    never_at_risk: Collection[int] = ()  # agents that cannot be in a big pot

    def uses_cells(self, games: int) -> bool:
        """Without stateful agents, games are independent too, and soon there are enough."""
        return bool(self.columns) and (self.longest_stretch is not None or games < ROWS)

    def margins(
        self, agent: int, games: int, sums: Array, cells: Array, big_pots: float
    ) -> Margins:
        """From an agent's running `sums[kind]` and its `cells[row, column]`."""
        real, adjusted = (self._spread(games, sums[kind], cells, kind) for kind in (REAL, ADJUSTED))
        at_risk = big_pots < ENOUGH_BIG_POTS and agent not in self.never_at_risk
        rare = self.big_pot * PER_BIG_BLIND * at_risk
        if self.longest_stretch is None:
            if real is None or adjusted is None:
                return Margins()
            widened = adjusted.margin(rare) > adjusted.margin()
            return Margins(real.margin(rare), adjusted.margin(rare), widened)
        if real is None or adjusted is None or real.units < MIN_STRETCHES:
            return Margins(stretches=int(real.units if real else cells.any()))
        rare = max(rare, INSTANCE_SWING * PER_BIG_BLIND * self.longest_stretch(games))
        margins = [spread.margin(max(rare, spread.outlier)) for spread in (real, adjusted)]
        return Margins(margins[REAL], margins[ADJUSTED], stretches=int(real.units))

    def _spread(self, games: int, sums: Array, cells: Array, kind: int) -> Spread | None:
        if not self.uses_cells(games):
            return spread_of_games(sums)
        hands = cells[..., 0]
        spread = spread_of_cells(hands, cells[..., 1 + kind], self.stratified)
        if spread is None:
            return None if self.longest_stretch else spread_of_games(sums)
        # A checkpoint of version 1 has no cells, so those played since stand for all hands.
        return spread._replace(error=spread.error * float(sums[1] / hands.sum()) ** 0.5)

    def is_too_lucky(self, luck_sums: Array, agents: int) -> bool:
        """Whether the cards favoured an agent by more than they could if it did not know them.

        Luck has mean zero whatever came before, so even a learner's games are uncorrelated.
        """
        spread = spread_of_games(luck_sums)
        if spread is None or not self.big_pot or spread.freedom < 2:
            return False
        by_chance = critical_t(FALSE_SUSPICIONS / agents, spread.freedom) * spread.error
        return bool(luck_sums[2] > by_chance + 3 * self.big_pot * PER_BIG_BLIND)
