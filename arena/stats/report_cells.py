"""What a report needs beyond the ledger, as a sparse table that merges exactly in any order.

A cell is a row of whole numbers, keyed by an agent, a kind and an index:

    SPOT     a spot's number     what its decisions there made, against the alternative
    START    a starting hand     what it earned, and how it entered the pot
    RIVAL    a later agent       what it won from that agent
    FAULT    a correction        (only counted)
    EXTREME  0 lost, 1 won       its profit

Amounts are summed in GROUPS columns. Hands that depend on each other, such as those that replay one
deal, share a column, so the spread between columns gives an error that they cannot shrink.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.stats import cell_collector as collector
from arena.stats.cell_collector import COUNT, GROUPS, HANDS, KEY, RANKS, SUMS, CellCollector
from arena.stats.intervals import student_t


class Example(NamedTuple):
    hand: int  # a key of `ReportCells.hands`
    move: int  # the move that it is an example of


class Cell(NamedTuple):
    hands: int
    chances: int  # this and the next two count a START's decisions before the flop
    called: int
    raised: int
    upside: float  # a SPOT's pots, or the calls that its folds saved, in big blinds
    sums: list[float]  # in big blinds
    examples: list[Example]  # the largest, then up to two drawn at random

    @property
    def total(self) -> float:
        return sum(self.sums)

    @property
    def error(self) -> float:
        """The standard error of `total`, with GROUPS - 1 degrees of freedom."""
        return math.dist(self.sums, [self.total / GROUPS] * GROUPS) * math.sqrt(
            GROUPS / (GROUPS - 1)
        )

    @property
    def margin(self) -> float:
        """Half the width of a 95% interval around `total`."""
        return student_t(GROUPS - 1) * self.error


class ReportCells(CellCollector):
    """An agent that is not followed gets no cells, and only appears in the others' hands."""

    def follows(self, agent: int) -> bool:
        return agent < self.agents or agent in self.also_followed

    def cells_of(self, agent: int, kind: int) -> dict[int, Cell]:
        keys = self.cells[:, KEY]
        rows = self.cells[(keys >> 32 == agent) & (keys & 7 == kind)].tolist()
        return {(row[KEY] & 0xFFFFFFFF) >> 3: _cell(row) for row in sorted(rows)}

    def merge(self, other: "ReportCells") -> None:
        self.absorb(other.cells, other.hands)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        self.drop_spare_hands(True)
        return {"cells": self.cells[np.argsort(self.cells[:, KEY])], **join_examples(self.hands)}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        """Load what `to_arrays` gave into a new ReportCells."""
        self.absorb(np.ascontiguousarray(arrays["cells"]), split_examples(arrays))

    def __reduce__(self) -> tuple[Any, ...]:
        return ReportCells, (self.agents,), self.to_arrays()

    __setstate__ = restore


def join_examples(hands: Mapping[int, bytes]) -> dict[str, NDArray[Any]]:
    keys = sorted(hands)
    packed = [hands[key] for key in keys]
    return {
        "marks": np.array(keys, np.int64),
        "ends": np.cumsum([len(hand) for hand in packed], dtype=np.int64),
        "records": np.frombuffer(b"".join(packed), np.uint8),
    }


def split_examples(arrays: Mapping[str, NDArray[Any]]) -> dict[int, bytes]:
    data, ends = arrays["records"].tobytes(), arrays["ends"].tolist()
    spans = zip(arrays["marks"].tolist(), [0, *ends], ends, strict=False)
    return {key: data[start:end] for key, start, end in spans}


def _cell(row: list[int]) -> Cell:
    examples = {
        hand: Example(hand, rank % collector.MAX_MOVES)
        for rank, hand in zip(row[RANKS:HANDS], row[HANDS:], strict=True)
        if hand
    }
    count, chances, called, raised, upside = row[COUNT:SUMS]
    sums = [units / collector.CELL_UNITS_PER_BB for units in row[SUMS:RANKS]]
    big_blinds = upside / collector.CELL_UNITS_PER_BB
    return Cell(count, chances, called, raised, big_blinds, sums, list(examples.values()))
