"""A ledger's lines as tables of text: the same in a terminal, in Markdown and in a notebook."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import Protocol

from arena.display.console import counted
from arena.display.summary import Section
from arena.game.records import POSITIONS
from arena.stats.standing import Interval, Standing

MAX_LINES_WITH_RANKS = 100  # beyond this, `not_separated_from` may lack some


class Ranked(Protocol):
    """What a line of any ranking has, whether by winnings or by prizes."""

    @property
    def name(self) -> str: ...
    @property
    def label(self) -> str: ...
    @property
    def ranked(self) -> bool: ...
    @property
    def interval(self) -> Interval | None: ...
    @property
    def not_separated_from(self) -> list[str]: ...
    @property
    def sees_all_cards(self) -> bool: ...


def signed(value: float | None) -> str:
    if value is None:
        return "-"
    digits = 3 if abs(value) < 1000 else 0
    return f"{value:+z.{digits}f}"


def margin(interval: Interval | None) -> str:
    if interval is None:
        return "-"
    low, high = interval
    return signed((high - low) / 2).replace("+", "±")


def _figure(value: float | None, digits: int = 1) -> str:
    if value is None:
        return "-"
    return f"{value:.{digits}f}" if value < 100 else f"{value:.0f}"


def rank_ranges(ranks: Iterable[int]) -> str:
    """Ranks in short, such as "1-3,7"."""
    runs: list[list[int]] = []
    for rank in sorted(ranks):
        if runs and runs[-1][-1] == rank - 1:
            runs[-1].append(rank)
        else:
            runs.append([rank])
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def ranks(lines: Sequence[Ranked]) -> list[str]:
    return [str(rank) if line.ranked else "-" for rank, line in enumerate(lines, 1)]


def labels(lines: Sequence[Ranked]) -> list[tuple[str, str]]:
    """Each line's rank and name. A star marks an agent that sees all cards."""
    names = [f"{line.label}*" if line.sees_all_cards else line.label for line in lines]
    return list(zip(ranks(lines), names, strict=True))


def overlaps(lines: Sequence[Ranked]) -> list[str]:
    """For each line, the ranks that it is not separated from; in a large field, how many."""
    if len(lines) > MAX_LINES_WITH_RANKS:
        return [counted(count, "other") if count else "-" for count in overlap_counts(lines)]
    rank_of = {line.name: rank for rank, line in enumerate(lines, 1)}
    return [rank_ranges(rank_of[name] for name in line.not_separated_from) or "-" for line in lines]


def overlap_counts(lines: Sequence[Ranked]) -> list[int]:
    """For each line, how many other intervals overlap its own. Quick for thousands of lines."""
    intervals = [line.interval if line.ranked else None for line in lines]
    lows = sorted(low for low, _ in filter(None, intervals))
    highs = sorted(high for _, high in filter(None, intervals))

    def count(low: float, high: float) -> int:
        not_above = bisect_right(lows, high)
        below = bisect_left(highs, low)
        return not_above - below - 1  # less its own

    return [count(*interval) if interval else 0 for interval in intervals]


def sections(lines: Sequence[Standing]) -> list[Section]:
    return [ranking(lines), style(lines), positions(lines)] if lines else []


def ranking(lines: Sequence[Standing]) -> Section:
    title = "Profit in big blinds per hand"
    columns: list[tuple[str, list[str]]] = []
    if any(line.adjusted_bb_per_hand is not None for line in lines):
        columns.append(("Adjusted", [signed(line.rate) for line in lines]))
        columns.append(("95%", [margin(line.interval) for line in lines]))
    columns.append(("Real", [signed(line.bb_per_hand) for line in lines]))
    columns.append(("95%", [margin(line.ci95) for line in lines]))
    columns.append(("Hands", [f"{line.hands:,}" for line in lines]))
    if any(line.rake for line in lines):
        title += ", after rake (a total, in chips)"
        columns.append(("Rake", [f"{line.rake:,.2f}" for line in lines]))
    columns.append(("Overlaps", overlaps(lines)))

    headers = [header for header, _ in columns]
    rows = [[cells[row] for _, cells in columns] for row in range(len(lines))]
    return Section(title, headers, rows, labels(lines))


def style(lines: Sequence[Standing]) -> Section:
    headers = ["VPIP", "PFR", "3-bet", "AF", "C-bet", "WTSD", "W$SD", "Corr.", "Errors"]
    rows = [
        [
            _figure(line.vpip),
            _figure(line.pfr),
            _figure(line.three_bet),
            _figure(line.aggression, digits=2),
            _figure(line.cbet),
            _figure(line.went_to_showdown),
            _figure(line.won_at_showdown),
            str(line.corrections),
            str(line.errors),
        ]
        for line in lines
    ]
    return Section("Style, in percent (AF is a ratio)", headers, rows, labels(lines))


def positions(lines: Sequence[Standing]) -> Section:
    def cell(line: Standing, position: str) -> str:
        played = line.by_position.get(position)
        return signed(played.bb_per_hand) if played else "-"

    seen = [name for name in POSITIONS if any(name in line.by_position for line in lines)]
    rows = [[cell(line, position) for position in seen] for line in lines]
    return Section("Real profit by position", seen, rows, labels(lines))
