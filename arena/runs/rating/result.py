"""What `rate` returns, and the shipped agents' ratings that give it a scale."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from arena.runs.rating.preflop_habits import PreflopDifference
from arena.runs.results import ExploitResult
from arena.stats.ledger import Interval

SCALE_FILE = Path(__file__).parent / "data" / "scale.json"


@dataclass(frozen=True)
class WinRate:
    """In big blinds, with the luck taken out."""

    bb_per_hand: float
    ci95: Interval | None  # None if the run is too short to tell
    hands: int


@dataclass(frozen=True)
class TableRating(WinRate):
    real_bb_per_hand: float
    aivat: bool
    errors: int
    corrections: int
    ranked: bool  # False if the bot failed every decision
    preflop_agreement: float | None  # the percentage of choices that @pro would have made too
    preflop_differences: list[PreflopDifference]
    remarks: list[str]


@dataclass(frozen=True)
class Reference:
    name: str
    heads_up: WinRate
    six_max: WinRate


@dataclass(frozen=True, kw_only=True)
class Rating:
    """A part is None if it was left out, or the run stopped before it."""

    name: str
    seed: int
    heads_up: TableRating | None
    six_max: TableRating | None
    exploit: ExploitResult | None
    seconds_per_decision: float | None
    slowest_decision: float | None
    errors: int
    scale: list[Reference]  # measured beforehand in the same way
    partial: bool

    def __str__(self) -> str:
        """What the command prints."""
        text: str = resolve_name("arena.runs.rating.report:rating_text")(self)
        return text

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return asdict(self)


def shipped_scale() -> list[Reference]:
    def win_rate(saved: dict[str, Any]) -> WinRate:
        return WinRate(saved["bb_per_hand"], tuple(saved["ci95"]), saved["hands"])

    return [
        Reference(name, win_rate(tables["heads_up"]), win_rate(tables["six_max"]))
        for name, tables in json.loads(SCALE_FILE.read_bytes()).items()
    ]
