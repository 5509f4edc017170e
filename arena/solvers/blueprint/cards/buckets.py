"""The card abstraction: 169 classes before the flop, then buckets from cached tables."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arena._util.archive import Arrays
from arena._util.cached_arrays import cache_path, cached_arrays
from arena.cards.ranges import COMBO_CLASSES, class_of
from arena.errors import InputError
from arena.solvers.blueprint.cards.card_tables import CardTables
from arena.solvers.blueprint.cards.clustering import CLUSTERS, STREETS, OnProgress, build_tables

TABLE_BYTES = 41 * 10**6

_NAME, _VERSION = "card tables", 1
_CLASSES = np.array(COMBO_CLASSES, np.uint8)
_CLASSES.setflags(write=False)
_loaded: dict[Path, tuple[CardTables, Arrays]] = {}


class Buckets:
    """Sorts hands into `count` buckets on each street after the flop, weakest first."""

    def __init__(self, tables: CardTables, arrays: Arrays, count: int) -> None:
        self.tables, self.count = tables, count
        self.of_cluster = np.stack([_merge_clusters(arrays, street, count) for street in STREETS])
        self.checksum = zlib.crc32(self.of_cluster.tobytes())
        self._of_cluster: list[list[int]] = self.of_cluster.tolist()

    def of_hand(self, hole: Sequence[int], board: Sequence[int]) -> int:
        """The bucket of two hole cards; without a board, their place in `CLASSES`."""
        if not board:
            return class_of(*hole)
        return self._of_cluster[len(board) - 3][self.tables.of_hand(hole, board)]

    def of_range(self, board: Sequence[int]) -> NDArray[np.uint8]:
        """The bucket of each of `COMBOS`; arbitrary for those that clash with the board."""
        if not board:
            return _CLASSES
        clusters = self.tables.of_range(board)
        buckets: NDArray[np.uint8] = self.of_cluster[len(board) - 3].take(clusters)
        return buckets


def load_buckets(count: int, progress: OnProgress | None = None) -> Buckets:
    """The abstraction with `count` buckets. The tables serve every count and are built once."""
    if not 1 <= count <= CLUSTERS:
        raise InputError(f"buckets must be from 1 to {CLUSTERS}, not {count}")
    path = cache_path(_NAME, _VERSION)
    if path not in _loaded:
        arrays = cached_arrays(_NAME, _VERSION, lambda: build_tables(progress or _ignore))
        streets = [(arrays[f"{name}_keys"], arrays[f"{name}_clusters"]) for name in STREETS]
        _loaded[path] = CardTables(streets), arrays
    return Buckets(*_loaded[path], count)


def _ignore(done: int, total: int) -> None:
    pass


def _merge_clusters(arrays: Arrays, street: str, count: int) -> NDArray[np.uint8]:
    """The bucket of each cluster: undo all but the first cuts, and number by mean level."""
    owners = np.arange(CLUSTERS)
    for cluster in range(count, CLUSTERS):
        owners[cluster] = owners[arrays[f"{street}_parents"][cluster]]
    hands, levels = (np.bincount(owners, sums) for sums in arrays[f"{street}_levels"])
    ranks = np.argsort(np.argsort(levels / np.maximum(hands, 1), kind="stable"))
    return ranks[owners].astype(np.uint8)
