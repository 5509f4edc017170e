"""What `rate` returns, and its table and sentences."""

import math
import textwrap
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from rich.console import Console

from arena.display.console import as_text, counted
from arena.display.summary import WIDTH, Section, SummarisedResult, Summary
from arena.runs.exploit.result import ExploitResult
from arena.runs.leaks.result import Leaks, conclusion, numbered, table_of
from arena.runs.leaks.words import listed
from arena.runs.rating.figures import HEADS_UP, SIX_MAX, Reference, TableRating, WinRate, table_name
from arena.runs.rating.preflop_habits import PreflopDifference
from arena.stats import remarks
from arena.stats.usage import Usage

LEAKS_LISTED = 3
MBB_IN_BB_PER_100 = 10


class Row(NamedTuple):
    name: str
    own: bool
    rates: Mapping[str, WinRate]  # by table
    cells: list[str]  # each table's rate and margin, in big blinds per 100 hands


@dataclass(frozen=True)
class _OpenedSummary(Summary):
    """A summary that another comes before."""

    opening: Summary = field(kw_only=True)

    def print(self, screen: Console) -> None:
        self.opening.print(screen)
        screen.print()
        super().print(screen)

    def html(self) -> str:
        return self.opening.html() + super().html()


@dataclass(frozen=True, kw_only=True, repr=False)
class Rating(SummarisedResult):
    """What `rate` returns. A part is None if it was left out, or the run stopped before it.

    Attributes:
        name: The bot's name.
        seed: The seed that repeats the run.
        heads_up: How it did against one @pro.
        six_max: How it did among five.
        other_table: How it did at a table of another size, given `players`.
        players: The size that was asked for, or None.
        leaks: What it should change, as from `leaks`, at the first table that it played.
        exploit: What a best response won from it.
        seconds_per_decision: Its mean time for a decision, with any waiting.
        slowest_decision: Its longest, in seconds.
        errors: The decisions that it failed to make at the tables.
        scale: The shipped agents' ratings, measured beforehand in the same way. It is empty
            with `own_table` or `other_table`, where they would not compare.
        own_table: The stakes in words, if they are not the usual ones. Otherwise None.
        pro_generation: The generation of @pro that it played. Ratings compare within one.
        usage: For each chat model, its `requests`, `input_tokens` and `output_tokens`.
        partial: Whether the run stopped early.
    """

    name: str
    seed: int
    heads_up: TableRating | None
    six_max: TableRating | None
    other_table: TableRating | None
    players: int | None
    leaks: Leaks | None
    exploit: ExploitResult | None
    seconds_per_decision: float | None
    slowest_decision: float | None
    errors: int
    scale: list[Reference]
    own_table: str | None
    pro_generation: int
    usage: dict[str, Usage]
    partial: bool

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return asdict(self)

    def _frame_rows(self) -> list[dict[str, Any]]:
        return [{"table": name, **asdict(table)} for name, table in tables(self).items()]

    def _headline(self) -> str:
        return as_text(title(self))

    def _summary(self) -> Summary:
        heading = title(self)
        if not tables(self):
            return Summary(heading, remarks=["No game was finished."])
        ranked = rows(self)
        scale = Section(
            f"Big blinds per 100 hands; {about_scale(self)}",
            [heading for name in tables(self) for heading in (name.capitalize(), "95%")],
            [row.cells for row in ranked],
            [(">" if row.own else "", row.name) for row in ranked],
        )
        said = []
        for name, table in tables(self).items():
            said += table_remarks(name, table)
        said += other_remarks(self)
        for name, table in tables(self).items():
            if table.preflop_agreement is not None:
                headline, *differences = preflop_remarks(name, table)
                said += [f"\n{headline}", *map(_as_item, differences)]
        opening = Summary(verdict(self), remarks=_first_leaks(self))
        return _OpenedSummary(heading, [scale], said, opening=opening)


def _as_item(text: str) -> str:
    return textwrap.fill(text, WIDTH, initial_indent="  ", subsequent_indent="    ")


def title(rating: Rating) -> str:
    table_played = f"at its own table ({rating.own_table})" if rating.own_table else "100 bb"
    heading = f"{rating.name} against @pro, {table_played}, seed {rating.seed}"
    return f"PARTIAL: {heading}" if rating.partial else heading


def verdict(rating: Rating) -> str:
    """How it does at each table, in one sentence."""
    clauses, unit = [], " big blinds per 100 hands"
    for name, table in tables(rating).items():
        where = name if name == HEADS_UP else f"at {name}"
        if table.bb_per_hand is None:
            clauses.append(f"has no rating {where}")
            continue
        rate = 100 * table.bb_per_hand
        if table.ci95 is None:
            clauses.append(f"made {rate:+,.0f}{unit} {where} (too few hands to tell)")
        else:
            low, high = table.ci95
            margin = f"± {100 * (high - low) / 2:,.0f}{unit}"
            if low <= 0 <= high:
                clauses.append(f"cannot be told from even {where} ({rate:+,.0f} {margin})")
            else:
                clauses.append(
                    f"{'wins' if low > 0 else 'loses'} {abs(rate):,.0f} {margin} {where}"
                )
        unit = ""
    if not clauses:
        return "No game was finished."
    return f"Against @pro, {rating.name} {', and '.join(clauses)}."


def _first_leaks(rating: Rating) -> list[str]:
    found = rating.leaks
    if found is None:
        return []
    said = ["", f"What to change {table_of(found)}:"]
    said += numbered(found.leaks[:LEAKS_LISTED], with_spot_lines=False)
    if more := found.leaks[LEAKS_LISTED:]:
        said.append(f"The report and --json have {len(more)} more.")
    return [*said, conclusion(found)]


def about_scale(rating: Rating) -> str:
    if not rating.scale:
        return "the shipped agents are left out, as their figures are for another table"
    return "the shipped agents were measured beforehand"


def tables(rating: Rating) -> dict[str, TableRating]:
    played = {HEADS_UP: rating.heads_up, SIX_MAX: rating.six_max}
    if rating.other_table and rating.players:
        played[table_name(rating.players)] = rating.other_table
    return {name: table for name, table in played.items() if table}


def rows(rating: Rating) -> list[Row]:
    """The bot among the shipped agents: best first, by the first table at which it is rated."""
    played = tables(rating)
    even = dict.fromkeys(played, WinRate(0.0, None, 0))
    found = [Row("@pro", own=False, rates=even, cells=["0", ""] * len(played))]
    for each in rating.scale:
        measured = {HEADS_UP: each.heads_up, SIX_MAX: each.six_max}
        found.append(_row(each.name, {name: measured[name] for name in played}, own=False))
    found.append(_row(rating.name, played, own=True))
    rated = [name for name, table in played.items() if table.ranked]
    for first in (rated or list(played))[:1]:
        found.sort(key=lambda row: _rate_or_lowest(row.rates[first]), reverse=True)
    return found


def _row(name: str, rates: Mapping[str, WinRate], own: bool) -> Row:
    return Row(name, own, rates, [cell for rate in rates.values() for cell in _cells(rate)])


def _rate_or_lowest(table: WinRate) -> float:
    return -math.inf if table.bb_per_hand is None else table.bb_per_hand


def _cells(table: WinRate) -> list[str]:
    if table.bb_per_hand is None:
        return ["-", "-"]
    margin = "-"
    if table.ci95:
        low, high = table.ci95
        margin = f"±{100 * (high - low) / 2:,.1f}"
    return [f"{100 * table.bb_per_hand:+,.1f}", margin]


def table_remarks(name: str, table: TableRating) -> list[str]:
    """The outcome at one table, then what qualifies it."""
    if not table.ranked:
        return [f"{name.capitalize()}: no rating.", *table.remarks]
    if table.ci95 is None:
        outcome = "too short to tell"
    elif table.ci95[0] > 0:
        outcome = "it wins"
    elif table.ci95[1] < 0:
        outcome = "it loses"
    else:
        outcome = "not separated from @pro"
    method = "AIVAT took the luck out" if table.aivat else "the luck of the cards is taken out"
    size = counted(table.hands, "hand")
    return [f"{name.capitalize()}: {outcome}, after {size}; {method}.", *table.remarks]


def other_remarks(rating: Rating) -> list[str]:
    said = []
    if rating.exploit:
        said.append(_about_best_response(rating.exploit))
    elif not rating.partial and rating.heads_up and rating.heads_up.ranked:
        said.append("The best response was left out; --exploit-hands N plays it.")
    if rating.leaks is None and not rating.partial and is_rated(rating):
        said.append("The search for leaks was left out; --leak-hands N plays it.")
    if rating.seconds_per_decision is not None and rating.slowest_decision is not None:
        usual, slowest = map(_duration, (rating.seconds_per_decision, rating.slowest_decision))
        errors = counted(rating.errors, "error")
        said.append(f"A decision took {usual} on average, and {slowest} at most. It had {errors}.")
    return said


def is_rated(rating: Rating) -> bool:
    """Whether it was judged at the first table that it played."""
    first_table = next(iter(tables(rating).values()), None)
    return first_table is not None and first_table.ranked


def _about_best_response(result: ExploitResult) -> str:
    if result.mbb_per_hand is None:
        return f"There is no best-response figure: {result.name} {remarks.failures(result)}"
    won = f"{result.mbb_per_hand / MBB_IN_BB_PER_100:,.0f}"
    if result.ci95 is None:
        return f"A best response made {won} big blinds per 100 hands, in too few hands to tell."
    low, high = (end / MBB_IN_BB_PER_100 for end in result.ci95)
    said = (
        f"An opponent built to exploit it (a local best response) wins {won} ± "
        f"{(high - low) / 2:,.0f} big blinds per 100 hands."
    )
    if low > 0:
        return f"{said} A perfect one wins at least as much."
    return f"{said} That proves nothing either way; raise --exploit-hands."


def _duration(seconds: float) -> str:
    if seconds >= 1:
        amount, unit = seconds, "s"
    elif seconds >= 1e-3:
        amount, unit = seconds * 1e3, "ms"
    else:
        amount, unit = seconds * 1e6, "µs"
    return f"{amount:.3g} {unit}" if amount < 999 else f"{amount:.0f} {unit}"


def preflop_remarks(name: str, table: TableRating) -> list[str]:
    """A headline, then each difference."""
    if table.preflop_agreement is None:
        return []
    headline = (
        f"{name.capitalize()}, @pro would make {table.preflop_agreement:.0f}% of its preflop "
        "choices too."
    )
    if table.preflop_differences:
        headline += " The largest differences:"
    differences = [
        f"{each.position} {each.situation}: {each.choice} {each.percent:.0f}% "
        f"(@pro {each.reference_percent:.0f}%), with hands such as {' '.join(each.hands)}. "
        f"With those, @pro {_instead(each)}."
        for each in table.preflop_differences
    ]
    return [headline, *differences]


def _instead(difference: PreflopDifference) -> str:
    usual = sorted(difference.reference_choices.items(), key=lambda each: -each[1])
    return listed([f"{verb} {percent:.0f}%" for verb, percent in usual if percent >= 10], "and")
