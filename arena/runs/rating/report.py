"""A rating as text and as a page."""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from rich.cells import set_cell_size

from arena.display.console import as_text, counted
from arena.report import sentences
from arena.report.failures import Failure
from arena.report.ledger import WIDTH
from arena.runs.rating.result import Rating, Reference, TableRating, WinRate

TABLES = ("heads-up", "six-max")  # also the folders that hold their reports
_NAME_WIDTH = 30


class Row(NamedTuple):
    name: str
    own: bool
    cells: list[str]  # each table's rate and margin, in big blinds per 100 hands


def _cells(rate: WinRate | None) -> list[str]:
    if rate is None or (isinstance(rate, TableRating) and not rate.ranked):
        return ["-", "-"]
    margin = f"±{50 * (rate.ci95[1] - rate.ci95[0]):,.1f}" if rate.ci95 else "-"
    return [f"{100 * rate.bb_per_hand:+,.1f}", margin]


def rows(rating: Rating) -> list[Row]:
    """The bot among the shipped agents, best heads-up first."""
    found = [(0.0, Row("@pro (even by definition)", False, ["0", "", "0", ""]))]
    rated: list[Reference | Rating] = [*rating.scale, rating]
    for each in rated:
        if (rate := each.heads_up) is not None:
            row = Row(each.name, each is rating, _cells(rate) + _cells(each.six_max))
            found.append((rate.bb_per_hand, row))
    return [row for _, row in sorted(found, key=lambda pair: -pair[0])]


def heading(rating: Rating) -> str:
    partial = "PARTIAL: " * rating.partial
    return f"{partial}{rating.name} against @pro, 100 bb, cards hidden, seed {rating.seed}"


def tables(rating: Rating) -> dict[str, TableRating]:
    played = zip(TABLES, (rating.heads_up, rating.six_max), strict=True)
    return {name: table for name, table in played if table}


def table_remarks(name: str, table: TableRating) -> list[str]:
    said = "too short to tell"
    if not table.ranked:
        said = "no rating"
    elif table.ci95:
        low, high = table.ci95
        said = "it wins" if low > 0 else "it loses" if high < 0 else "not separated from @pro"
    method = "AIVAT took the luck out" if table.aivat else "the luck of the cards is taken out"
    size = counted(table.hands, "hand")
    return [f"{name.capitalize()}: {said}, after {size}; {method}.", *table.remarks]


def other_remarks(rating: Rating) -> Iterator[str]:
    if rating.exploit:
        yield " ".join(sentences.exploitability(rating.exploit))
    elif not rating.partial:
        yield "The best response was left out; --exploit-hands N plays it."
    if rating.seconds_per_decision is not None and rating.slowest_decision is not None:
        usual, slowest = map(_duration, (rating.seconds_per_decision, rating.slowest_decision))
        errors = counted(rating.errors, "error")
        yield f"A decision took {usual} on average, and {slowest} at most. It had {errors}."


def _duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return (
        f"{seconds * scale:.3g} {unit}"
        if seconds * scale < 999
        else f"{seconds * scale:.0f} {unit}"
    )


def preflop_remarks(name: str, table: TableRating) -> list[str]:
    """A headline, then each difference."""
    if table.preflop_agreement is None or not table.ranked:
        return []
    alike = f"{name.capitalize()}, @pro would make {table.preflop_agreement:.0f}% of its"
    return [
        f"{alike} preflop choices too."
        + " The largest differences:" * bool(table.preflop_differences),
        *(
            f"{each.position} {each.situation}: {each.choice} {each.percent:.0f}% "
            f"(@pro {each.reference_percent:.0f}%), with {' '.join(each.hands)}"
            for each in table.preflop_differences
        ),
    ]


def rating_text(rating: Rating) -> str:
    def wrapped(text: str, indent: str = "") -> str:
        return textwrap.fill(
            as_text(text), WIDTH, initial_indent=indent, subsequent_indent=indent * 2
        )

    def line(row: Row) -> str:
        name = set_cell_size(as_text(row.name), _NAME_WIDTH)
        cells = "".join(f"{cell:>11}" for cell in row.cells)
        return f"{'>' if row.own else ' '} {name}{cells}".rstrip()

    lines = [wrapped(heading(rating))]
    if rating.heads_up is None:
        return f"{lines[0]}\nNo game was finished."
    headers = Row("Big blinds per 100 hands", False, ["Heads-up", "95%", "Six-max", "95%"])
    lines += [
        "",
        *map(line, [headers, *rows(rating)]),
        "  The shipped agents were measured beforehand.",
        "",
    ]
    for name, table in tables(rating).items():
        verdict, *remarks = table_remarks(name, table)
        lines += [wrapped(verdict), *(wrapped(remark, "  ") for remark in remarks)]
    lines += map(wrapped, other_remarks(rating))
    for name, table in tables(rating).items():
        for index, remark in enumerate(preflop_remarks(name, table)):
            lines += [wrapped(remark, "  ")] if index else ["", wrapped(remark)]
    return "\n".join(lines)


def render_rating(rating: Rating, failure: Failure | None) -> str:
    from arena.report.templates import template

    played = tables(rating).items()
    return template("rating.html.j2", "arena.runs.rating").render(
        title=heading(rating),
        rows=rows(rating),
        name=rating.name,
        failure=failure,
        tables=[
            (name, table_remarks(name, each), preflop_remarks(name, each)) for name, each in played
        ],
        remarks=list(other_remarks(rating)),
    )
