"""One agent's line in a ledger."""

from dataclasses import dataclass

Interval = tuple[float, float]

MOST_FAILURES = 0.1  # an agent that fails a larger share of its decisions is not judged


def fails_too_often(errors: float, decisions: float) -> bool:
    return errors > MOST_FAILURES * decisions


@dataclass(frozen=True)
class PositionResult:
    """What an agent really won from one position."""

    hands: int
    bb_per_hand: float


@dataclass(frozen=True)
class CommonCorrection:
    """The illegal action that an agent tried most often."""

    correction: str
    """A value of `Correction`."""
    became: str
    """The action that the rules made of it."""
    times: int
    first_hand: int
    """The first hand in which it happened, for `--replay`."""


@dataclass(frozen=True, kw_only=True)
class Standing:
    """One agent's line in a ledger. Habits are percentages, and None without a chance for one."""

    name: str
    """The agent's name, which no other in the run has."""
    hands: int
    """The hands that it was dealt into."""
    profit: float
    """What it won in all, in chips."""
    bb_per_hand: float
    """What it really won, in big blinds per hand."""
    ci95: Interval | None
    """The 95% interval of `bb_per_hand`, or None if the run is too short to tell."""
    adjusted_bb_per_hand: float | None
    """Its rate with the luck taken out, or None if luck was not measured."""
    adjusted_ci95: Interval | None
    """The 95% interval of `adjusted_bb_per_hand`."""
    vpip: float | None
    """How often it put chips in by choice before the flop."""
    pfr: float | None
    """How often it raised before the flop."""
    three_bet: float | None
    """How often it raised the first raise."""
    aggression: float | None
    """Its bets and raises for each call."""
    cbet: float | None
    """How often it bet the flop as the last raiser."""
    went_to_showdown: float | None
    """How often it went to showdown after seeing a flop."""
    won_at_showdown: float | None
    """How often it won at showdown."""
    decisions: int
    """How often it was asked to act."""
    corrections: int
    """Its illegal actions, which the rules corrected."""
    errors: int
    """The decisions that it failed to make."""
    first_error: str | None
    """The exception behind the first of those, with the agent's own line."""
    by_position: dict[str, PositionResult]
    """What it really won from each position."""
    sees_all_cards: bool
    """Whether it declares that it reads every seat's cards."""
    not_separated_from: list[str]
    """The agents whose intervals overlap its own."""
    ranked: bool
    """False if it failed too many decisions to be judged, which puts it last."""
    widened: bool
    """Whether its interval leaves room for big pots that have not come up."""
    stretches: int | None
    """With stateful agents, the independent stretches behind its interval."""
    too_lucky: bool
    """Whether its cards ran better than they can for a bot that does not know them."""
    commonest_correction: CommonCorrection | None
    """The illegal action that it tried most often."""
    rake: float
    """The chips taken from its winnings, which `profit` is after."""
    file: str | None
    """Its file, only if that is what tells it from another agent of its name."""

    @property
    def label(self) -> str:
        """The name under which it is shown."""
        return f"{self.name} [{self.file}]" if self.file else self.name

    @property
    def rate(self) -> float:
        """What the ranking goes by: luck-adjusted where that is known."""
        return self.bb_per_hand if self.adjusted_bb_per_hand is None else self.adjusted_bb_per_hand

    @property
    def interval(self) -> Interval | None:
        """The 95% interval of `rate`."""
        return self.ci95 if self.adjusted_bb_per_hand is None else self.adjusted_ci95
