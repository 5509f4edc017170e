"""The ledger: every agent's winnings, how sure they are, and its style of play."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pkgutil import resolve_name
from typing import Any

Interval = tuple[float, float]


@dataclass(frozen=True)
class PositionResult:
    hands: int
    bb_per_hand: float


@dataclass(frozen=True)
class CommonCorrection:
    correction: str  # a value of `Correction`
    became: str
    times: int
    first_hand: int  # for --replay


@dataclass(frozen=True)
class Standing:
    """One agent's line. Rates are percentages, and None where it never had the chance."""

    name: str
    hands: int
    profit: float
    bb_per_hand: float
    ci95: Interval | None  # None if the run is too short to tell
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
    ranked: bool = True  # False if it failed every decision, which puts it last
    widened: bool = False  # whether its interval leaves room for big pots that have not come up
    stretches: int | None = None  # with stateful agents, the independent ones behind its interval
    too_lucky: bool = False  # its cards ran better than they can for a bot that does not know them
    commonest_correction: CommonCorrection | None = None
    rake: float = 0.0  # the chips taken from its winnings, which `profit` is after
    file: str | None = None  # only if that is what tells it from another agent of its name

    @property
    def label(self) -> str:
        """How it is shown."""
        return f"{self.name} [{self.file}]" if self.file else self.name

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

    def __str__(self) -> str:
        """The tables that the command prints."""
        # By name, because the module that lays them out imports this one.
        text: str = resolve_name("arena.report.ledger:ledger_text")(self)
        return text

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """How IPython and notebooks show it."""
        printer.text(str(self))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return asdict(self)
