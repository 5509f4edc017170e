"""What the search knows of a board: 32 buckets of hands, and how they fare against each other."""

from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena._util.archive import Arrays
from arena._util.cached_arrays import cached_arrays
from arena.cards.ranges import COMBO_CLASSES
from arena.cards.rng import Rng
from arena.cards.suits import canonical_suits, rename, renamed_combos
from arena.solvers.search.runouts import Runouts
from arena.solvers.search.vectors import BUCKETS

Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
BoardCards: TypeAlias = tuple[int, ...]

# The weaker buckets come in pairs of like strength: steady hands, then draws.
PAIRED = 22
# The percentiles between buckets. Big pots are played among the best hands, so those are finest.
EDGES = np.array(
    [0.04 * step for step in range(1, PAIRED + 1)]
    + [0.905, 0.925, 0.945, 0.96, 0.972, 0.982, 0.99, 0.995, 0.998],
    np.float32,
)
PREFLOP_DECKS = 400  # each is dealt out as ten boards
FLOP_LAPS = 4  # each lap turns every card once and rivers it once

_CACHE_VERSION = 1  # raise it with any change to the views
_STAYS = np.eye(BUCKETS, dtype=np.float32)
_RIVER_LOSES = (np.triu(np.ones_like(_STAYS)) - _STAYS / 2).astype(np.float32)


class BoardView(NamedTuple):
    bucket_of: NDArray[np.uint8]
    """By combo, weak to strong; `BUCKETS` for a combo that clashes with the board."""
    loses: Floats
    """[one, other]: the share of a showdown that `other` takes from `one`."""
    to_river: Floats
    """[bucket, river bucket]: the chance of ending there."""
    sizes: Floats
    """By bucket: how many combos it has."""


@lru_cache(maxsize=2048)  # the boards of one stretch of deals, which other seatings meet again
def view_of(board: BoardCards) -> BoardView:
    """Boards that differ only in the names of their suits share the work."""
    suits = canonical_suits(board)
    plain = tuple(sorted(rename(board, suits)))
    bucket_of, loses, to_river, sizes = early_views().get(plain) or _late_view(plain)
    return BoardView(bucket_of.take(renamed_combos(suits)), loses, to_river, sizes)


@cache
def early_views() -> dict[BoardCards, BoardView]:
    """Those of no board and of all 1,755 flops. The first time on a machine takes a second."""
    arrays = cached_arrays("flop views", _CACHE_VERSION, _build_early_views)
    boards = [(), *map(tuple, arrays["flops"].tolist())]
    views = map(BoardView, *(arrays[name] for name in BoardView._fields))
    return dict(zip(boards, views, strict=True))


def _build_early_views() -> Arrays:
    every_flop = combinations(range(52), 3)
    flops = sorted({tuple(sorted(rename(flop, canonical_suits(flop)))) for flop in every_flop})
    parts = zip(*map(_build_view, [(), *flops]), strict=True)
    stacked = dict(zip(BoardView._fields, map(np.stack, parts), strict=True))
    return stacked | {"flops": np.array(flops, np.uint8)}


def _runouts(board: BoardCards) -> NDArray[np.uint8]:
    """Whole boards: all of them from the turn on, and before it a fixed, even sample."""
    if len(board) == 5:
        return np.array([board], np.uint8)
    deck = [card for card in range(52) if card not in board]
    rng = Rng(sum(1 << card for card in board))
    if not board:
        decks = [rng.sample(deck, 50) for _ in range(PREFLOP_DECKS)]
        return np.array(decks, np.uint8).reshape(-1, 5)
    laps = FLOP_LAPS if len(board) == 3 else 1
    boards = np.empty((laps, len(deck), 5), np.uint8)
    boards[..., : len(board)] = board
    if len(board) == 3:
        rng.shuffle(deck)
        boards[..., 3] = [deck[lap:] + deck[:lap] for lap in range(1, laps + 1)]
    boards[..., 4] = deck
    return boards.reshape(-1, 5)


def _build_view(board: BoardCards) -> BoardView:
    runouts = Runouts(_runouts(board), len(board))
    moments = runouts.moments()
    sizes = moments[0]
    if not board:  # each combo is a kind, but those of one class differ only by the sample's luck
        moments = np.array([np.bincount(COMBO_CLASSES, row)[COMBO_CLASSES,] for row in moments])
    mean, mean_square = moments[1:] / np.maximum(moments[0], 1)
    if len(board) == 5:
        return _view(EDGES.searchsorted(mean), runouts, _RIVER_LOSES, _STAYS)
    # Going by the mean square values a draw above its equity.
    buckets = _part_draws(mean_square, mean_square - mean * mean, sizes)
    wins, arrivals = runouts.compare(buckets.astype(np.uint8), EDGES) + np.float32(1e-6)
    return _view(
        buckets,
        runouts,
        np.ascontiguousarray(wins.T / (wins + wins.T)),
        np.ascontiguousarray((arrivals / arrivals.sum(axis=0)).T),
    )


def _view(
    buckets: NDArray[np.intp], runouts: Runouts, loses: Floats, to_river: Floats
) -> BoardView:
    by_combo = np.concatenate((buckets, (BUCKETS,))).astype(np.uint8).take(runouts.kinds_by_combo())
    sizes = np.bincount(by_combo, minlength=BUCKETS)[:BUCKETS].astype(np.float32)
    return BoardView(by_combo, loses, to_river, sizes)


def _part_draws(strength: Doubles, variance: Doubles, sizes: Doubles) -> NDArray[np.intp]:
    """Buckets by strength, with each weaker pair of them split again by variance."""
    order = strength.argsort(kind="stable")
    ahead = sizes[order].cumsum()
    limits = strength[order][ahead.searchsorted(EDGES * ahead[-1])]
    buckets = limits.searchsorted(strength, side="right")
    pairs = buckets // 2
    typical = np.bincount(pairs, variance * sizes) / np.maximum(np.bincount(pairs, sizes), 1)
    split: NDArray[np.intp] = np.where(variance > typical[pairs], 2 * pairs + 1, 2 * pairs)
    return np.where(buckets < PAIRED, split, buckets)


_late_view = lru_cache(maxsize=2048)(_build_view)  # a view takes 10 kB
