"""A league's result in words and tables."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from arena.display.console import counted
from arena.display.summary import Section, Summary
from arena.stats import ledger_tables, remarks
from arena.stats.ledger_tables import margin, signed

if TYPE_CHECKING:
    from arena.runs.league.result import League, Problem

MAX_CROSS_TABLE_COLUMNS = 9  # in a terminal


def heading(league: "League") -> str:
    line_ups = counted(league.line_ups, "sampled line-up" if league.sampled else "line-up")
    size = f"{len(league.agents)} entries, {line_ups} of {league.players}"
    return f"{league.hands:,} hands: {size}"


def _verdict(league: "League") -> str:
    best = league.agents[0]
    if not best.ranked:
        return "No entry is ranked."
    by_winnings = f"{best.name} wins the most"
    if best.interval is None:
        by_winnings += ", but these hands are too few to tell"
    else:
        unknown = sum(line.ranked and line.interval is None for line in league.agents)
        level = ledger_tables.overlap_counts(league.agents)[0] + unknown
        if level:
            by_winnings += f", not separated from {counted(level, 'other')}"

    first, second, *_ = league.runoff_places
    by_runoff = f"{first.name} wins the run-off"
    if league[second.name].ranked and not second.separated:
        by_runoff += f", not separated from {second.name} at the last table"
    return f"{by_winnings}. {by_runoff}."


def _remarks(league: "League") -> Iterator[str]:
    # An empty bank is explained here, so its decisions are not also remarked on as failures.
    lost = {name: used.decisions_lost for name, used in league.time_used.items()}
    lines = [
        replace(line, errors=max(line.errors - lost[line.name], 0)) if line.ranked else line
        for line in league.agents
    ]
    yield from remarks.about_ranks(lines)
    yield from remarks.about_agents(lines)
    if any(line.interval is None for line in league.agents):
        yield "Too short for some intervals: raise -n, or lower --stretch for stateful entries."
    elif any(line.widened for line in league.agents):
        yield "Few big pots so far: some intervals leave room for more. Raise -n to narrow them."
    for line in league.agents:
        if empty := league.time_used[line.name].empty_banks:
            yield (
                f"{line.name} emptied its time bank at {counted(empty, 'table')}, and checked or "
                f"folded {counted(lost[line.name], 'time')} for that."
            )
        if common := line.commonest_correction:
            yield remarks.about_correction(line.name, common)
        if line.too_lucky:
            yield f"{line.name} had luck far beyond chance. It seems to know the cards to come."
    yield league.confinement


def runoff(league: "League") -> Section:
    rows, labels = [], []
    ranked = {line.name for line in league.agents if line.ranked}
    for rank, place in enumerate(league.runoff_places, 1):
        if rank == 1 or place.name not in ranked:
            separated = "-"
        else:
            separated = "yes" if place.separated else "no"
        rows.append([str(place.entries), signed(place.bb_per_hand), margin(place.ci95), separated])
        labels.append((str(rank) if place.name in ranked else "-", place.name))
    title = "Run-off: each entry's last round, in big blinds per hand"
    return Section(title, ["Entries left", "Rate", "95%", "Separated"], rows, labels)


def _cross_table(league: "League") -> Section:
    rows = [[signed(row.get(name)) for name in league] for row in league.cross_table.values()]
    title = "Cross table: the row's big blinds per hand at tables with that rank"
    headers = [str(rank) for rank in range(1, len(rows) + 1)]
    return Section(title, headers, rows, ledger_tables.labels(league.agents))


def time_used(league: "League") -> Section:
    rows = [
        [
            f"{used.seconds:,.2f}",
            f"{used.seconds / used.bank_seconds:.1%}",
            f"{used.empty_banks:,}",
            f"{used.decisions_lost:,}",
        ]
        for used in (league.time_used[name] for name in league)
    ]
    headers = ["Seconds", "Of its banks", "Banks emptied", "Decisions lost"]
    return Section("Time used", headers, rows, ledger_tables.labels(league.agents))


def versions(league: "League") -> list[Section]:
    rows = [
        [
            f"{past.version} (now)" if past.is_current else str(past.version),
            past.date,
            f"{past.rank} of {past.entries}",
            signed(past.bb_per_hand),
            margin(past.ci95),
        ]
        for past in league.versions
    ]
    title = "Versions, each in the last run that it was in"
    headers = ["Version", "Date", "Rank", "Rate", "95%"]
    labels = [("", past.name) for past in league.versions]
    return [Section(title, headers, rows, labels)] if rows else []


def _sections(league: "League", cross_table: bool) -> list[Section]:
    winnings = ledger_tables.ranking(league.agents)._replace(
        title="Winnings, in big blinds per hand"
    )
    sections = [winnings, runoff(league)]
    if cross_table:
        sections.append(_cross_table(league))
    return [*sections, ledger_tables.style(league.agents), time_used(league), *versions(league)]


def listed(title: str, problems: "list[Problem]") -> list[str]:
    """A title, and each entry's problem indented below it."""
    if not problems:
        return []
    lines = [f"  {each.name}: {each.cause}".replace("\n", "\n    ") for each in problems]
    return [title, *lines, ""]


def organisers_summary(league: "League") -> Summary:
    """For the terminal. It has the seed."""
    fits = len(league.agents) <= MAX_CROSS_TABLE_COLUMNS
    said = listed("Disqualified", league.disqualified)
    said += [f"This run played {counted(league.hands_played, 'hand')}.", *_remarks(league)]
    title = f"{heading(league)}, seed {league.seed}"
    return Summary(title, _sections(league, cross_table=fits), said, _verdict(league))


def public_summary(league: "League") -> Summary:
    """For the pages that entrants see."""
    sections = _sections(league, cross_table=True)
    return Summary(heading(league), sections, list(_remarks(league)), _verdict(league))
