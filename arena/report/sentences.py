"""What a ledger does and does not show, in sentences: the same in every kind of output."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from arena.display.console import counted
from arena.report.tables import rank_ranges
from arena.runs.results import Comparison, Duel, ExploitResult
from arena.stats.ledger import CommonCorrection, Ledger, Standing
from arena.stats.sampling import ENOUGH_STRETCHES, MIN_STRETCHES

if TYPE_CHECKING:
    from arena.runs.tournament.result import TournamentStandings

MAX_PAIRS_LISTED = 12


def heading(ledger: Ledger) -> str:
    if not isinstance(ledger, Comparison):
        return counted(ledger.hands, "hand")
    games = counted(ledger.games, "game")
    size = f"{ledger.hands:,} hands: {games} in {ledger.seatings:,} seatings"
    return f"{'PARTIAL, stopped after ' if ledger.partial else ''}{size}, seed {ledger.seed}"


def remarks(ledger: Ledger) -> list[str]:
    """A duel's verdict speaks for its ranks, so nothing is said of those."""
    if not ledger.agents:
        return ["No game was finished, so there is nothing to rank."]
    said = [] if isinstance(ledger, Duel) else [*separation(ledger)]
    if isinstance(ledger, Comparison):
        said += _limits(ledger)
    for line in ledger.agents:
        said += _about(line, ledger)
    return said + [
        f"* {line.label} sees all cards." for line in ledger.agents if line.sees_all_cards
    ]


def separation(ledger: "Ledger | TournamentStandings") -> Iterator[str]:
    lines = [line for line in ledger.agents if line.ranked]
    close = [
        f"{rank} and {rank + 1}"
        for rank, (line, below) in enumerate(pairwise(lines), 1)
        if below.name in line.not_separated_from
    ]
    if close:
        listed = ", ".join(close[:MAX_PAIRS_LISTED]) + " and more" * bool(close[MAX_PAIRS_LISTED:])
        why = " (their intervals overlap)" * any(line.interval for line in lines)
        yield f"Not yet separated{why}: ranks {listed}."
    elif lines[1:]:
        yield "Every rank is separated from the next."


def _limits(run: Comparison) -> Iterator[str]:
    """Where the run is too short to know, and what to change."""
    if run.aivat:
        yield "The adjusted figures use AIVAT in hands against an agent that states its range."
    if run.stretch:
        lives = " to ".join(f"{games:,}" for games in dict.fromkeys(run.stretch))
        yield f"Each instance of a stateful agent played {lives} games (--stretch)."
    if isinstance(run, Duel):
        return
    fewest = min(line.stretches or 0 for line in run.agents)
    if unknown := [rank for rank, line in enumerate(run.agents, 1) if line.interval is None]:
        whose = "" if len(unknown) == len(run.agents) else f" for ranks {rank_ranges(unknown)}"
        yield f"Too short for intervals{whose}: " + (
            f"they need {MIN_STRETCHES} independent stretches, and have {fewest}. "
            "Raise -n or lower --stretch."
            if run.stretch
            else "raise -n."
        )
    elif run.stretch and fewest < ENOUGH_STRETCHES:
        yield (
            f"The intervals rest on about {fewest} independent stretches, so they can miss a rare "
            "kind of instance. Raise -n or lower --stretch."
        )
    if widened := [rank for rank, line in enumerate(run.agents, 1) if line.widened]:
        yield (
            f"Few big pots so far for rank{'s' * (len(widened) > 1)} {rank_ranges(widened)}: "
            "the intervals leave room for ones that have not come up. Raise -n to narrow them."
        )


def _about(line: Standing, ledger: Ledger) -> Iterator[str]:
    if not line.ranked:
        yield (
            f"{line.label} is not ranked: it failed to act {counted(line.errors, 'time')}, which "
            "was every time, and checked or folded. The others' results include those hands."
        )
    elif line.errors:
        yield f"{line.label} failed to act {counted(line.errors, 'time')}, and checked or folded."
    if not isinstance(ledger, Comparison):
        return
    if common := line.commonest_correction:
        yield (
            f"{_correction(line.label, common)}. "
            f"To see one, add --seed {ledger.seed} --replay {common.first_hand}."
        )
    if line.too_lucky:
        advice = "--hide-cards, and read its code" if ledger.deals == "fresh" else "--deals fresh"
        yield (
            f"{line.label} won {line.bb_per_hand - line.rate:.3g} big blinds per hand by the fall "
            "of the cards, far beyond chance. It seems to know the cards to come, as a bot does "
            f"that remembers a deal, and no figure here is fair. Use {advice}."
        )


def about_one(line: Standing, run: Comparison) -> list[str]:
    """The remarks on one agent's figure, for a command that shows no ledger and replays nothing."""
    said = [*_about(replace(line, commonest_correction=None), run)]
    if common := line.commonest_correction:
        said.append(f"{_correction(line.label, common)}.")
    if run.stretch:
        said.append(f"Each instance played {run.stretch[1]:,} games (--stretch).")
    if line.interval is None:
        said.append(f"Raise -n{' or lower --stretch' * bool(run.stretch)} to get an interval.")
    elif line.widened:
        said.append("Big pots were few, so the interval leaves room for more. Raise -n.")
    elif line.stretches and line.stretches < ENOUGH_STRETCHES:
        said.append(f"{line.stretches} stretches can miss a rare kind of instance. Raise -n.")
    return said


def _correction(name: str, common: CommonCorrection) -> str:
    times = counted(common.times, "time")
    return f"{name} {common.correction} {times}, which became {common.became}"


def exploitability(result: ExploitResult) -> Iterator[str]:
    moves = "folds, calls and bets" if result.bets else "only folds and calls"
    when = "" if result.start == "preflop" else f" from the {result.start} on"
    yield f"A local best response that {moves}{when} wins"
    if result.ci95 is None:
        more = "Play more hands" + " or lower --stretch" * bool(result.stretch)
        yield f"{result.mbb_per_hand:,.0f} mbb per hand. Too short for an interval. {more}."
        return
    low, high = result.ci95
    yield f"{result.mbb_per_hand:,.0f} mbb per hand (95% interval: {low:,.0f} to {high:,.0f})."
    if low > 0:
        yield "A perfect opponent wins at least as much."
    else:
        more = "more hands" if result.bets else "--bets or more hands"
        yield f"That proves no leak, and rules none out; try {more}."
    if result.widened:
        yield "Big pots were few, so the interval leaves room for more. More hands narrow it."
    if result.stretch:
        yield f"Each instance of the agent played {result.stretch:,} hands (--stretch)."


def verdict(duel: Duel) -> str:
    if duel.difference is None:
        return "Undecided: no game was finished."
    a, b = duel[duel.a].label, duel[duel.b].label
    if failed := [duel[name].label for name in (duel.a, duel.b) if not duel[name].ranked]:
        return f"No verdict: {' and '.join(failed)} failed every decision."
    if duel.hands < duel.min_hands or duel.ci95 is None:
        roughly = f" (roughly {duel.ci95[0]:+.3g} to {duel.ci95[1]:+.3g})" if duel.ci95 else ""
        return (
            f"Undecided after {duel.hands:,} hands: a verdict needs at least {duel.min_hands:,}. "
            f"{'' if duel.partial else longer_duel(duel.stretch is not None) + ' '}"
            f"So far the rate of {a} less that of {b} is {duel.difference:+.3g} "
            f"big blinds per hand{roughly}."
        )
    low, high = duel.ci95
    if duel.verdict == "undecided":
        gaps = [
            f"{name} could still be better by up to {gap:.3g}"
            for name, gap in ((a, high), (b, -low))
            if gap > 0
        ]
        return (
            f"Undecided after {duel.hands:,} hands: with 95% confidence, "
            f"{', and '.join(gaps)} big blinds per hand."
            f"{'' if duel.partial else ' Raise --max-hands to narrow that.'}"
        )
    better, worse = (a, b) if duel.verdict == "a" else (b, a)
    least, most = sorted((abs(low), abs(high)))
    return (
        f"{better} is better than {worse} by {abs(duel.difference):.3g} big blinds per hand "
        f"(the gap between their rates: {least:.3g} to {most:.3g} with 95% confidence), "
        f"decided after {duel.hands:,} hands."
    )


def longer_duel(stateful: bool) -> str:
    return f"Raise --max-hands{' or lower --stretch' * stateful}."
