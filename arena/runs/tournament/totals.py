"""Who won what in many tournaments, each of which is one observation."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.runs.tournament.standing import PrizeStanding
from arena.stats.intervals import student_t
from arena.stats.standing import Interval, fails_too_often

_SHARE, _SQUARE, _AS_SAID, _CORRECTED, _FAILED, _PLACES = range(6)  # the columns of the totals
_PADDING = 2  # results of each extreme that an interval adds to the real ones


class Outcome(NamedTuple):
    """One tournament, by seat."""

    seating: tuple[int, ...]
    places: tuple[int, ...]
    prizes: tuple[float, ...]
    decisions: tuple[tuple[int, int, int], ...]
    hands: int


class PrizeTotals:
    """Tournaments must come in order. The totals then do not depend on how they were batched."""

    def __init__(self, agents: int, players: int, payouts: Sequence[float]) -> None:
        self.tournaments = self.hands = 0
        self._pool = math.fsum(payouts)
        last = payouts[-1] if len(payouts) == players else 0
        self._extremes = last / self._pool, payouts[0] / self._pool
        self._rows = [[0.0] * (_PLACES + players) for _ in range(agents)]

    def add(self, outcome: Outcome) -> None:
        self.tournaments += 1
        self.hands += outcome.hands
        seats = zip(outcome.seating, outcome.places, outcome.prizes, outcome.decisions, strict=True)
        for agent, place, prize, (as_said, corrected, failed) in seats:
            row, share = self._rows[agent], prize / self._pool
            row[_SHARE] += share
            row[_SQUARE] += share * share
            row[_AS_SAID] += as_said
            row[_CORRECTED] += corrected
            row[_FAILED] += failed
            row[_PLACES + place - 1] += 1

    def standings(self, names: Sequence[str]) -> list[PrizeStanding]:
        """Best first."""
        lines = [self._standing(name, row) for name, row in zip(names, self._rows, strict=True)]
        lines.sort(key=lambda line: (not line.ranked, -(line.prize_share or 0), line.name))
        return [replace(line, not_separated_from=_overlapping(line, lines)) for line in lines]

    def _standing(self, name: str, row: list[float]) -> PrizeStanding:
        places = [int(count) for count in row[_PLACES:]]
        played = sum(places)
        decisions = int(row[_AS_SAID] + row[_CORRECTED] + row[_FAILED])
        return PrizeStanding(
            name=name,
            tournaments=played,
            prize_share=row[_SHARE] / played if played else None,
            ci95=self._interval(played, row[_SHARE], row[_SQUARE]) if played else None,
            places=places,
            decisions=decisions,
            corrections=int(row[_CORRECTED]),
            errors=int(row[_FAILED]),
            ranked=played > 0 and not fails_too_often(row[_FAILED], decisions),
            not_separated_from=[],  # known once all lines are in order
            # What only a run knows:
            first_error=None,
            sees_all_cards=False,
            file=None,
        )

    def _interval(self, played: int, total: float, squares: float) -> Interval:
        """Agresti and Coull's, for shares: it allows for prizes that have not come up yet."""
        (least, most), count = self._extremes, played + 2 * _PADDING
        centre = (total + _PADDING * (least + most)) / count
        variance = (squares + _PADDING * (least**2 + most**2)) / count - centre**2
        margin, mean = student_t(count - 1) * math.sqrt(max(variance, 0) / count), total / played
        return min(max(centre - margin, least), mean), max(min(centre + margin, most), mean)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {"rows": np.array(self._rows), "at": np.array([self.tournaments, self.hands])}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._rows = arrays["rows"].astype(float).reshape(np.shape(self._rows)).tolist()
        self.tournaments, self.hands = map(int, arrays["at"])


def _overlapping(line: PrizeStanding, lines: list[PrizeStanding]) -> list[str]:
    if not (line.ranked and (own := line.ci95)):
        return []
    rivals = [(other.name, other.ci95) for other in lines if other.ranked and other is not line]
    return [name for name, ends in rivals if ends and own[0] <= ends[1] and ends[0] <= own[1]]
