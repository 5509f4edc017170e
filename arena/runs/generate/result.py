"""What `generate` returns."""

from dataclasses import asdict, dataclass
from typing import Any

from arena.display.console import as_text, counted
from arena.display.summary import SummarisedResult, Summary


@dataclass(frozen=True, kw_only=True, repr=False)
class Generated(SummarisedResult):
    """What `generate` returns: how many hands it wrote, and where.

    Attributes:
        hands: The hands that this run wrote.
        seed: The seed that repeats the run.
        output: The file that has them.
        partial: Whether the run stopped early.
        open_cards: Whether every agent saw every seat's cards.
    """

    hands: int
    seed: int
    output: str
    partial: bool
    open_cards: bool

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return asdict(self)

    def _frame_rows(self) -> list[dict[str, Any]]:
        return [asdict(self)]

    def _summary(self) -> Summary:
        said = f"Wrote {counted(self.hands, 'hand')} to {self.output}, seed {self.seed}"
        return Summary(f"{said}, with open cards" if self.open_cards else said)

    def __str__(self) -> str:
        return as_text(self._summary().heading)  # on one line, however long the file's name is
