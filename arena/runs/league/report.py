"""A league's result, for the terminal, for Markdown and as a page. Only the first has its seed."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import replace

from arena.display.console import as_text, counted
from arena.report import sentences, tables
from arena.report.failures import Failure, publishable
from arena.report.ledger import WIDTH, table_lines
from arena.report.markdown import markdown_page
from arena.report.tables import Section, Table, margin, signed
from arena.report.templates import template
from arena.runs.league.result import EntryCheck, League, Problem
from arena.stats.ledger import Ledger

MAX_CROSS_TABLE_COLUMNS = 9  # in a terminal


def _heading(league: League) -> str:
    line_ups = counted(league.line_ups, "sampled line-up" if league.sampled else "line-up")
    size = f"{len(league.agents)} entries, {line_ups} of {league.players}"
    return f"{league.hands:,} hands: {size}"


def _verdict(league: League) -> str:
    best, (first, second, *_) = league.agents[0], league.runoff_places
    level = len(best.not_separated_from)
    by_winnings = f", not separated from {counted(level, 'other')}" * bool(level)
    by_runoff = f", not separated from {second.name} at the last table" * (not second.separated)
    return f"{best.name} wins the most{by_winnings}. {first.name} wins the run-off{by_runoff}."


def _remarks(league: League) -> Iterator[str]:
    # An empty bank is explained here, so its decisions are not also remarked on as failures.
    lost = {name: used.decisions_lost for name, used in league.time_used.items()}
    lines = [
        replace(line, errors=max(line.errors - lost[line.name], 0)) if line.ranked else line
        for line in league.agents
    ]
    yield from sentences.remarks(Ledger(hands=league.hands, agents=lines))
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
            times = counted(common.times, "time")
            yield f"{line.name} {common.correction} {times}, which became {common.became}."
        if line.too_lucky:
            yield f"{line.name} had luck far beyond chance. It seems to know the cards to come."


def _runoff(league: League) -> Section:
    places = league.runoff_places
    rows = [
        [
            str(place.entries),
            signed(place.bb_per_hand),
            margin(place.ci95),
            "-" if place is places[0] else "yes" if place.separated else "no",
        ]
        for place in places
    ]
    title = "Run-off: each entry's last round, in big blinds per hand"
    ranked = [(str(rank), place.name) for rank, place in enumerate(places, 1)]
    return Section(Table(title, ["Entries left", "Rate", "95%", "Separated"], rows), ranked)


def _cross_table(league: League) -> Section:
    rows = [[signed(row.get(name)) for name in league] for row in league.cross_table.values()]
    title = "Cross table: the row's big blinds per hand at tables with that rank"
    headers = [str(rank) for rank in range(1, len(rows) + 1)]
    return Section(Table(title, headers, rows), tables.ranked_names(league))


def _time(league: League) -> Section:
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
    return Section(Table("Time used", headers, rows), tables.ranked_names(league))


def _versions(league: League) -> list[Section]:
    rows = [
        [
            f"{past.version}{' (now)' * past.is_current}",
            past.date,
            f"{past.rank} of {past.entries}",
            signed(past.bb_per_hand),
            margin(past.ci95),
        ]
        for past in league.versions
    ]
    title = "Versions, each in the last run that it was in"
    table = Table(title, ["Version", "Date", "Rank", "Rate", "95%"], rows)
    return [Section(table, [("", past.name) for past in league.versions])] if rows else []


def _sections(league: League, cross_table: bool) -> list[Section]:
    names = tables.ranked_names(league)
    winnings = tables.ranking(league)._replace(title="Winnings, in big blinds per hand")
    sections = [Section(winnings, names), _runoff(league)]
    sections += [_cross_table(league)] if cross_table else []
    return [*sections, Section(tables.style(league), names), _time(league), *_versions(league)]


def _listed(title: str, problems: list[Problem]) -> Iterator[str]:
    if problems:
        yield f"\n{title}"
    for problem in problems:
        cause = as_text(problem.cause, keep="\n").replace("\n", "\n    ")
        yield f"  {as_text(problem.name)}: {cause}"


def league_text(league: League) -> str:
    lines = [f"{_heading(league)}, seed {league.seed}"]
    lines.append(f"This run played {counted(league.hands_played, 'hand')}.")
    for section in _sections(league, len(league.agents) <= MAX_CROSS_TABLE_COLUMNS):
        lines += ["", *map(str, table_lines(*section))]
    lines += [*_listed("Disqualified", league.disqualified), ""]
    for sentence in (*_remarks(league), _verdict(league)):
        lines += textwrap.wrap(as_text(sentence), WIDTH, break_on_hyphens=False)
    return "\n".join(lines)


def check_text(checked: EntryCheck) -> str:
    lines = [f"Ready to play: {as_text(', '.join(checked.passed)) or 'none'}"]
    lines += _listed("Would play, with errors", checked.warnings)
    return "\n".join([*lines, *_listed("Would be disqualified", checked.disqualified)])


def _for_publishing(league: League) -> League:
    problems = [Problem(each.name, publishable(each.cause)) for each in league.disqualified]
    return replace(league, disqualified=problems)


def league_markdown(league: League, settings: Mapping[str, object]) -> str:
    league = _for_publishing(league)
    said = [f"{_heading(league)}.", _verdict(league), *_remarks(league)]
    said += [f"Disqualified: {each.name}. Cause: {each.cause}" for each in league.disqualified]
    return markdown_page("League", said, _sections(league, cross_table=True), settings)


def league_html(
    league: League, settings: Mapping[str, object], failures: Mapping[str, Failure]
) -> str:
    league = _for_publishing(league)
    ends = [0.0, *(end for line in league.agents for end in line.interval or [line.rate])]
    rates = [abs(rate) for row in league.cross_table.values() for rate in row.values()]
    return template("league.html.j2", "arena.runs.league").render(
        league=league,
        settings=settings,
        failures=failures,
        heading=_heading(league),
        verdict=_verdict(league),
        remarks=list(_remarks(league)),
        ranks=dict(zip(league, tables.ranks(league), strict=True)),
        axis=(min(ends), max(ends) - min(ends) or 1),
        top=max(rates),
        runoff=_runoff(league),
        others=[_time(league), *_versions(league)],
    )
