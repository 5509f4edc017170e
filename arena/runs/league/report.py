"""A league's result as Markdown and as a page. Neither has its seed, so both can be published."""

from collections.abc import Mapping
from dataclasses import replace

from arena.display.markdown import markdown_page
from arena.report.failures import Failure, publishable
from arena.report.templates import template
from arena.runs.league.result import League, Problem
from arena.runs.league.summary import public_summary, runoff, time_used, versions
from arena.stats import ledger_tables


def _for_publishing(league: League) -> League:
    problems = [Problem(each.name, publishable(each.cause)) for each in league.disqualified]
    return replace(league, disqualified=problems)


def league_markdown(league: League, settings: Mapping[str, object]) -> str:
    league = _for_publishing(league)
    summary = public_summary(league)
    said = [f"Disqualified: {each.name}. Cause: {each.cause}" for each in league.disqualified]
    return markdown_page("League", replace(summary, remarks=[*summary.remarks, *said]), settings)


def league_html(
    league: League, settings: Mapping[str, object], failures: Mapping[str, Failure]
) -> str:
    league = _for_publishing(league)
    summary = public_summary(league._without_causes())
    ends = [0.0, *(end for line in league.agents for end in line.interval or [line.rate])]
    rates = [abs(rate) for row in league.cross_table.values() for rate in row.values()]
    return template("league.html.j2", "arena.runs.league").render(
        league=league,
        settings=settings,
        failures=failures,
        heading=summary.heading,
        verdict=summary.verdict,
        remarks=summary.remarks,
        ranks=dict(zip(league, ledger_tables.ranks(league.agents), strict=True)),
        axis=(min(ends), max(ends) - min(ends) or 1),
        top=max(rates),
        runoff=runoff(league),
        others=[time_used(league), *versions(league)],
    )
