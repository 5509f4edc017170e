"""The spots where an agent's choice does worse than the plain alternative, beyond noise."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from arena.stats.cell_collector import GROUPS, SPOT, START, UNKNOWN_START
from arena.stats.intervals import critical_t, student_t
from arena.stats.report_cells import Cell, Example, ReportCells
from arena.stats.spots import FACED, SpotDescription, split_number
from arena.stats.standing import Standing

MIN_TIMES = 30
MIN_TIMES_TO_SUSPECT = 10
FALSE_ALARMS = 0.025  # how often noise alone may give an agent a clear leak
WINDFALLS = 2
MIN_SHARE_SEEN = 0.95
MOST_OF_IT = 0.8  # of a habit's cost
MAX_CLEAR, MAX_SUSPECTS = 6, 3  # that are listed
CANNOT_SEE = (
    "These hands were not played again, so an action is compared only with giving up, and a few "
    "folds with calling down. That cannot show missed value bets, missed bluffs, wrong sizes or "
    "most bad folds. For a bot, `arena leaks` finds those too."
)
_PLAYED = {
    "Folds": "fold",
    "Calls": "call",
    "Bets": "bet",
    "Raises": "raise",
    "Goes all-in": "all_in",
}

ByPlace = dict[int, Cell]


@dataclass(frozen=True)
class CostlySpot:
    spot: SpotDescription
    times: int
    cost: float  # big blinds in all
    margin: float  # half of its 95% interval
    clear: bool  # it stands out from noise, given how many spots were looked at
    examples: list[Example]


def cards_are_seen(starts: dict[int, Cell]) -> bool:
    """Cards known only when they were shown down would give a slanted picture of every spot."""
    seen = sum(cell.hands for index, cell in starts.items() if index != UNKNOWN_START)
    return seen >= MIN_SHARE_SEEN * sum(cell.hands for cell in starts.values())


def find_leaks(cells: ReportCells, agent: int) -> list[CostlySpot]:
    """Costliest first. One habit in several positions is one leak."""
    by_strength = cards_are_seen(cells.cells_of(agent, START))
    habits: dict[int, ByPlace] = defaultdict(dict)
    for number, cell in cells.cells_of(agent, SPOT).items():
        habit, place = split_number(number, by_strength)
        places = habits[habit]
        places[place] = _pooled([places[place], cell]) if place in places else cell
    tested = [cell for places in habits.values() for cell in _candidates(places)]
    tests = sum(cell.hands >= MIN_TIMES and any(cell.sums) for cell in tested)
    bar = critical_t(FALSE_ALARMS / max(tests, 1), GROUPS - 1)  # Bonferroni's correction

    def clear(cell: Cell) -> bool:
        return cell.hands >= MIN_TIMES and _evidence(cell) > bar

    def suspect(cell: Cell) -> bool:
        return cell.hands >= MIN_TIMES_TO_SUSPECT and _evidence(cell) > student_t(GROUPS - 1)

    leaks = []
    for habit, places in habits.items():
        surely = _losing_places(places, clear)
        if losing := surely or _losing_places(places, suspect):
            cell = _pooled(losing.values())
            spot = SpotDescription.named(habit, losing, everywhere=len(losing) == len(places) > 1)
            leaks.append(
                CostlySpot(spot, cell.hands, -cell.total, cell.margin, bool(surely), cell.examples)
            )
    return sorted(leaks, key=lambda leak: -leak.cost)


def leaks_as_json(
    cells: ReportCells, names: Sequence[str], lines: Sequence[Standing]
) -> dict[str, Any]:
    """What a report lists, for each agent that has cells. `names` gives their order there."""
    numbers = {name: number for number, name in enumerate(names)}
    by_agent = {}
    for line in lines:
        if cells.follows(numbers[line.name]):
            found = find_leaks(cells, numbers[line.name])
            listed = [leak for leak in found if leak.clear][:MAX_CLEAR]
            listed += [leak for leak in found if not leak.clear][:MAX_SUSPECTS]
            by_agent[line.name] = [_as_json(leak, line.hands) for leak in listed]
    return {"cannot_see": CANNOT_SEE, "agents": by_agent}


def _as_json(leak: CostlySpot, hands: int) -> dict[str, Any]:
    street, position, faced, strength, action = leak.spot
    parts = [street, position, faced, *([f"with {strength}"] if strength else [])]
    played = _PLAYED[action]
    if played == "fold":
        better = "call"
    elif faced == FACED[0]:
        better = "check"
    else:
        better = "fold"
    return {
        "spot": ", ".join(parts),
        "streets": [street.lower()],
        "played": played,
        "better": better,
        "times": leak.times,
        "gain_bb_per_hand": leak.cost / hands,
        "ci95": [(leak.cost - leak.margin) / hands, (leak.cost + leak.margin) / hands],
        "clear": leak.clear,
    }


def _evidence(cell: Cell) -> float:
    """The loss in standard errors, had a few more hands gone well.

    A fair spot that pays rarely but well can lose a little many times running, and look certain.
    """
    windfall = cell.upside / cell.hands
    error = math.sqrt(cell.error**2 + WINDFALLS * windfall**2)
    return (-cell.total - WINDFALLS * windfall) / (error or math.inf)


def _candidates(places: ByPlace) -> list[Cell]:
    return [*places.values(), *([_pooled(places.values())] if len(places) > 1 else [])]


def _losing_places(places: ByPlace, loses: Callable[[Cell], bool]) -> ByPlace:
    """The positions that lose on their own, unless all of them together lose much more."""
    alone = {place: cell for place, cell in places.items() if loses(cell)}
    together = _pooled(places.values())
    explained = sum(cell.total for cell in alone.values()) <= MOST_OF_IT * together.total
    return places if loses(together) and not explained else alone


def _pooled(cells: Iterable[Cell]) -> Cell:
    parts = sorted(cells, key=lambda cell: cell.total)
    if len(parts) == 1:
        return parts[0]
    varied = [each for slot, part in enumerate(parts) for each in part.examples[slot : slot + 1]]
    spare = [each for part in parts for each in part.examples]
    return parts[0]._replace(
        hands=sum(part.hands for part in parts),
        upside=sum(part.upside for part in parts),
        sums=[sum(group) for group in zip(*(part.sums for part in parts), strict=True)],
        examples=list(dict.fromkeys(varied + spare))[:3],
    )
