"""Adds up a league's matches, for any subset of its entries. Matches are independent."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from arena.stats import intervals, tally
from arena.stats.intervals import Array
from arena.stats.running_totals import Batch, RunningTotals
from arena.stats.sampling import ADJUSTED, REAL, ROWS, Sampling
from arena.stats.standing import Standing

LineUp: TypeAlias = tuple[str, ...]
"""The names at one table, sorted."""


class MatchRecord(NamedTuple):
    """What one line-up's match leaves. Each array has a row for each entry."""

    counts: Array
    sums: Array
    corrections: Array
    cells: Array  # hands, real and adjusted profit, in ROWS independent parts
    bank: Array  # the seconds used, and the decisions that found it empty

    @classmethod
    def of(cls, batch: Batch, block_of: Callable[[int], int], bank: Array) -> "MatchRecord":
        games, entries = batch.results.shape[:2]
        totals = RunningTotals(entries)
        totals.add(batch.counts, batch.results)
        cells = np.zeros((ROWS, entries, 3))
        np.add.at(cells, [block_of(game) % ROWS for game in range(games)], batch.results)
        sums = totals.to_arrays()["sums"]
        return cls(np.array(batch.counts), sums, batch.corrections, cells.swapaxes(0, 1), bank)


@dataclass(frozen=True)
class MatchSampling(Sampling):
    def uses_cells(self, games: int) -> bool:
        return True


def standings(
    names: Sequence[str],
    records: Mapping[LineUp, MatchRecord],
    games: int,
    sampling: Callable[[int], Sampling],
) -> list[Standing]:
    """`sampling` gives that of a grid with so many columns, one for each match of an entry.

    If line-ups were drawn, it is not stratified, and a whole match is one observation.
    """
    line_ups = sorted(records)  # the order of addition decides the last bit
    seats = np.array([[names.index(name) for name in line_up] for line_up in line_ups]).ravel()
    counts, sums, corrections, cells, _ = (
        np.concatenate(part) for part in zip(*(records[each] for each in line_ups), strict=True)
    )
    chosen = sampling(max(Counter(seats.tolist()).values()))
    totals = RunningTotals(len(names), chosen)
    arrays = totals.to_arrays()
    for agent in np.unique(seats):
        own = seats == agent
        arrays["counts"][agent], arrays["sums"][agent] = counts[own].sum(0), sums[own].sum(0)
        arrays["corrections"][agent, :, 0] = corrections[own, :, 0].sum(0)
        arrays["corrections"][agent, :, 1] = 0  # a league's hands have no common numbers
        grid = cells[own] if chosen.stratified else cells[own].sum(1, keepdims=True)
        arrays["cells"][: grid.shape[1], : len(grid), agent] = grid.swapaxes(0, 1)
    totals.restore(arrays | {"at": np.array([games, 1])})
    return totals.standings(names, rank_failing=True)


def cross_table(
    names: Collection[str], records: Mapping[LineUp, MatchRecord], adjusted: bool
) -> dict[str, dict[str, float]]:
    """For each entry and each rival, its big blinds per hand at the tables that they shared."""
    sums: dict[str, dict[str, Array]] = {name: {} for name in names}
    for line_up in sorted(records):
        own_sums = records[line_up].sums[:, ADJUSTED if adjusted else REAL]
        for name, own in zip(line_up, own_sums, strict=True):
            for rival in set(line_up) - {name}:
                sums[name][rival] = sums[name].get(rival, 0) + own
    scale = tally.PER_BIG_BLIND
    return {
        name: {rival: intervals.rate_of(row[rival], scale) for rival in names if rival in row}
        for name, row in sums.items()
    }
