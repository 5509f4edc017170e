"""The figures of a rating at one table, and those of the shipped agents, which give it a scale."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.runs.rating.preflop_habits import PreflopDifference
from arena.stats.standing import Interval

SCALE_FILE = Path(__file__).parent / "data" / "scale.json"
HEADS_UP, SIX_MAX = "heads-up", "six-max"


def table_name(players: int) -> str:
    """Also the name of the folder that holds the table's report."""
    return {2: HEADS_UP, 6: SIX_MAX}.get(players, f"{players}-max")


@dataclass(frozen=True)
class WinRate:
    """What an agent won from @pro at one table.

    Attributes:
        bb_per_hand: In big blinds, with the luck taken out. None if it failed over a tenth of its
            decisions.
        ci95: The 95% interval of `bb_per_hand`, or None if the run is too short to tell.
        hands: The hands that it played.
    """

    bb_per_hand: float | None
    ci95: Interval | None
    hands: int


@dataclass(frozen=True)
class TableRating(WinRate):
    """How a bot did against @pro at one table.

    Attributes:
        real_bb_per_hand: What it really won, with the luck left in.
        aivat: Whether AIVAT took the luck out.
        errors: The decisions that it failed to make.
        corrections: Its illegal actions, which the rules corrected.
        ranked: False if it failed over a tenth of its decisions, and so has no rating here.
        preflop_agreement: The percentage of its choices before the flop that @pro would have made
            too.
        preflop_differences: Where those choices differ most.
        remarks: What qualifies the figures, in sentences.
    """

    real_bb_per_hand: float | None
    aivat: bool
    errors: int
    corrections: int
    ranked: bool
    preflop_agreement: float | None
    preflop_differences: list[PreflopDifference]
    remarks: list[str]


@dataclass(frozen=True)
class Reference:
    """A shipped agent's rating, measured beforehand."""

    name: str
    heads_up: WinRate
    six_max: WinRate


def shipped_scale() -> list[Reference]:
    def win_rate(saved: dict[str, Any]) -> WinRate:
        return WinRate(saved["bb_per_hand"], tuple(saved["ci95"]), saved["hands"])

    return [
        Reference(name, win_rate(tables["heads_up"]), win_rate(tables["six_max"]))
        for name, tables in json.loads(SCALE_FILE.read_bytes()).items()
    ]
