"""What `tournament` returns, and its tables."""

from dataclasses import asdict, dataclass
from typing import Any

from arena.display.console import counted
from arena.display.summary import Section, SummarisedResult, Summary
from arena.runs.tournament.standing import PrizeStanding
from arena.stats import ledger_tables, remarks
from arena.stats.usage import Usage

_SUFFIXES = {1: "st", 2: "nd", 3: "rd"}  # of ordinals; a table has at most 16 places


@dataclass(frozen=True, kw_only=True, repr=False)
class TournamentStandings(SummarisedResult):
    """What `tournament` returns. `standings["name"]` is one agent's line.

    Attributes:
        tournaments: The tournaments that were played.
        hands: The hands in all of them.
        players: The seats in each.
        payouts: The prizes, first place first.
        seed: The seed that repeats the run.
        partial: Whether the run stopped early.
        open_cards: Whether every agent saw every seat's cards.
        agents: A line for each agent, best first.
        usage: For each chat model, its `requests`, `input_tokens` and `output_tokens`.
    """

    tournaments: int
    hands: int
    players: int
    payouts: list[float]
    seed: int
    partial: bool
    open_cards: bool
    agents: list[PrizeStanding]
    usage: dict[str, Usage]

    def __getitem__(self, name: str) -> PrizeStanding:
        return {line.name: line for line in self.agents}[name]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return asdict(self)

    def _frame_rows(self) -> list[dict[str, Any]]:
        return [asdict(line) for line in self.agents]

    def _summary(self) -> Summary:
        payouts = "/".join(f"{amount:.15g}" for amount in self.payouts)
        heading = (
            f"{counted(self.tournaments, 'tournament')} of {self.players} players paying "
            f"{payouts}: {counted(self.hands, 'hand')}, seed {self.seed}"
        )
        if self.partial:
            heading = f"PARTIAL, stopped after {heading}"
        if not self.tournaments:
            return Summary(
                heading, [], ["No tournament was finished, so there is nothing to rank."]
            )
        return Summary(heading, [self._shares(), self._places()], self._remarks())

    def _shares(self) -> Section:
        rows = [
            [
                "-" if line.prize_share is None else f"{100 * line.prize_share:.1f}",
                " to ".join(f"{100 * end:.1f}" for end in line.ci95 or ()) or "-",
                f"{line.tournaments:,}",
                overlaps,
                f"{line.corrections:,}",
                f"{line.errors:,}",
            ]
            for line, overlaps in zip(self.agents, ledger_tables.overlaps(self.agents), strict=True)
        ]
        title = f"Share of the prize pool, in percent (an even share is {100 / self.players:.1f})"
        headers = ["Share", "95%", "Played", "Overlaps", "Corr.", "Errors"]
        return Section(title, headers, rows, ledger_tables.labels(self.agents))

    def _places(self) -> Section:
        rows = [[f"{count:,}" for count in line.places] for line in self.agents]
        return Section("Places", ordinals(self.players), rows, ledger_tables.labels(self.agents))

    def _remarks(self) -> list[str]:
        said = remarks.about_ranks(self.agents)
        if self.open_cards:
            said.append(remarks.OPEN_CARDS)
        for line in self.agents:
            if not line.tournaments:
                said.append(f"{line.label} has not played yet: raise -n.")
            elif line.errors:
                said.append(remarks.about_errors(line.label, line, line.ranked))
        return said + remarks.about_seen_cards(self.agents)


def ordinals(places: int) -> list[str]:
    return [f"{place}{_SUFFIXES.get(place, 'th')}" for place in range(1, places + 1)]
