"""What `league` returns."""

from dataclasses import asdict, dataclass, field
from pkgutil import resolve_name
from typing import Any

from arena.stats.ledger import Interval, Ledger


@dataclass(frozen=True)
class Problem:
    name: str
    cause: str


@dataclass(frozen=True)
class RunoffPlace:
    """An entry's result in the last round of the run-off that it was in."""

    name: str
    entries: int  # that were left in that round
    bb_per_hand: float
    ci95: Interval | None
    separated: bool  # whether its interval lay below that of the next entry up in that round


@dataclass(frozen=True)
class TimeUsed:
    seconds: float
    bank_seconds: float  # of all its matches
    empty_banks: int  # in how many matches it ran out
    decisions_lost: int


@dataclass(frozen=True)
class PastStanding:
    """Where one version of an entry stood in the last run that it was in."""

    name: str
    version: int  # 1 for the first that was entered under this name
    date: str
    rank: int
    entries: int
    bb_per_hand: float
    ci95: Interval | None
    is_current: bool


@dataclass(frozen=True)
class EntryCheck:
    """What `dry_run` returns."""

    passed: list[str]
    disqualified: list[Problem]
    warnings: list[Problem]  # of entries that could play, but failed decisions in the trial


@dataclass(frozen=True, kw_only=True)
class League(Ledger):
    """`agents` ranks by winnings. Two runs are equal if all but their timings and pasts are."""

    games: int
    seatings: int
    seed: int
    players: int
    line_ups: int
    sampled: bool
    runoff: list[str]  # best first
    runoff_places: list[RunoffPlace]
    cross_table: dict[str, dict[str, float]]
    disqualified: list[Problem]
    hands_played: int = field(compare=False)  # by this run
    time_used: dict[str, TimeUsed] = field(compare=False)
    versions: list[PastStanding] = field(compare=False)  # of entries with an earlier version
    partial: bool = False  # as in a Comparison; a league that stops early has no result

    def __str__(self) -> str:
        text: str = resolve_name("arena.runs.league.report:league_text")(self)
        return text

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        left_out = ("time_used", "versions")
        return {key: value for key, value in asdict(self).items() if key not in left_out}
