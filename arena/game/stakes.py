"""The tables that a run is played at."""

import math
from dataclasses import dataclass
from functools import cached_property

from arena.cards.rng import Rng
from arena.cards.sizes import MAX_SEATS as MAX_SEATS
from arena.errors import InputError
from arena.game.state import GameState
from arena.game.table_rules import TableRules


@dataclass(frozen=True, kw_only=True)
class Stakes:
    """Blinds and limits, and the ranges that each game's size and stacks are drawn from."""

    min_players: int
    max_players: int
    small_blind: float = 5
    big_blind: float = 10
    ante: float = 0
    min_stack_bb: float = 100
    max_stack_bb: float = 100
    max_raises: int | None = 3
    chip: float = 0.01
    # None where an option is off, which is how runs from before these options saved them.
    big_blind_ante: float | None = None
    straddle: float | None = None
    rake_percent: float | None = None
    rake_cap: float | None = None

    def __post_init__(self) -> None:
        for players in (self.min_players, self.max_players):
            if not isinstance(players, int) or not 2 <= players <= MAX_SEATS:
                raise InputError(f"a table has 2 to {MAX_SEATS} players, not {players!r}")
        if self.min_players > self.max_players:
            raise InputError(
                f"--min-players ({self.min_players}) is above --max-players ({self.max_players})"
            )
        if self.small_blind > self.big_blind > 0:
            raise InputError(
                f"the small blind ({self.small_blind:g}) is above the big blind "
                f"({self.big_blind:g}); set both --small-blind and --big-blind"
            )
        depths = {"--min-stack-bb": self.min_stack_bb, "--max-stack-bb": self.max_stack_bb}
        if self.straddle and self.max_players == 2:
            raise InputError("--straddle needs three or more players: heads-up nobody straddles")
        played = self._like.rules  # the engine judges the amounts
        for name in ("small_blind", "big_blind", "ante", "big_blind_ante", "straddle", "rake_cap"):
            if not math.isclose(amount := getattr(self, name) or 0, getattr(played, name) or 0):
                flag = name.replace("_", "-")
                raise InputError(f"--{flag} ({amount:g}) is no multiple of --chip ({self.chip:g})")
        for flag, depth in depths.items():
            if not 0 < depth < math.inf:
                raise InputError(f"{flag} must be a number above 0, not {depth!r}")
            GameState.from_rules(self.rules, [depth * self.big_blind] * 2)
        if self.min_stack_bb > self.max_stack_bb:
            raise InputError(
                f"--min-stack-bb ({self.min_stack_bb:g}) is above "
                f"--max-stack-bb ({self.max_stack_bb:g})"
            )

    def draw(self, rng: Rng) -> GameState:
        """The first state of one game: its size, stacks and button."""
        return self._like._redrawn(rng, self.min_players, self.max_players, *self._stack_range)

    @cached_property
    def _like(self) -> GameState:
        return GameState.from_rules(self.rules, [self.chip] * 2)

    @cached_property
    def _stack_range(self) -> tuple[float, float]:
        return self.min_stack_bb * self.big_blind, self.max_stack_bb * self.big_blind

    @cached_property
    def rules(self) -> TableRules:
        return TableRules(
            small_blind=self.small_blind,
            big_blind=self.big_blind,
            ante=self.ante,
            max_raises=self.max_raises,
            chip=self.chip,
            big_blind_ante=self.big_blind_ante or 0,
            straddle=self.straddle or 0,
            rake_percent=self.rake_percent or 0,
            rake_cap=self.rake_cap,
        )
