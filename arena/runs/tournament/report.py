"""The standings of many tournaments: in a terminal, as Markdown and as a page."""

import math
from collections.abc import Mapping, Sequence

from rich.console import Console, Group
from rich.text import Text

from arena.display.console import as_text, console, counted
from arena.report.failures import Failure
from arena.report.ledger import WIDTH, plain_text, table_lines
from arena.report.markdown import markdown_page
from arena.report.sentences import separation
from arena.report.tables import Section, Table, rank_ranges
from arena.runs.tournament.result import PrizeStanding, TournamentStandings
from arena.runs.tournament.rules import TournamentRules

TITLE = "Tournaments"
MAX_LISTED = 100
MAX_POINTS = 1000  # of the chart


def heading(result: TournamentStandings) -> str:
    payouts = "/".join(f"{amount:.15g}" for amount in result.payouts)
    return (
        f"{'PARTIAL, stopped after ' * result.partial}{counted(result.tournaments, 'tournament')} "
        f"of {result.players} players paying {payouts}: {counted(result.hands, 'hand')}, "
        f"seed {result.seed}"
    )


def _ordinal(place: int) -> str:
    return f"{place}{['st', 'nd', 'rd'][place - 1] if place < 4 else 'th'}"


def _sections(result: TournamentStandings) -> list[Section]:
    rank_of = {line.name: rank for rank, line in enumerate(result.agents, 1)}

    def row(line: PrizeStanding) -> list[str]:
        return [
            "-" if line.prize_share is None else f"{100 * line.prize_share:.1f}",
            " to ".join(f"{100 * end:.1f}" for end in line.ci95 or ()) or "-",
            f"{line.tournaments:,}",
            rank_ranges(rank_of[name] for name in line.not_separated_from) or "-",
            f"{line.corrections:,}",
            f"{line.errors:,}",
        ]

    title = f"Share of the prize pool, in percent (an even share is {100 / result.players:.1f})"
    headers = ["Share", "95%", "Played", "Overlaps", "Corr.", "Errors"]
    places = [[f"{count:,}" for count in line.places] for line in result.agents]
    labels = [
        (str(rank_of[line.name]) if line.ranked else "-", line.label) for line in result.agents
    ]
    return [
        Section(Table(title, headers, [*map(row, result.agents)]), labels),
        Section(Table("Places", [*map(_ordinal, range(1, result.players + 1))], places), labels),
    ]


def remarks(result: TournamentStandings) -> list[str]:
    if not result.tournaments:
        return ["No tournament was finished, so there is nothing to rank."]
    said = [*separation(result)]
    for line in result.agents:
        failed = f"failed to act {counted(line.errors, 'time')}"
        if not line.tournaments:
            said.append(f"{line.label} has not played yet: raise -n.")
        elif not line.ranked:
            said.append(f"{line.label} is not ranked: it {failed}, which was every time.")
        elif line.errors:
            said.append(f"{line.label} {failed}, and checked or folded.")
        if line.sees_all_cards:
            said.append(f"{line.label} sees all cards.")
    return said


def print_standings(result: TournamentStandings, screen: Console | None = None) -> None:
    screen = screen or console()
    screen.width = WIDTH
    screen.print(heading(result))
    for section in _sections(result) if result.tournaments else ():
        screen.print(Group(Text(), *table_lines(*section)))
    screen.print()
    for remark in remarks(result):
        screen.print(as_text(remark))


def standings_text(result: TournamentStandings) -> str:
    return plain_text(lambda screen: print_standings(result, screen))


def render_markdown(result: TournamentStandings, settings: Mapping[str, object]) -> str:
    said = [f"{heading(result)}.", *remarks(result)]
    return markdown_page(TITLE, said, _sections(result), settings)


def render_html(
    result: TournamentStandings,
    settings: Mapping[str, object],
    rules: TournamentRules,
    seated: Sequence[str],
    sample: Sequence[Sequence[float]],
    failures: Mapping[str, Failure],
) -> str:
    """`sample` has the stacks of the agents in `seated` after each hand of one tournament."""
    from arena.report.replays import script_json
    from arena.report.templates import short, template

    stacks = [[rules.stack] * rules.players, *sample]
    hands = [*range(0, len(sample), math.ceil(len(sample) / MAX_POINTS)), len(sample)]
    listed = result.agents[:MAX_LISTED]
    ranks = {line.name: rank for rank, line in enumerate(result.agents, 1)}
    charted = sorted(seated, key=ranks.__getitem__)
    curves = {
        "names": [*map(short, charted)],
        "games": hands,
        "real": [[stacks[hand][seated.index(name)] for hand in hands] for name in charted],
    }
    levels, first_hand = [], 1
    for level in rules.levels:
        levels.append((first_hand, level))
        first_hand += level.hands or 0
    return template("tournament.html.j2", "arena.runs.tournament").render(
        title=TITLE,
        heading=heading(result),
        remarks=remarks(result)[:MAX_LISTED],
        result=result,
        listed=listed,
        failures=failures,
        ranks=ranks,
        colours={name: colour for colour, name in enumerate(charted)},
        top=max(line.ci95[1] for line in listed if line.ci95),
        ordinals=[*map(_ordinal, range(1, result.players + 1))],
        levels=levels[:MAX_LISTED],
        settings=settings,
        data=script_json({"curves": curves}),
    )
