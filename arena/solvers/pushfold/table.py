"""Exact all-in equities between the 169 starting hands, over all boards, with card removal."""

import io
import math
from collections import Counter
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena._util.files import write_atomically
from arena.cards.matchups import add_wins
from arena.cards.ranges import CLASSES, COMBO_CLASSES, COMBOS

Floats: TypeAlias = NDArray[np.float64]

WINS_FILE = Path(__file__).parent.parent / "data" / "preflop_wins.npy"
BOARDS = math.comb(48, 5)


@cache
def matchup_counts() -> NDArray[np.int64]:
    """The ways to deal class a to one player and class b to the other."""
    masks = np.array([1 << high | 1 << low for high, low in COMBOS])
    classes = np.array(COMBO_CLASSES)
    counts = np.zeros((len(CLASSES), len(CLASSES)), dtype=np.int64)
    for mask, cell in zip(masks, classes, strict=True):
        counts[cell] += np.bincount(classes[masks & mask == 0], minlength=len(CLASSES))
    return counts


@cache
def matchup_edges() -> Floats:
    """How much more often class a wins than loses against class b: twice its equity, minus 1."""
    wins = np.load(WINS_FILE, allow_pickle=False)
    edges: Floats = (wins - wins.T) / (matchup_counts() * BOARDS)
    return edges


def count_wins() -> NDArray[np.int32]:
    """On how many deals, boards included, class a beats class b. It takes some seconds."""
    wins = np.zeros((len(CLASSES), len(CLASSES)), dtype=np.int64)
    for suits, count in _boards_up_to_suits().items():
        board = [
            4 * rank + suit
            for suit, ranks in enumerate(suits)
            for rank in range(13)
            if ranks >> rank & 1
        ]
        add_wins(board, count, wins)
    return wins.astype(np.int32)


def _boards_up_to_suits() -> Counter[tuple[int, ...]]:
    """Renaming the suits of a board moves no hand out of its class, so one stands for them all."""
    boards: Counter[tuple[int, ...]] = Counter()
    for board in combinations(range(52), 5):
        suits = [0, 0, 0, 0]
        for card in board:
            suits[card & 3] |= 1 << (card >> 2)
        boards[tuple(sorted(suits))] += 1
    return boards


def rebuild() -> None:
    """Compute the shipped table again."""
    buffer = io.BytesIO()
    np.save(buffer, count_wins().astype("<i4"))
    write_atomically(WINS_FILE, buffer.getvalue())
