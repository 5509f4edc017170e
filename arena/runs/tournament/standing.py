"""One agent's line in the standings of many tournaments."""

from dataclasses import dataclass

from arena.stats.standing import Interval


@dataclass(frozen=True, kw_only=True)
class PrizeStanding:
    """What one agent won in many tournaments.

    Attributes:
        name: The agent's name, which no other in the run has.
        tournaments: How many it played.
        prize_share: Its mean share of a prize pool, from 0 to 1.
        ci95: The 95% interval of `prize_share`.
        places: How often it took each place, first place first.
        decisions: How often it was asked to act.
        corrections: Its illegal actions, which the rules corrected.
        errors: The decisions that it failed to make.
        first_error: The exception behind the first of those, with the agent's own line.
        ranked: False if it has not played, or failed over a tenth of its decisions.
        sees_all_cards: Whether it declares that it reads every seat's cards.
        not_separated_from: The agents whose intervals overlap its own.
        file: Its file, only if that is what tells it from another agent of its name.
    """

    name: str
    tournaments: int
    prize_share: float | None
    ci95: Interval | None
    places: list[int]
    decisions: int
    corrections: int
    errors: int
    first_error: str | None
    ranked: bool
    sees_all_cards: bool
    not_separated_from: list[str]
    file: str | None

    @property
    def interval(self) -> Interval | None:
        """The same as `ci95`."""
        return self.ci95

    @property
    def label(self) -> str:
        """The name under which it is shown."""
        return f"{self.name} [{self.file}]" if self.file else self.name
