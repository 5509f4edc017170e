"""Running totals of whole games, from which a ledger can be read at any time."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.records import POSITIONS
from arena.stats import intervals, tally
from arena.stats.ledger import PositionResult, Standing

Array = NDArray[np.float64]
MAX_CURVE_POINTS = 400
MAX_RIVALS_LISTED = 100  # on each side; a file of real hands can have thousands of players


class Curves(NamedTuple):
    """Cumulative profit in big blinds, `[point, agent]`, after `games[point]` games."""

    games: NDArray[np.int64]
    real: Array
    adjusted: Array


class RunningTotals:
    """Games must come in order. The totals then do not depend on how they were batched."""

    def __init__(self, agents: int) -> None:
        self.games = 0
        self._counts = np.zeros((agents, tally.COLUMNS))
        self._sums = np.zeros((agents, 2, intervals.SUMS))  # real, then adjusted
        self._curve = np.zeros((1, agents, 2))  # a point for every `_stride` games
        self._stride = 1

    def make_room(self, agents: int) -> None:
        if agents <= len(self._counts):
            return
        more = (0, agents + agents // 4 - len(self._counts))
        self._counts = np.pad(self._counts, (more, (0, 0)))
        self._sums = np.pad(self._sums, (more, (0, 0), (0, 0)))
        self._curve = np.pad(self._curve, ((0, 0), more, (0, 0)))

    def add(self, counts: Array, results: Array, agents: Sequence[int] | None = None) -> None:
        """Add a Tally's arrays, whose rows are these `agents`, or all of them."""
        rows = np.arange(len(self._counts)) if agents is None else np.asarray(agents, dtype=int)
        self._counts[rows] += counts
        terms = intervals.terms(np.repeat(results[..., :1], 2, -1), results[..., 1:])
        terms[0] += self._sums[rows]
        running = np.cumsum(terms, axis=0)
        before, self.games = self.games, self.games + len(results)
        while self.games // self._stride >= MAX_CURVE_POINTS:
            self._curve, self._stride = self._curve[::2], 2 * self._stride
        marked = running[-(before + 1) % self._stride :: self._stride, :, :, 2]
        if len(marked):
            points = np.repeat(self._sums[None, :, :, 2], len(marked), axis=0)
            points[:, rows] = marked
            self._curve = np.concatenate([self._curve, points])
        self._sums[rows] = running[-1]

    def curves(self) -> Curves:
        games, points = np.arange(len(self._curve)) * self._stride, self._curve
        if games[-1] != self.games:
            games = np.append(games, self.games)
            points = np.concatenate([points, self._sums[None, :, :, 2]])
        points = points / tally.PER_BIG_BLIND
        return Curves(games, points[..., 0], points[..., 1])

    def standings(self, names: Sequence[str], peekers: Collection[str] = ()) -> list[Standing]:
        """The agents that have played, best first."""
        adjusted = not self._counts[:, tally.UNADJUSTED].any()
        lines = [
            _standing(name, counts.tolist(), sums, adjusted, name in peekers)
            for name, counts, sums in zip(names, self._counts, self._sums, strict=False)
            if counts[tally.HANDS]
        ]
        lines.sort(key=lambda line: (-line.rate, line.name))
        return [
            replace(line, not_separated_from=_overlapping(lines, rank))
            for rank, line in enumerate(lines)
        ]

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        progress = np.array([self.games, self._stride])
        return {"counts": self._counts, "sums": self._sums, "curve": self._curve, "at": progress}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._counts[:], self._sums[:] = arrays["counts"], arrays["sums"]
        self._curve = arrays["curve"].reshape(-1, len(self._counts), 2)
        self.games, self._stride = arrays["at"].tolist()


def _overlapping(lines: list[Standing], rank: int) -> list[str]:
    own = lines[rank].interval
    return [
        other.name
        for other in lines[max(rank - MAX_RIVALS_LISTED, 0) : rank + MAX_RIVALS_LISTED + 1]
        if other is not lines[rank]
        and not (own and (theirs := other.interval) and (own[0] > theirs[1] or theirs[0] > own[1]))
    ]


def _standing(name: str, counts: list[float], sums: Array, adjusted: bool, peeks: bool) -> Standing:
    def percent(column: int) -> float | None:
        return 100 * counts[column] / counts[column + 1] if counts[column + 1] else None

    rate, interval = intervals.estimate(sums[0], tally.PER_BIG_BLIND)
    fair = intervals.estimate(sums[1], tally.PER_BIG_BLIND) if adjusted else (None, None)
    seats = zip(
        POSITIONS, counts[tally.POSITION_HANDS :], counts[tally.POSITION_PROFIT :], strict=False
    )
    return Standing(
        name=name,
        hands=int(counts[tally.HANDS]),
        profit=counts[tally.PROFIT] / tally.PER_AMOUNT,
        bb_per_hand=rate,
        ci95=interval,
        adjusted_bb_per_hand=fair[0],
        adjusted_ci95=fair[1],
        vpip=percent(tally.VPIP),
        pfr=percent(tally.PFR),
        three_bet=percent(tally.THREE_BET),
        aggression=counts[tally.RAISES] / counts[tally.CALLS] if counts[tally.CALLS] else None,
        cbet=percent(tally.CBET),
        went_to_showdown=percent(tally.SHOWDOWN),
        won_at_showdown=percent(tally.SHOWDOWN_WON),
        corrections=int(counts[tally.CORRECTIONS]),
        errors=int(counts[tally.ERRORS]),
        by_position={
            position: PositionResult(int(hands), profit / (hands * tally.PER_BIG_BLIND))
            for position, hands, profit in seats
            if hands
        },
        sees_all_cards=peeks,
    )
