"""The ledger of a run that played whole games, and what it does and does not show."""

from dataclasses import dataclass

from arena.display.console import counted
from arena.display.summary import Summary
from arena.stats import ledger_tables, remarks
from arena.stats.ledger import Ledger
from arena.stats.sampling import ENOUGH_STRETCHES, MIN_STRETCHES
from arena.stats.standing import Standing
from arena.stats.usage import Usage


@dataclass(frozen=True, kw_only=True, repr=False)
class Comparison(Ledger):
    """What `compare` returns: a `Ledger`, and how its hands were played.

    Attributes:
        games: The games that were played in every seating.
        seatings: The hands in each game.
        seed: The seed that repeats the run.
        partial: Whether the run stopped early. It then covers the games that every seating had
            finished.
        deals: Which hands shared a deal: "lineup", "rotation" or "fresh".
        stretch: With a stateful agent, the games of the first stretch and of the longest.
        open_cards: Whether every agent saw every seat's cards.
        aivat: Whether the adjusted figures come from AIVAT.
        misstated_ranges: The agents that did not play as their `range_strategy` said, which ruled
            AIVAT out.
        usage: For each chat model, its `requests`, `input_tokens` and `output_tokens`.
    """

    games: int
    seatings: int
    seed: int
    partial: bool
    deals: str
    stretch: tuple[int, int] | None
    open_cards: bool
    aivat: bool
    misstated_ranges: list[str]
    usage: dict[str, Usage]

    def _summary(self) -> Summary:
        said = remarks.about_ranks(self.agents)
        if self.agents:
            said += self._about_method() + self._about_length() + self._about_agents()
        return Summary(self._heading(), ledger_tables.sections(self.agents), said)

    def _heading(self) -> str:
        games = counted(self.games, "game")
        heading = f"{self.hands:,} hands: {games} in {self.seatings:,} seatings, seed {self.seed}"
        return f"PARTIAL, stopped after {heading}" if self.partial else heading

    def _about_method(self) -> list[str]:
        said = [about_misstated_range(name) for name in self.misstated_ranges]
        if self.open_cards:
            said.append(remarks.OPEN_CARDS)
        if self.aivat:
            said.append(
                "The adjusted figures use AIVAT in hands against an agent that states its range."
            )
        if self.stretch:
            first, longest = self.stretch
            games = f"{first:,}" if first == longest else f"{first:,} to {longest:,}"
            said.append(f"Each instance of a stateful agent played {games} games (--stretch).")
        return said

    def _about_length(self) -> list[str]:
        """Where the run is too short to know, and what to change."""
        said = []
        fewest = min(line.stretches or 0 for line in self.agents)
        unknown = [rank for rank, line in enumerate(self.agents, 1) if line.interval is None]
        if unknown:
            problem = "Too short for intervals"
            if len(unknown) < len(self.agents):
                problem += f" for ranks {ledger_tables.rank_ranges(unknown)}"
            if self.stretch:
                said.append(
                    f"{problem}: they need {MIN_STRETCHES} independent stretches, and have "
                    f"{fewest}. Raise -n or lower --stretch."
                )
            else:
                said.append(f"{problem}: raise -n.")
        elif self.stretch and fewest < ENOUGH_STRETCHES:
            said.append(
                f"The intervals rest on about {fewest} independent stretches, so they can miss a "
                "rare kind of instance. Raise -n or lower --stretch."
            )
        widened = [rank for rank, line in enumerate(self.agents, 1) if line.widened]
        if widened:
            noun = "rank" if len(widened) == 1 else "ranks"
            said.append(
                f"Few big pots so far for {noun} {ledger_tables.rank_ranges(widened)}: the "
                "intervals leave room for ones that have not come up. Raise -n to narrow them."
            )
        return said

    def _about_agents(self) -> list[str]:
        said = []
        for line in self.agents:
            if line.errors:
                said.append(remarks.about_errors(line.label, line, line.ranked))
            if common := line.commonest_correction:
                said.append(
                    f"{remarks.about_correction(line.label, common)} "
                    f"To see one, add --seed {self.seed} --replay {common.first_hand}."
                )
            if line.too_lucky:
                said.append(about_luck(line, self.deals))
        return said + remarks.about_seen_cards(self.agents)


def about_luck(line: Standing, deals: str) -> str:
    advice = "Use --isolate, and read its code" if deals == "fresh" else "Use --deals fresh"
    return (
        f"{line.label} won {line.bb_per_hand - line.rate:.3g} big blinds per hand by the fall "
        "of the cards, far beyond chance. It seems to know the cards to come, as a bot does "
        f"that remembers a deal, and no figure here is fair. {advice}."
    )


def about_misstated_range(name: str) -> str:
    return (
        f"{name} did not play as its range_strategy says, so there is no AIVAT figure, and the "
        "luck is left in. Correct that method, or use --no-aivat."
    )
