"""Building the card tables: every hand's outlook on every board, cut into nested clusters."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.solvers.blueprint.cards.card_tables import (
    COLUMNS,
    IMPOSSIBLE,
    average_outlooks,
    next_boards,
    river_outlooks,
)

CLUSTERS = 256
BOARDS = 1_755 + 16_432 + 42_783  # flops, turns and rivers that play differently
STREETS = {"flop": 3, "turn": 4, "river": 5}

OnProgress: TypeAlias = Callable[[int, int], None]
"""Called with the work done and the work in all."""

_SPREAD_WEIGHT = 2  # so that even a dozen buckets part draws from made hands of equal equity
_ROWS_AT_ONCE = 500


def build_tables(progress: OnProgress) -> dict[str, NDArray[Any]]:
    """For each street: board keys, each hand's cluster, and how the clusters nest and rank."""
    boards = _distinct_boards()
    done = 0
    arrays: dict[str, NDArray[Any]] = {}
    keys, outlooks = np.empty(0, np.uint64), np.empty((0, 0), np.uint16)
    for street, size in reversed(STREETS.items()):
        table = np.empty((len(boards[size]), COLUMNS[size]), np.uint16)
        for row, board in enumerate(boards[size].values()):
            table[row] = (
                river_outlooks(board) if size == 5 else average_outlooks(board, keys, outlooks)
            )
            done += 1
            if done % _ROWS_AT_ONCE == 0 or done == BOARDS:
                progress(done, BOARDS)
        keys, outlooks = np.fromiter(boards[size], np.uint64), table
        cluster_of, parents, levels = _cluster(_count_outlooks(outlooks))
        arrays[f"{street}_keys"] = keys
        arrays[f"{street}_clusters"] = cluster_of[outlooks]
        arrays[f"{street}_parents"] = parents
        arrays[f"{street}_levels"] = levels
    return arrays


def _distinct_boards() -> list[dict[int, tuple[int, ...]]]:
    """For each board size, one board for each key, in the order of the keys."""
    boards: list[dict[int, tuple[int, ...]]] = [{0: ()}]
    for _ in range(5):
        found = {
            key: (*board, card)
            for board in boards[-1].values()
            for key, card in next_boards(board).items()
        }
        boards.append(dict(sorted(found.items())))
    return boards


def _count_outlooks(table: NDArray[np.uint16]) -> NDArray[np.int64]:
    counts = np.zeros(IMPOSSIBLE + 1, np.int64)
    for start in range(0, len(table), _ROWS_AT_ONCE):
        counts += np.bincount(table[start : start + _ROWS_AT_ONCE].ravel(), minlength=len(counts))
    counts[IMPOSSIBLE] = 0
    return counts


def _cluster(
    counts: NDArray[np.int64],
) -> tuple[NDArray[np.uint8], NDArray[np.uint8], NDArray[np.int64]]:
    """Halve the most scattered cluster again and again; the first n clusters are n buckets.

    Returns each outlook's cluster, the cluster that each was cut from, and each cluster's
    count of hands and sum of levels. Integer arithmetic makes all machines cut alike.
    """
    outlooks = np.flatnonzero(counts)
    weights = counts[outlooks]
    axes = np.stack([outlooks >> 8, (outlooks & 255) * _SPREAD_WEIGHT])

    def scatter(members: NDArray[np.intp]) -> tuple[int, int, int]:
        """The larger sum of squared deviations, its axis, and the mean along that axis."""
        count = int(weights[members].sum())
        sums = (axes[:, members] @ weights[members]).tolist()
        squares = (axes[:, members] ** 2 @ weights[members]).tolist()
        return max(
            (squares[axis] - sums[axis] ** 2 // count, axis, sums[axis] // count) for axis in (0, 1)
        )

    clusters = [np.arange(len(outlooks))]
    scatters = [scatter(clusters[0])]
    parents = np.zeros(CLUSTERS, np.uint8)
    while len(clusters) < CLUSTERS and max(scatters)[0]:
        parents[len(clusters)] = widest = scatters.index(max(scatters))
        _, axis, mean = scatters[widest]
        members = clusters[widest]
        above = axes[axis, members] > mean
        clusters[widest], scatters[widest] = members[~above], scatter(members[~above])
        clusters.append(members[above])
        scatters.append(scatter(members[above]))

    cluster_of = np.zeros(len(counts), np.uint8)
    levels = np.zeros((2, CLUSTERS), np.int64)
    for cluster, members in enumerate(clusters):
        cluster_of[outlooks[members]] = cluster
        levels[:, cluster] = weights[members].sum(), axes[0, members] @ weights[members]
    return cluster_of, parents, levels
