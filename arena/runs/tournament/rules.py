"""What all tournaments of one kind have in common."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from arena._util.numbers import whole_number
from arena.cards.sizes import MAX_SEATS
from arena.game.payouts import read_payouts, usual_payouts
from arena.runs.tournament.blind_levels import (
    HANDS_PER_LEVEL,
    MAX_CHIPS,
    STARTING_STACK,
    USUAL_LEVELS,
    Level,
    doubled_until_all_in,
    read_levels,
)

# Once the blinds are all-in, each hand has a fair chance to bust a player. These are plenty.
_HANDS_ALL_IN = 500


@dataclass(frozen=True)
class TournamentRules:
    players: int
    stack: int
    payouts: tuple[float, ...]
    levels: tuple[Level, ...]  # the last one stays
    max_raises: int | None

    @classmethod
    def checked(
        cls,
        players: int,
        stack: int = STARTING_STACK,
        payouts: str | Iterable[float] | None = None,
        blinds: Iterable[Level | Mapping[str, Any]] | None = None,
        hands_per_level: int = HANDS_PER_LEVEL,
        max_raises: int | None = 3,
    ) -> Self:
        players = whole_number("the number of players", players, 2, MAX_SEATS)
        stack = whole_number("--stack", stack, 1, MAX_CHIPS // MAX_SEATS)
        levels = read_levels(USUAL_LEVELS if blinds is None else blinds, hands_per_level)
        return cls(
            players,
            stack,
            read_payouts(usual_payouts(players) if payouts is None else payouts, players),
            tuple(doubled_until_all_in(levels, players * stack)),
            None if max_raises is None else whole_number("--max-raises", max_raises, 0, 10**9),
        )

    @property
    def usual_hands(self) -> int:
        """Roughly how long a player lasts: until the starting stack is only 15 big blinds."""
        deep = [level for level in self.levels if 15 * level.big_blind < self.stack]
        return sum(level.hands or 0 for level in deep or self.levels[:1])

    @property
    def hand_id_step(self) -> int:
        """A power of ten above any tournament's hands: hand 17005 is the fifth of tournament 17."""
        most = sum(level.hands or 0 for level in self.levels) + _HANDS_ALL_IN
        return int(10 ** len(str(most)))
