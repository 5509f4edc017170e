"""The ledger: every agent's winnings, how sure they are, and its style of play."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from arena.display.console import counted
from arena.display.summary import SummarisedResult, Summary
from arena.stats import ledger_tables, remarks
from arena.stats.standing import Standing


@dataclass(frozen=True, kw_only=True, repr=False)
class Ledger(SummarisedResult):
    """Every agent's winnings and style. `ledger["name"]` is one agent's `Standing`.

    Attributes:
        hands: The hands that it covers.
        agents: A line for each agent, best first.
    """

    hands: int
    agents: list[Standing]

    def __getitem__(self, name: str) -> Standing:
        return {standing.name: standing for standing in self.agents}[name]

    def __iter__(self) -> Iterator[str]:
        """The agents' names, best first."""
        return (standing.name for standing in self.agents)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return asdict(self)

    def _frame_rows(self) -> list[dict[str, Any]]:
        return [asdict(line) for line in self.agents]

    def _without_causes(self) -> Self:
        """For a page, which shows why each agent failed in a section of its own."""
        return replace(self, agents=[replace(line, first_error=None) for line in self.agents])

    def _summary(self) -> Summary:
        said = remarks.about_ranks(self.agents) + remarks.about_agents(self.agents)
        return Summary(counted(self.hands, "hand"), ledger_tables.sections(self.agents), said)
