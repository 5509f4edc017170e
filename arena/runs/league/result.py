"""What `league` returns."""

from dataclasses import asdict, dataclass, field
from typing import Any

from arena.display.summary import SummarisedResult, Summary
from arena.runs.league.summary import listed, organisers_summary
from arena.stats.ledger import Ledger
from arena.stats.standing import Interval
from arena.stats.usage import Usage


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


@dataclass(frozen=True, repr=False)
class EntryCheck(SummarisedResult):
    """What `league` returns for a dry run.

    Attributes:
        passed: The entries that are ready to play.
        disqualified: The entries that cannot play, each with its `name` and `cause`.
        warnings: The entries that could play, but failed decisions in their trial.
    """

    passed: list[str]
    disqualified: list[Problem]
    warnings: list[Problem]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return asdict(self)

    def _frame_rows(self) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = [
            {"name": name, "outcome": "passed", "cause": None} for name in self.passed
        ]
        for outcome, problems in (("warning", self.warnings), ("disqualified", self.disqualified)):
            rows += [
                {"name": each.name, "outcome": outcome, "cause": each.cause} for each in problems
            ]
        return rows

    def _summary(self) -> Summary:
        said = listed("Would play, with errors", self.warnings)
        said += listed("Would be disqualified", self.disqualified)
        return Summary(f"Ready to play: {', '.join(self.passed) or 'none'}", remarks=said)


@dataclass(frozen=True, kw_only=True, repr=False)
class League(Ledger):
    """What `league` returns. Two are equal if all but their timings and pasts are.

    Attributes:
        games: The games of each match.
        seatings: The seatings of all matches together.
        seed: The league's seed. Keep it from the entrants.
        players: The seats at each table.
        line_ups: The matches that the ranking by winnings counts.
        sampled: Whether those are a sample of all line-ups.
        runoff: The entries in the order of the run-off, best first.
        runoff_places: Each one's result in its last round of the run-off.
        cross_table: For each entry and each rival, its big blinds per hand at the tables that they
            shared.
        disqualified: The entries that could not play, each with its `name` and `cause`.
        confinement: What kept the entries from their rivals and the seed, in a few sentences.
        hands_played: The hands that this run played. The rest came from its store.
        time_used: How much of its time bank each entry used.
        versions: Where each version stood, for the entries that have had several.
        usage: For each chat model, its `requests`, `input_tokens` and `output_tokens`.
        partial: Always False: a league that stops early has no result.
    """

    games: int
    seatings: int
    seed: int
    players: int
    line_ups: int
    sampled: bool
    runoff: list[str]
    runoff_places: list[RunoffPlace]
    cross_table: dict[str, dict[str, float]]
    disqualified: list[Problem]
    hands_played: int = field(compare=False)
    time_used: dict[str, TimeUsed] = field(compare=False)
    versions: list[PastStanding] = field(compare=False)
    confinement: str = field(compare=False)
    usage: dict[str, Usage] = field(compare=False)
    partial: bool = field(default=False, init=False)

    def _summary(self) -> Summary:
        return organisers_summary(self)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        left_out = ("time_used", "versions")
        return {key: value for key, value in asdict(self).items() if key not in left_out}
