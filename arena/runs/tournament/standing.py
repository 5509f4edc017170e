"""One agent's line in the standings of many tournaments."""

from dataclasses import dataclass

from arena.stats.standing import Interval


@dataclass(frozen=True, kw_only=True)
class PrizeStanding:
    """What one agent won in many tournaments."""

    name: str
    """The agent's name, which no other in the run has."""
    tournaments: int
    """How many it played."""
    prize_share: float | None
    """Its mean share of a prize pool, from 0 to 1."""
    ci95: Interval | None
    """The 95% interval of `prize_share`."""
    places: list[int]
    """How often it took each place, first place first."""
    decisions: int
    """How often it was asked to act."""
    corrections: int
    """Its illegal actions, which the rules corrected."""
    errors: int
    """The decisions that it failed to make."""
    first_error: str | None
    """The exception behind the first of those, with the agent's own line."""
    ranked: bool
    """False if it has not played, or failed over a tenth of its decisions."""
    sees_all_cards: bool
    """Whether it declares that it reads every seat's cards."""
    not_separated_from: list[str]
    """The agents whose intervals overlap its own."""
    file: str | None
    """Its file, only if that is what tells it from another agent of its name."""

    @property
    def interval(self) -> Interval | None:
        """The same as `ci95`."""
        return self.ci95

    @property
    def label(self) -> str:
        """The name under which it is shown."""
        return f"{self.name} [{self.file}]" if self.file else self.name
