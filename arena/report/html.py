"""report.html: one page that needs no network, and whose size is bounded whatever was played."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from arena.cards.ranges import CLASSES
from arena.game.records import POSITIONS
from arena.report.failures import Failure
from arena.report.history_facts import HistoryFacts
from arena.report.profiles import profile
from arena.report.replays import Replays, script_json
from arena.report.templates import short, template
from arena.stats import ledger_tables
from arena.stats.cell_collector import RIVAL
from arena.stats.ledger import Ledger
from arena.stats.report_cells import ReportCells
from arena.stats.running_totals import Curves
from arena.stats.spots import TIERS
from arena.stats.standing import Standing

MAX_LISTED = 100
MAX_PROFILES = 24
MAX_CHARTED = 12
MAX_SETTINGS = 30
MAX_REMARKS = 120


def render_html(
    *,
    title: str,
    ledger: Ledger,
    names: Sequence[str],
    curves: Curves,
    cells: ReportCells,
    settings: Mapping[str, object],
    subjects: Sequence[str] = (),
    history: HistoryFacts | None = None,
    failures: Mapping[str, Failure] | None = None,
    partial: bool = False,
) -> str:
    """The page. `names` gives the order of the agents in `curves` and `cells`.

    `subjects` are the last to be cut from a large field, and the page opens on the first of them.
    `history` is given for hands that were read from files. `failures` has each agent's first.
    """
    summary = ledger._without_causes()._summary()
    numbers = {name: number for number, name in enumerate(names)}
    listed = _cut(ledger.agents, MAX_LISTED, subjects)
    followed = [line for line in ledger.agents if cells.follows(numbers[line.name])]
    profiled = _cut(followed, MAX_PROFILES, subjects)
    charted = _cut(profiled, MAX_CHARTED, subjects)
    subject = next((line for name in subjects for line in listed if line.name == name), None)
    replays = Replays(cells, names, {line.name: line.label for line in ledger.agents})
    profiles = {  # subjects first, in case the example hands run out of room
        line.name: profile(cells, numbers[line.name], replays, corrections=history is None)
        for line in sorted(profiled, key=lambda line: line.name not in subjects)
    }
    adjusted = any(line.adjusted_bb_per_hand is not None for line in listed)
    columns = [numbers[line.name] for line in charted]
    data = {
        "classes": CLASSES,
        "grids": [profiles[line.name]["grid"] for line in profiled],
        "hands": replays.hands,
        "firstPanel": profiled.index(subject) if subject in profiled else 0,
        "curves": {
            "names": [short(line.label) for line in charted],
            "games": curves.games.tolist(),
            "real": np.round(curves.real[:, columns].T, 2).tolist(),
            "adjusted": np.round(curves.adjusted[:, columns].T, 2).tolist() if adjusted else None,
        },
    }
    return template("report.html.j2").render(
        title=title,
        partial=summary.heading if partial else "",
        verdict=summary.verdict,
        remarks=_first_remarks(summary.remarks),
        subject=subject,
        subjects=subjects,
        history=history,
        failures=failures or {},
        settings=list(settings.items())[:MAX_SETTINGS],
        ledger=ledger,
        listed=listed,
        profiled=profiled,
        charted=charted,
        profiles=profiles,
        followed=cells.agents,
        adjusted=adjusted,
        games_are_hands=curves.games[-1] == ledger.hands,
        ranks=dict(zip(ledger, ledger_tables.ranks(ledger.agents), strict=True)),
        colours={line.name: colour for colour, line in enumerate(charted)},
        panels={line.name: panel for panel, line in enumerate(profiled)},
        axis=_axis(listed),
        rivals=_rivals(cells, columns),
        positions=[at for at in POSITIONS if any(at in line.by_position for line in listed)],
        tiers=TIERS,
        data=script_json(data),
    )


def _first_remarks(said: Sequence[str]) -> Sequence[str]:
    if more := said[MAX_REMARKS:]:
        return [*said[:MAX_REMARKS], f"The terminal's ledger has {len(more):,} more remarks."]
    return said


def _cut(lines: Sequence[Standing], limit: int, subjects: Sequence[str]) -> list[Standing]:
    """Keep the subjects, then those with the most hands, then both ends of the ranking."""

    def priority(rank: int) -> tuple[bool, bool, int, int]:
        line = lines[rank]
        is_main_subject = line.name in subjects[:1]
        from_nearer_end = min(rank, len(lines) - 1 - rank)
        return not is_main_subject, line.name not in subjects, -line.hands, from_nearer_end

    kept = sorted(range(len(lines)), key=priority)[:limit]
    return [lines[rank] for rank in sorted(kept)]


def _axis(lines: Sequence[Standing]) -> tuple[float, float]:
    """Where the scale of the ranking's bars starts, and its length."""
    # The wide interval of someone who hardly played may run off the scale.
    most_hands = max((line.hands for line in lines), default=0)
    ends = [0.0]
    for line in lines:
        if line.hands >= most_hands / 10:
            ends += line.interval or [line.rate]
    span = max(max(ends) - min(ends), 0.001)  # the least that a figure shows
    padding = 0.03 * span
    return min(ends) - padding, span + 2 * padding


def _rivals(cells: ReportCells, agents: list[int]) -> list[list[dict[str, Any] | None]]:
    """What each row's agent wins from each column's, in a hand that both are dealt into."""
    rivals_of = {agent: cells.cells_of(agent, RIVAL) for agent in agents}

    def meeting(one: int, other: int) -> dict[str, Any] | None:
        cell = rivals_of[min(one, other)].get(max(one, other))
        if cell is None:
            return None
        rate = (cell.total if one < other else -cell.total) / cell.hands
        return {"rate": rate, "margin": cell.margin / cell.hands, "hands": cell.hands}

    return [[meeting(one, other) for other in agents] for one in agents]
