"""A ledger as rows of text: the same for the terminal and for Markdown."""

from collections.abc import Iterable
from typing import NamedTuple

from arena.game.records import POSITIONS
from arena.stats.ledger import Interval, Ledger, Standing


class Table(NamedTuple):
    title: str
    headers: list[str]  # after the rank and the name
    rows: list[list[str]]  # in the order of the ledger


class Section(NamedTuple):
    table: Table
    labels: list[tuple[str, str]]  # each row's rank and name


def signed(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:+.{3 if abs(value) < 1000 else 0}f}".replace("-0.000", "+0.000")


def margin(interval: Interval | None) -> str:
    return "-" if interval is None else "±" + signed((interval[1] - interval[0]) / 2)[1:]


def _figure(value: float | None, digits: int = 1) -> str:
    return "-" if value is None else f"{value:.{digits if value < 100 else 0}f}"


def rank_ranges(ranks: Iterable[int]) -> str:
    runs: list[list[int]] = []
    for rank in sorted(ranks):
        if runs and runs[-1][-1] == rank - 1:
            runs[-1][1:] = [rank]
        else:
            runs.append([rank])
    return ",".join("-".join(map(str, run)) for run in runs)


def ranks(ledger: Ledger) -> list[str]:
    return [str(rank) if line.ranked else "-" for rank, line in enumerate(ledger.agents, 1)]


def ranked_names(ledger: Ledger) -> list[tuple[str, str]]:
    names = (line.label + "*" * line.sees_all_cards for line in ledger.agents)
    return list(zip(ranks(ledger), names, strict=True))


def sections(ledger: Ledger) -> list[Section]:
    builders = (ranking, style, positions) if ledger.agents else ()
    return [Section(build(ledger), ranked_names(ledger)) for build in builders]


def ranking(ledger: Ledger) -> Table:
    rank_of = {line.name: rank for rank, line in enumerate(ledger.agents, 1)}
    adjusted = any(line.adjusted_bb_per_hand is not None for line in ledger.agents)
    raked = any(line.rake for line in ledger.agents)
    rows = [
        [
            *([signed(line.rate), margin(line.interval)] if adjusted else []),
            signed(line.bb_per_hand),
            margin(line.ci95),
            f"{line.hands:,}",
            *([f"{line.rake:,.2f}"] if raked else []),
            rank_ranges(rank_of[name] for name in line.not_separated_from) or "-",
        ]
        for line in ledger.agents
    ]
    headers = [*(["Adjusted", "95%"] if adjusted else []), "Real", "95%", "Hands"]
    headers += [*(["Rake"] if raked else []), "Overlaps"]
    title = "Profit in big blinds per hand" + ", after rake (a total, in chips)" * raked
    return Table(title, headers, rows)


def style(ledger: Ledger) -> Table:
    def row(line: Standing) -> list[str]:
        return [
            *map(_figure, (line.vpip, line.pfr, line.three_bet)),
            _figure(line.aggression, 2),
            *map(_figure, (line.cbet, line.went_to_showdown, line.won_at_showdown)),
            str(line.corrections),
            str(line.errors),
        ]

    headers = ["VPIP", "PFR", "3-bet", "AF", "C-bet", "WTSD", "W$SD", "Corr.", "Errors"]
    return Table("Style, in percent (AF is a ratio)", headers, [*map(row, ledger.agents)])


def positions(ledger: Ledger) -> Table:
    seen = [name for name in POSITIONS if any(name in line.by_position for line in ledger.agents)]
    rows = [
        [signed(at.bb_per_hand if (at := line.by_position.get(name)) else None) for name in seen]
        for line in ledger.agents
    ]
    return Table("Real profit by position", seen, rows)
