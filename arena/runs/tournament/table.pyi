from typing import Self, final

from arena.game.state import GameState
from arena.runs.tournament.rules import TournamentRules

@final
class TournamentTable:
    """Carries stacks and blinds from hand to hand. `record` each hand before taking the next."""

    def __init__(
        self, rules: TournamentRules, seed: int, hand_id: int = 0, seating: tuple[int, ...] = ()
    ) -> None:
        """The hands' ids count on from `hand_id`. `seating` is only handed back."""
    def __iter__(self) -> Self: ...
    def __next__(self) -> tuple[GameState, tuple[int, ...], int, int]:
        """The next hand's first state, the seating, the hand's id and its seed."""
    def record(self, final: GameState) -> None: ...
    @property
    def hands(self) -> int: ...
    @property
    def places(self) -> tuple[int, ...]:
        """By seat, from 1; 0 for a player who is still in."""
    @property
    def prizes(self) -> tuple[float, ...]: ...
    @property
    def decisions(self) -> tuple[tuple[int, int, int], ...]:
        """By seat: how many were played as said, how many corrected, and how many failed."""
