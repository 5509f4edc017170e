"""What `compare`, `duel`, `generate` and `exploit` return."""

from dataclasses import dataclass
from typing import Literal

from arena.stats.ledger import Interval, Ledger


@dataclass(frozen=True, kw_only=True)
class Comparison(Ledger):
    games: int
    seatings: int
    seed: int
    partial: bool  # stopped early: it covers the games that every seating had finished
    deals: str = "lineup"
    stretch: tuple[int, int] | None = None  # the games of the first stretch and of the longest
    aivat: bool = False  # whether the adjusted figures come from AIVAT


@dataclass(frozen=True, kw_only=True)
class Duel(Comparison):
    a: str
    b: str
    verdict: Literal["a", "b", "undecided"]
    difference: float | None  # A's big blinds per hand less B's; None before the first game
    ci95: Interval | None  # valid although the duel chose when to stop
    min_hands: int = 0  # before these, there is no verdict


@dataclass(frozen=True, kw_only=True)
class Generated:
    hands: int
    seed: int
    output: str
    partial: bool


@dataclass(frozen=True)
class ExploitResult:
    name: str
    hands: int
    seed: int
    mbb_per_hand: float
    """What the best response won, in thousandths of a big blind."""
    ci95: tuple[float, float] | None
    """None only if a stateful agent had too few stretches, or the run stopped at its start."""
    probed: bool
    """Whether the agent's range was learnt through `act`, for want of `range_strategy`."""
    errors: int
    first_error: str | None
    bets: bool
    start: str
    stack: float
    menu: str | None = None
    stretch: int | None = None
    """How many hands one instance of a stateful agent played."""
    widened: bool = False
    """Whether the interval leaves room for big pots that have not come up."""
    partial: bool = False
