"""The part of the report about one agent: its leaks, faults, starting hands and largest pots."""

from typing import Any

from arena.cards.ranges import CLASSES
from arena.game.records import CORRECTIONS
from arena.report.replays import Replays
from arena.stats.cell_collector import EXTREME, FAULT, START, UNKNOWN_START
from arena.stats.leaks import CANNOT_SEE, MAX_CLEAR, MAX_SUSPECTS, cards_are_seen, find_leaks
from arena.stats.report_cells import Cell, ReportCells


def profile(cells: ReportCells, agent: int, replays: Replays, corrections: bool) -> dict[str, Any]:
    starts = cells.cells_of(agent, START)
    found = find_leaks(cells, agent)
    clear = [leak for leak in found if leak.clear]
    suspects = [leak for leak in found if not leak.clear]
    faults = cells.cells_of(agent, FAULT) if corrections else {}
    extremes = cells.cells_of(agent, EXTREME)
    return {
        "leaks": [(leak, replays.links(agent, leak.examples)) for leak in clear[:MAX_CLEAR]],
        "cannot_see": CANNOT_SEE.replace("`", ""),
        "more_leaks": max(len(clear) - MAX_CLEAR, 0),
        "suspects": [
            (leak, replays.links(agent, leak.examples)) for leak in suspects[:MAX_SUSPECTS]
        ],
        "faults": [
            (correction, cell.hands, replays.links(agent, cell.examples))
            for number, cell in sorted(faults.items(), key=lambda item: -item[1].hands)
            if (correction := CORRECTIONS[number])
        ],
        "extremes": [
            (caption, replays.links(agent, extremes[won].examples[:1], whole_hand=True))
            for won, caption in ((1, "Largest win"), (0, "Largest loss"))
            if won in extremes and extremes[won].examples
        ],
        "hands_seen": sum(cell.hands for index, cell in starts.items() if index != UNKNOWN_START),
        "cards_seen": cards_are_seen(starts),
        "grid": [_grid_cell(starts.get(index)) for index in range(len(CLASSES))],
    }


def _grid_cell(cell: Cell | None) -> dict[str, float] | None:
    if cell is None:
        return None
    return {
        "hands": cell.hands,
        "chances": cell.chances,
        "called": cell.called,
        "raised": cell.raised,
        "earned": round(cell.total / cell.hands, 3),
        "margin": round(cell.margin / cell.hands, 3),
    }
