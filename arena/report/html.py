"""report.html: one page that needs no network, and whose size is bounded whatever was played."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np

from arena.cards.ranges import CLASSES
from arena.game.records import POSITIONS
from arena.matches.results import Duel
from arena.report.console import as_text
from arena.report.profiles import profile
from arena.report.replays import Replays, script_json
from arena.stats.cell_collector import RIVAL
from arena.stats.ledger import Ledger, Standing
from arena.stats.report_cells import ReportCells
from arena.stats.running_totals import Curves
from arena.stats.spots import TIERS

MAX_LISTED = 100
MAX_PROFILES = 24
MAX_CHARTED = 12
MAX_SETTINGS = 30
_ASSETS = files("arena.report") / "assets"


def render_report(
    *,
    title: str,
    ledger: Ledger,
    names: Sequence[str],
    curves: Curves,
    insights: ReportCells,
    settings: Mapping[str, object],
    subjects: Sequence[str] = (),
    summary: str = "",
) -> str:
    """The page. `names` gives the order of the agents in `curves` and `insights`.

    `subjects` are the last to be cut from a large field, and the first one's leaks open first.
    """
    numbers = {name: number for number, name in enumerate(names)}
    listed = _cut(ledger.agents, MAX_LISTED, subjects)
    followed = [line for line in ledger.agents if numbers[line.name] < insights.agents]
    profiled = _cut(followed, MAX_PROFILES, subjects)
    charted = _cut(profiled, MAX_CHARTED, subjects)
    replays = Replays(insights, lambda agent: _short(names[agent], 40))
    profiles = {line.name: profile(insights, numbers[line.name], replays) for line in profiled}
    adjusted = any(line.adjusted_bb_per_hand is not None for line in listed)
    columns = [numbers[line.name] for line in charted]
    data = {
        "classes": CLASSES,
        "grids": [each["grid"] for each in profiles.values()],
        "hands": replays.hands,
        "firstPanel": next(
            (list(profiles).index(name) for name in subjects if name in profiles), 0
        ),
        "curves": {
            "names": [_short(line.name) for line in charted],
            "games": curves.games.tolist(),
            "real": np.round(curves.real[:, columns].T, 2).tolist(),
            "adjusted": np.round(curves.adjusted[:, columns].T, 2).tolist() if adjusted else None,
        },
    }
    return _template().render(
        title=title,
        summary=summary,
        settings=list(settings.items())[:MAX_SETTINGS],
        ledger=ledger,
        listed=listed,
        profiled=profiled,
        charted=charted,
        profiles=profiles,
        followed=insights.agents,
        adjusted=adjusted,
        duel=isinstance(ledger, Duel),
        games_are_hands=curves.games[-1] == ledger.hands,
        ranks={line.name: rank for rank, line in enumerate(ledger.agents, 1)},
        colours={line.name: colour for colour, line in enumerate(charted)},
        panels={line.name: panel for panel, line in enumerate(profiled)},
        axis=_axis(listed),
        rivals=_rivals(insights, columns),
        positions=[at for at in POSITIONS if any(at in line.by_position for line in listed)],
        tiers=TIERS,
        data=script_json(data),
    )


def _cut(lines: Sequence[Standing], limit: int, subjects: Sequence[str]) -> list[Standing]:
    """Keep the subjects, then those with the most hands, then both ends of the ranking."""

    def claim(rank: int) -> tuple[bool, int, int]:
        return (
            lines[rank].name not in subjects,
            -lines[rank].hands,
            min(rank, len(lines) - 1 - rank),
        )

    kept = {lines[rank].name for rank in sorted(range(len(lines)), key=claim)[:limit]}
    return [line for line in lines if line.name in kept]


def _axis(lines: Sequence[Standing]) -> tuple[float, float]:
    """Where the scale of the ranking's bars starts, and its length."""
    # The wide interval of someone who hardly played may run off the scale.
    regulars = [line for line in lines if 10 * line.hands >= max(each.hands for each in lines)]
    ends = [0.0, *(end for line in regulars for end in line.interval or (line.rate,))]
    span = max(ends) - min(ends) or 1
    return min(ends) - 0.03 * span, 1.06 * span


def _rivals(insights: ReportCells, agents: list[int]) -> list[list[dict[str, Any] | None]]:
    """What each row's agent wins from each column's, in a hand that both are dealt into."""
    cells = {agent: insights.cells_of(agent, RIVAL) for agent in agents}

    def meeting(one: int, other: int) -> dict[str, Any] | None:
        cell = cells[min(one, other)].get(max(one, other))
        if cell is None:
            return None
        rate = (cell.total if one < other else -cell.total) / cell.hands
        return {"rate": rate, "margin": cell.margin / cell.hands, "hands": cell.hands}

    return [[meeting(one, other) for other in agents] for one in agents]


def _short(text: object, limit: int = 80) -> str:
    """Users' text, bounded. A long one loses its middle, since names often differ at the end."""
    shown = as_text(str(text))
    return shown if len(shown) <= limit else f"{shown[: limit - 13]}…{shown[-12:]}"


def _figure(value: float, sign: str = "", most_digits: int = 3) -> str:
    digits = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2 if abs(value) >= 0.1 else 3
    text = f"{value:{sign},.{min(digits, most_digits)}f}"
    return text.replace("-", "\N{MINUS SIGN}") if text.strip("+-0.") else "0"


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["asset"] = _asset
    environment.filters.update(
        short=_short,
        figure=_figure,
        signed=lambda value: _figure(value, "+"),
        brief=lambda value: _figure(value, "+", most_digits=2),
        count="{:,}".format,
    )
    return environment.get_template("report.html.j2")


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")
