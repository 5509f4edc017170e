"""A ledger as rows of text, and as sentences: the same for the terminal and for Markdown."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from arena.game.records import POSITIONS
from arena.matches.results import Comparison, Duel
from arena.report.console import counted
from arena.stats.ledger import Interval, Ledger, Standing
from arena.stats.sequential import FIRST_LOOK


class Table(NamedTuple):
    title: str
    headers: list[str]  # after the rank and the name
    rows: list[list[str]]  # in the order of the ledger


def signed(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:+.{3 if abs(value) < 1000 else 0}f}".replace("-0.000", "+0.000")


def _margin(interval: Interval | None) -> str:
    return "-" if interval is None else "±" + signed((interval[1] - interval[0]) / 2)[1:]


def _figure(value: float | None, digits: int = 1) -> str:
    return "-" if value is None else f"{value:.{digits if value < 100 else 0}f}"


def _ranges(ranks: Iterable[int]) -> str:
    runs: list[list[int]] = []
    for rank in sorted(ranks):
        if runs and runs[-1][-1] == rank - 1:
            runs[-1][1:] = [rank]
        else:
            runs.append([rank])
    return ",".join("-".join(map(str, run)) for run in runs)


def ranking(ledger: Ledger) -> Table:
    ranks = {line.name: rank for rank, line in enumerate(ledger.agents, 1)}
    adjusted = any(line.adjusted_bb_per_hand is not None for line in ledger.agents)
    rows = [
        [
            *([signed(line.rate), _margin(line.interval)] if adjusted else []),
            signed(line.bb_per_hand),
            _margin(line.ci95),
            f"{line.hands:,}",
            _ranges(ranks[name] for name in line.not_separated_from) or "-",
        ]
        for line in ledger.agents
    ]
    headers = [*(["Adjusted", "95%"] if adjusted else []), "Real", "95%", "Hands", "Overlaps"]
    return Table("Profit in big blinds a hand", headers, rows)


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


def heading(ledger: Ledger) -> str:
    if not isinstance(ledger, Comparison):
        return counted(ledger.hands, "hand")
    games = counted(ledger.games, "game")
    size = f"{ledger.hands:,} hands: {games} in {ledger.seatings:,} seatings"
    return f"{'PARTIAL, stopped after ' if ledger.partial else ''}{size}, seed {ledger.seed}"


def remarks(ledger: Ledger) -> list[str]:
    """What the ranking does and does not show."""
    lines = ledger.agents
    if not lines:
        return ["No game was finished, so there is nothing to rank."]
    close = [
        f"{rank} and {rank + 1}"
        for rank, (line, below) in enumerate(pairwise(lines), 1)
        if below.name in line.not_separated_from
    ]
    said = []
    if close:
        listed = ", ".join(close[:12]) + (" and more" if close[12:] else "")
        said.append(f"Not yet separated (their intervals overlap): ranks {listed}.")
    elif lines[1:]:
        said.append("Every rank is separated from the next.")
    said += [
        f"{line.name} failed to act {counted(line.errors, 'time')}, and checked or folded."
        for line in lines
        if line.errors
    ]
    return said + [f"* {line.name} sees all cards." for line in lines if line.sees_all_cards]


def verdict(duel: Duel) -> str:
    if duel.difference is None or duel.ci95 is None:
        return "Undecided: no game was finished."
    low, high = duel.ci95
    if duel.games < FIRST_LOOK:
        return (
            f"Undecided after {duel.hands:,} hands: a verdict needs at least "
            f"{FIRST_LOOK * duel.seatings:,}. So far the rate of {duel.a} less that of {duel.b} "
            f"is {duel.difference:+.3g} big blinds a hand (roughly {low:+.3g} to {high:+.3g})."
        )
    if duel.verdict == "undecided":
        gaps = [
            f"{name} could still be better by up to {gap:.3g}"
            for name, gap in ((duel.a, high), (duel.b, -low))
            if gap > 0
        ]
        return (
            f"Undecided after {duel.hands:,} hands: with 95% confidence, "
            f"{', and '.join(gaps)} big blinds a hand."
        )
    better, worse = (duel.a, duel.b) if duel.verdict == "a" else (duel.b, duel.a)
    least, most = sorted((abs(low), abs(high)))
    return (
        f"{better} is better than {worse} by {abs(duel.difference):.3g} big blinds a hand "
        f"(the gap between their rates: {least:.3g} to {most:.3g} with 95% confidence), "
        f"decided after {duel.hands:,} hands."
    )
