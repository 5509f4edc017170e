"""What `compare`, `duel` and `generate` return."""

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
