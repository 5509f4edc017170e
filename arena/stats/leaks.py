"""The spots where an agent's choice does worse than the plain alternative, beyond noise."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from arena.stats.collector import GROUPS, SPOT, START, UNKNOWN_START
from arena.stats.insights import Cell, Example, Insights
from arena.stats.intervals import student_t
from arena.stats.spots import STRENGTH_BITS, Spot

MIN_TIMES = 30  # fewer can all go one way, in a spot that pays rarely but well
MIN_TIMES_TO_SUSPECT = 10
FALSE_ALARMS = 0.025  # the most that noise may name any leak of one agent
MIN_SHARE_SEEN = 0.95


@dataclass(frozen=True)
class Leak:
    spot: Spot
    times: int
    cost: float  # big blinds in all
    margin: float  # half of its 95% interval
    clear: bool  # it stands out from noise, given how many spots were looked at
    examples: list[Example]


def margin_of(cell: Cell) -> float:
    return student_t(GROUPS - 1) * cell.error


def cards_are_seen(starts: dict[int, Cell]) -> bool:
    """Cards known only when they were shown down would give a slanted picture of every spot."""
    seen = sum(cell.hands for index, cell in starts.items() if index != UNKNOWN_START)
    return seen >= MIN_SHARE_SEEN * sum(cell.hands for cell in starts.values())


def find_leaks(insights: Insights, agent: int) -> list[Leak]:
    """Every spot whose 95% interval lies on the losing side, costliest first."""
    cells = insights.cells_of(agent, SPOT)
    if not cards_are_seen(insights.cells_of(agent, START)):
        cells = _whatever_the_cards(cells)
    bar = _bar(sum(cell.hands >= MIN_TIMES and cell.sums.any() for cell in cells.values()))
    leaks = [
        Leak(
            Spot.numbered(number),
            cell.hands,
            -cell.total,
            margin_of(cell),
            cell.hands >= MIN_TIMES and -cell.total > bar * cell.error,
            cell.examples,
        )
        for number, cell in cells.items()
        if cell.hands >= MIN_TIMES_TO_SUSPECT and -cell.total > margin_of(cell)
    ]
    return sorted(leaks, key=lambda leak: -leak.cost)


def _bar(spots: int) -> float:
    """How many standard errors make a leak: Student's t, with Bonferroni's correction."""
    z, freedom = NormalDist().inv_cdf(1 - FALSE_ALARMS / max(int(spots), 1)), GROUPS - 1
    # Wallace's bound on the tail of t, solved for t.
    return float(np.sqrt(freedom * np.expm1(z * z / (freedom - 0.5))))


def _whatever_the_cards(cells: dict[int, Cell]) -> dict[int, Cell]:
    alike = defaultdict(list)
    for number, cell in cells.items():
        alike[number | STRENGTH_BITS].append(cell)
    return {
        number: parts[0]._replace(
            hands=sum(part.hands for part in parts),
            sums=np.sum([part.sums for part in parts], axis=0),
            examples=[
                part.examples[0]
                for part in sorted(parts, key=lambda part: part.total)
                if part.examples
            ][:3]
            if len(parts) > 1
            else parts[0].examples,
        )
        for number, parts in alike.items()
    }
