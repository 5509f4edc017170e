"""The page of a rating."""

from typing import NamedTuple

from arena.report.failures import Failure
from arena.report.templates import template
from arena.runs.leaks.finder import LeakFinder
from arena.runs.leaks.report import LeakList
from arena.runs.leaks.result import conclusion, table_of
from arena.runs.rating.figures import WinRate
from arena.runs.rating.result import (
    LEAKS_LISTED,
    Rating,
    Row,
    about_scale,
    other_remarks,
    preflop_remarks,
    rows,
    table_remarks,
    tables,
    title,
    verdict,
)

# In big blinds per 100 hands. The weakest agents lie far beyond, and would squeeze the rest.
LEAST_SHOWN = (-125, 25)
MARGIN = 1.1


class Bar(NamedTuple):
    """One agent in the chart of a table. Its figures are in big blinds per 100 hands."""

    row: Row
    rate: float
    low: float
    high: float


class Chart(NamedTuple):
    bars: list[Bar]  # best first
    axis: tuple[float, float]  # its start and its length


def _chart(listed: list[Row], table: str) -> Chart:
    bars = [bar for row in listed if (bar := _bar(row, row.rates[table]))]
    ends = [*LEAST_SHOWN, *(end for bar in bars if bar.row.own for end in (bar.low, bar.high))]
    axis = MARGIN * min(ends), MARGIN * (max(ends) - min(ends))
    return Chart(sorted(bars, key=lambda bar: -bar.rate), axis)


def _bar(row: Row, rate: WinRate) -> Bar | None:
    if rate.bb_per_hand is None:
        return None
    low, high = rate.ci95 or (rate.bb_per_hand, rate.bb_per_hand)
    return Bar(row, 100 * rate.bb_per_hand, 100 * low, 100 * high)


def render_rating(rating: Rating, finder: LeakFinder | None, failure: Failure | None) -> str:
    leaks = None
    if rating.leaks and finder:
        leaks = {
            "listed": LeakList(rating.leaks, finder),
            "first": LEAKS_LISTED,
            "table": table_of(rating.leaks),
            "conclusion": conclusion(rating.leaks),
            "remarks": rating.leaks.remarks,
        }
    return template("rating.html.j2", "arena.runs.rating", "arena.runs.leaks").render(
        title=title(rating),
        verdict=verdict(rating),
        leaks=leaks,
        charts={name: _chart(rows(rating), name) for name in tables(rating)},
        about_scale=about_scale(rating),
        name=rating.name,
        failure=failure,
        tables=[
            (name, table_remarks(name, table), preflop_remarks(name, table))
            for name, table in tables(rating).items()
        ],
        remarks=other_remarks(rating),
    )
