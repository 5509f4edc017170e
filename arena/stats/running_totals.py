"""Running totals of whole games, from which a ledger can be read at any time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.records import CORRECTIONS, POSITIONS, Correction
from arena.stats import intervals, tally
from arena.stats.intervals import Array
from arena.stats.sampling import ADJUSTED, LUCK, REAL, ROWS, Sampling
from arena.stats.standing import CommonCorrection, PositionResult, Standing, fails_too_often

MAX_CURVE_POINTS = 400
MAX_RIVALS_LISTED = 100  # on each side; a file of real hands can have thousands of players


class Batch(NamedTuple):
    """A Tally's arrays for some games of a run."""

    counts: Array
    results: Array
    corrections: Array
    cells: Array  # `[block, column, agent]`, as arena.stats.sampling describes them
    first_block: int

    def merged(self, other: "Batch") -> "Batch":
        """With other seatings of the same games."""
        return self._replace(
            counts=self.counts + other.counts,
            results=self.results + other.results,
            corrections=_merged_corrections(self.corrections, other.corrections),
            cells=self.cells + other.cells,
        )


def _merged_corrections(one: Array, other: Array) -> Array:
    times, first = one[..., 0] + other[..., 0], np.minimum(one[..., 1], other[..., 1])
    return np.stack([times, first], axis=-1)


class Curves(NamedTuple):
    """Cumulative profit in big blinds, `[point, agent]`, after `games[point]` games."""

    games: NDArray[np.int64]
    real: Array
    adjusted: Array


class RunningTotals:
    """Games must come in order. The totals then do not depend on how they were batched."""

    def __init__(self, agents: int, sampling: Sampling | None = None) -> None:
        self.games = 0
        self._sampling = sampling or Sampling()
        self._counts = np.zeros((agents, tally.COLUMNS))
        self._sums = np.zeros((agents, 3, intervals.SUMS))  # REAL, ADJUSTED and LUCK
        self._curve = np.zeros((1, agents, 2))  # a point for every `_stride` games
        self._stride = 1
        # Only `add_batch` fills these two.
        self._cells = np.zeros((ROWS, self._sampling.columns, agents, 3))
        self._corrections = np.tile([0, np.inf], (agents, len(CORRECTIONS), 1))

    def make_room(self, agents: int) -> None:
        if agents <= len(self._counts):
            return
        more = (0, agents + agents // 4 - len(self._counts))
        self._counts = np.pad(self._counts, (more, (0, 0)))
        self._sums = np.pad(self._sums, (more, (0, 0), (0, 0)))
        self._curve = np.pad(self._curve, ((0, 0), more, (0, 0)))
        self._cells = np.pad(self._cells, ((0, 0), (0, 0), more, (0, 0)))

    def add_batch(self, batch: Batch) -> None:
        self.add(batch.counts, batch.results)
        self._corrections = _merged_corrections(self._corrections, batch.corrections)
        self._cells[(batch.first_block + np.arange(len(batch.cells))) % ROWS] += batch.cells

    def add(self, counts: Array, results: Array, agents: Sequence[int] | None = None) -> None:
        """Add a Tally's arrays, whose rows are these `agents`, or all of them."""
        rows = np.arange(len(self._counts)) if agents is None else np.asarray(agents, dtype=int)
        self._counts[rows] += counts
        profits = np.concatenate([results[..., 1:], results[..., 1:2] - results[..., 2:]], -1)
        terms = intervals.terms(np.repeat(results[..., :1], 3, -1), profits)
        terms[0] += self._sums[rows]
        running = np.cumsum(terms, axis=0)
        before, self.games = self.games, self.games + len(results)
        while self.games // self._stride >= MAX_CURVE_POINTS:
            self._curve, self._stride = self._curve[::2], 2 * self._stride
        marked = running[-(before + 1) % self._stride :: self._stride, :, :LUCK, 2]
        if len(marked):
            points = np.repeat(self._sums[None, :, :LUCK, 2], len(marked), axis=0)
            points[:, rows] = marked
            self._curve = np.concatenate([self._curve, points])
        self._sums[rows] = running[-1]

    def curves(self) -> Curves:
        games, points = np.arange(len(self._curve)) * self._stride, self._curve
        if games[-1] != self.games:
            games = np.append(games, self.games)
            points = np.concatenate([points, self._sums[None, :, :LUCK, 2]])
        points = points / tally.PER_BIG_BLIND
        return Curves(games, points[..., 0], points[..., 1])

    def errors(self, agent: int) -> int:
        return int(self._counts[agent, tally.ERRORS])

    def decisions(self, agent: int) -> int:
        return self.errors(agent) + int(self._counts[agent, tally.ANSWERS])

    def standings(
        self, names: Sequence[str], *, adjust: bool = True, rank_failing: bool = False
    ) -> list[Standing]:
        """The agents that have played, best first.

        One that fails too often is not ranked. With `rank_failing` it is, unless it never acted.
        """
        adjusted = adjust and not self._counts[:, tally.UNADJUSTED].any()
        lines = []
        for agent, name in enumerate(names):
            if self._counts[agent, tally.HANDS]:
                errors, decisions = self.errors(agent), self.decisions(agent)
                is_excused = rank_failing and errors < decisions
                ranked = is_excused or not fails_too_often(errors, decisions)
                lines.append(self._standing(agent, name, adjusted, ranked))
        lines.sort(key=lambda line: (not line.ranked, -line.rate, line.name))
        return [
            replace(line, not_separated_from=_overlapping(lines, rank))
            for rank, line in enumerate(lines)
        ]

    def _standing(self, agent: int, name: str, adjusted: bool, ranked: bool) -> Standing:
        counts, sums, scale = self._counts[agent].tolist(), self._sums[agent], tally.PER_BIG_BLIND

        def percent(column: int) -> float | None:
            return 100 * counts[column] / counts[column + 1] if counts[column + 1] else None

        margins = self._sampling.margins(
            agent, self.games, sums, self._cells[:, :, agent], counts[tally.BIG_POTS]
        )
        seats = zip(
            POSITIONS, counts[tally.POSITION_HANDS :], counts[tally.POSITION_PROFIT :], strict=False
        )
        return Standing(
            name=name,
            hands=int(counts[tally.HANDS]),
            profit=counts[tally.PROFIT] / tally.PER_AMOUNT,
            bb_per_hand=intervals.rate_of(sums[REAL], scale),
            ci95=intervals.interval_of(sums[REAL], margins.real, scale),
            adjusted_bb_per_hand=intervals.rate_of(sums[ADJUSTED], scale) if adjusted else None,
            adjusted_ci95=intervals.interval_of(
                sums[ADJUSTED], margins.adjusted if adjusted else None, scale
            ),
            vpip=percent(tally.VPIP),
            pfr=percent(tally.PFR),
            three_bet=percent(tally.THREE_BET),
            aggression=counts[tally.RAISES] / counts[tally.CALLS] if counts[tally.CALLS] else None,
            cbet=percent(tally.CBET),
            went_to_showdown=percent(tally.SHOWDOWN),
            won_at_showdown=percent(tally.SHOWDOWN_WON),
            corrections=int(counts[tally.CORRECTIONS]),
            decisions=self.decisions(agent),
            errors=self.errors(agent),
            ranked=ranked,
            by_position={
                position: PositionResult(int(hands), profit / (hands * scale))
                for position, hands, profit in seats
                if hands
            },
            widened=margins.widened,
            stretches=margins.stretches,
            too_lucky=self._sampling.is_too_lucky(sums[LUCK], len(self._counts)),
            commonest_correction=self._commonest_correction(agent),
            rake=counts[tally.RAKE] / tally.PER_AMOUNT,
            not_separated_from=[],  # known once all lines are in order
            # What only a run knows:
            first_error=None,
            sees_all_cards=False,
            file=None,
        )

    def _commonest_correction(self, agent: int) -> CommonCorrection | None:
        rows = self._corrections[agent].tolist() if agent < len(self._corrections) else ()
        made = [
            CommonCorrection(kind.value, kind.played_as, int(times), int(first))
            for kind, (times, first) in zip(CORRECTIONS, rows, strict=False)
            if times and kind and kind is not Correction.ERROR
        ]
        return max(made, key=lambda each: each.times, default=None)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        arrays = {"counts": self._counts, "sums": self._sums, "curve": self._curve}
        arrays |= {"cells": self._cells, "corrections": self._corrections}
        progress = np.array([self.games, self._stride])
        return {name: array.copy() for name, array in arrays.items()} | {"at": progress}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._counts[:], self._sums[:] = arrays["counts"], arrays["sums"]
        self._curve = arrays["curve"].reshape(-1, len(self._counts), 2)
        self.games, self._stride = arrays["at"].tolist()
        if "cells" in arrays:  # a checkpoint of version 1 has neither
            self._cells[:], self._corrections[:] = arrays["cells"], arrays["corrections"]


def _overlapping(lines: list[Standing], rank: int) -> list[str]:
    own = lines[rank].interval
    return [
        other.name
        for other in lines[max(rank - MAX_RIVALS_LISTED, 0) : rank + MAX_RIVALS_LISTED + 1]
        if other is not lines[rank]
        and other.ranked
        and lines[rank].ranked
        and not (own and (theirs := other.interval) and (own[0] > theirs[1] or theirs[0] > own[1]))
    ]
