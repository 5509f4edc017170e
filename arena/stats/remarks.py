"""What a ranking does and does not show, in sentences: the same in every kind of output."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

from arena.display.console import counted
from arena.stats.ledger_tables import Ranked
from arena.stats.standing import CommonCorrection, Standing

MAX_PAIRS_LISTED = 12
OPEN_CARDS = "Every agent saw every seat's cards (--open-cards)."


class Failing(Protocol):
    """A record of how often an agent failed to act."""

    @property
    def decisions(self) -> int: ...
    @property
    def errors(self) -> int: ...
    @property
    def first_error(self) -> str | None: ...


def about_ranks(lines: Sequence[Ranked]) -> list[str]:
    """Which neighbours in the ranking could be in either order."""
    if not lines:
        return ["No game was finished, so there is nothing to rank."]
    ranked = [line for line in lines if line.ranked]
    close = [
        f"{rank} and {rank + 1}"
        for rank, (line, below) in enumerate(pairwise(ranked), 1)
        if below.name in line.not_separated_from
    ]
    if not close:
        return ["Every rank is separated from the next."] if len(ranked) > 1 else []
    listed = ", ".join(close[:MAX_PAIRS_LISTED])
    if len(close) > MAX_PAIRS_LISTED:
        listed += " and more"
    if any(line.interval for line in ranked):
        return [f"Not yet separated (their intervals overlap): ranks {listed}."]
    return [f"Not yet separated: ranks {listed}."]


def about_agents(lines: Sequence[Standing]) -> list[str]:
    """Which agents failed to act, and which see all cards."""
    said = [about_errors(line.label, line, line.ranked) for line in lines if line.errors]
    return said + about_seen_cards(lines)


def about_seen_cards(lines: Sequence[Ranked]) -> list[str]:
    return [f"* {line.label} sees all cards." for line in lines if line.sees_all_cards]


def about_errors(name: str, record: Failing, ranked: bool) -> str:
    if ranked:
        return f"{name} failed to act {counted(record.errors, 'time')}, and checked or folded."
    return f"{name} is not ranked: it {failures(record)} The others' results include those hands."


def failures(record: Failing) -> str:
    """How often and why an agent failed, to follow its name."""
    if record.errors == record.decisions:
        said = f"failed to act {counted(record.errors, 'time')}, which was every time"
    else:
        said = f"failed {record.errors:,} of its {record.decisions:,} decisions"
    if record.first_error:
        said += f", first with {record.first_error.rstrip('.')}"
    return f"{said}."


def about_correction(name: str, common: CommonCorrection) -> str:
    times = counted(common.times, "time")
    return f"{name} {common.correction} {times}, which became {common.became}."
