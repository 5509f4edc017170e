"""The part of the report about one agent: its leaks, faults, starting hands and largest pots."""

from typing import Any

from arena.cards.ranges import CLASSES
from arena.game.records import Correction
from arena.report.replays import Replays
from arena.stats.cell_collector import EXTREME, FAULT, START
from arena.stats.example_hands import CORRECTIONS
from arena.stats.leaks import cards_are_seen, find_leaks
from arena.stats.report_cells import Cell, ReportCells

MAX_LEAKS = 6
MAX_SUSPECTS = 3
_PLAYED_AS = {
    Correction.FREE_FOLD: "a check",
    Correction.NOT_AN_AMOUNT: "a fold",
    Correction.ABOVE_STACK: "all-in",
    Correction.PAST_CAP: "a call",
    Correction.NOT_REOPENED: "a call",
    Correction.BELOW_CALL: "a fold",
    Correction.BELOW_MIN_RAISE: "a fold",
    Correction.ERROR: "a check or a fold",
}


def profile(insights: ReportCells, agent: int, replays: Replays) -> dict[str, Any]:
    starts = insights.cells_of(agent, START)
    found = find_leaks(insights, agent)
    clear = [leak for leak in found if leak.clear]
    suspects = [leak for leak in found if not leak.clear]
    faults = sorted(insights.cells_of(agent, FAULT).items(), key=lambda item: -item[1].hands)
    extremes = insights.cells_of(agent, EXTREME)
    return {
        "leaks": [(leak, replays.links(agent, leak.examples)) for leak in clear[:MAX_LEAKS]],
        "more_leaks": max(len(clear) - MAX_LEAKS, 0),
        "suspects": [
            (leak, replays.links(agent, leak.examples)) for leak in suspects[:MAX_SUSPECTS]
        ],
        "faults": [
            (correction, _PLAYED_AS[correction], cell.hands, replays.links(agent, cell.examples))
            for number, cell in faults
            if (correction := CORRECTIONS[number])
        ],
        "extremes": [
            (caption, replays.links(agent, extremes[won].examples[:1]))
            for won, caption in ((1, "Largest win"), (0, "Largest loss"))
            if won in extremes and extremes[won].examples
        ],
        "cards_seen": cards_are_seen(starts),
        "grid": [_grid_cell(starts.get(index)) for index in range(len(CLASSES))],
    }


def _grid_cell(cell: Cell | None) -> list[float] | None:
    if cell is None:
        return None
    earned, margin = cell.total / cell.hands, cell.margin / cell.hands
    return [cell.hands, cell.chances, cell.called, cell.raised, round(earned, 3), round(margin, 3)]
