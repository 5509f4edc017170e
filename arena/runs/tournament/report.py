"""The page of many tournaments."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from arena.report.failures import Failure
from arena.report.replays import script_json
from arena.report.templates import short, template
from arena.runs.tournament.result import TournamentStandings, ordinals
from arena.runs.tournament.rules import TournamentRules

TITLE = "Tournaments"
MAX_LISTED = 100
MAX_POINTS = 1000  # of the chart


def render_html(
    result: TournamentStandings,
    settings: Mapping[str, object],
    rules: TournamentRules,
    seated: Sequence[str],
    sample: Sequence[Sequence[float]],
    failures: Mapping[str, Failure],
    subjects: Sequence[str],
) -> str:
    """`sample` has the stacks of the agents in `seated` after each hand of one tournament.

    `subjects` are the user's bots, which are marked, and listed whatever their rank.
    """
    # Why an agent failed has a section of its own.
    without_causes = [replace(line, first_error=None) for line in result.agents]
    summary = replace(result, agents=without_causes)._summary()
    stacks = [[rules.stack] * rules.players, *sample]
    hands = [*range(0, len(sample), math.ceil(len(sample) / MAX_POINTS)), len(sample)]
    by_priority = sorted(result.agents, key=lambda line: line.name not in subjects)
    kept = {line.name for line in by_priority[:MAX_LISTED]}
    listed = [line for line in result.agents if line.name in kept]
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
        heading=summary.heading,
        remarks=summary.remarks[:MAX_LISTED],
        result=result,
        listed=listed,
        subjects=subjects,
        subject=next((line for line in listed if line.name in subjects), None),
        failures=failures,
        ranks=ranks,
        colours={name: colour for colour, name in enumerate(charted)},
        top=max(line.ci95[1] for line in listed if line.ci95),
        ordinals=ordinals(result.players),
        levels=levels[:MAX_LISTED],
        settings=settings,
        data=script_json({"curves": curves}),
    )
