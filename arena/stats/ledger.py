"""The ledger: every agent's winnings, how sure they are, and its style of play."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

Interval = tuple[float, float]


@dataclass(frozen=True)
class PositionResult:
    hands: int
    bb_per_hand: float


@dataclass(frozen=True)
class Standing:
    """One agent's line. Rates are percentages, and None where it never had the chance."""

    name: str
    hands: int
    profit: float
    bb_per_hand: float
    ci95: Interval | None  # None with a single game
    adjusted_bb_per_hand: float | None  # None if luck was not, or could not be, measured
    adjusted_ci95: Interval | None
    vpip: float | None
    pfr: float | None
    three_bet: float | None
    aggression: float | None  # bets and raises for each call
    cbet: float | None
    went_to_showdown: float | None
    won_at_showdown: float | None
    corrections: int
    errors: int
    by_position: dict[str, PositionResult]
    sees_all_cards: bool = False
    not_separated_from: list[str] = field(default_factory=list)

    @property
    def rate(self) -> float:
        """What the ranking goes by: luck-adjusted where that is known."""
        return self.bb_per_hand if self.adjusted_bb_per_hand is None else self.adjusted_bb_per_hand

    @property
    def interval(self) -> Interval | None:
        return self.ci95 if self.adjusted_bb_per_hand is None else self.adjusted_ci95


@dataclass(frozen=True, kw_only=True)
class Ledger:
    hands: int
    agents: list[Standing]  # best first

    def __getitem__(self, name: str) -> Standing:
        return {standing.name: standing for standing in self.agents}[name]

    def __iter__(self) -> Iterator[str]:
        """The agents' names, best first."""
        return (standing.name for standing in self.agents)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return asdict(self)
