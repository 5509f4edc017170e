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
    """The illegal action that an agent tried most often.

    Attributes:
        correction: A value of `Correction`.
        became: The action that the rules made of it.
        first_hand: The first hand in which it happened, for `--replay`.
    """

    correction: str
    became: str
    times: int
    first_hand: int


@dataclass(frozen=True, kw_only=True)
class Standing:
    """One agent's line in a ledger. Habits are percentages, and None without a chance for one.

    Attributes:
        name: The agent's name, which no other in the run has.
        hands: The hands that it was dealt into.
        profit: What it won in all, in chips.
        bb_per_hand: What it really won, in big blinds per hand.
        ci95: The 95% interval of `bb_per_hand`, or None if the run is too short to tell.
        adjusted_bb_per_hand: Its rate with the luck taken out, or None if luck was not measured.
        adjusted_ci95: The 95% interval of `adjusted_bb_per_hand`.
        vpip: How often it put chips in by choice before the flop.
        pfr: How often it raised before the flop.
        three_bet: How often it raised the first raise.
        aggression: Its bets and raises for each call.
        cbet: How often it bet the flop as the last raiser.
        went_to_showdown: How often it went to showdown after seeing a flop.
        won_at_showdown: How often it won at showdown.
        decisions: How often it was asked to act.
        corrections: Its illegal actions, which the rules corrected.
        errors: The decisions that it failed to make.
        first_error: The exception behind the first of those, with the agent's own line.
        by_position: What it really won from each position.
        sees_all_cards: Whether it declares that it reads every seat's cards.
        not_separated_from: The agents whose intervals overlap its own.
        ranked: False if it failed too many decisions to be judged, which puts it last.
        widened: Whether its interval leaves room for big pots that have not come up.
        stretches: With stateful agents, the independent stretches behind its interval.
        too_lucky: Whether its cards ran better than they can for a bot that does not know them.
        commonest_correction: The illegal action that it tried most often.
        rake: The chips taken from its winnings, which `profit` is after.
        file: Its file, only if that is what tells it from another agent of its name.
    """

    name: str
    hands: int
    profit: float
    bb_per_hand: float
    ci95: Interval | None
    adjusted_bb_per_hand: float | None
    adjusted_ci95: Interval | None
    vpip: float | None
    pfr: float | None
    three_bet: float | None
    aggression: float | None
    cbet: float | None
    went_to_showdown: float | None
    won_at_showdown: float | None
    decisions: int
    corrections: int
    errors: int
    first_error: str | None
    by_position: dict[str, PositionResult]
    sees_all_cards: bool
    not_separated_from: list[str]
    ranked: bool
    widened: bool
    stretches: int | None
    too_lucky: bool
    commonest_correction: CommonCorrection | None
    rake: float
    file: str | None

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
