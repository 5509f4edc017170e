"""The tables that a run is played at."""

import math
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from arena._util.options import checked_options, flag_for
from arena.cards.rng import Rng
from arena.cards.sizes import MAX_SEATS as MAX_SEATS
from arena.errors import InputError
from arena.game.state import GameState
from arena.game.table_options import TableOptions
from arena.game.table_rules import TableRules

USUAL_DEPTH = 100  # in big blinds


@dataclass(frozen=True, kw_only=True, repr=False)
class Stakes:
    """Blinds and limits, and the ranges that each game's size and stacks are drawn from."""

    min_players: int
    max_players: int
    table: TableOptions = field(default_factory=lambda: checked_options(TableOptions, {}))

    def __post_init__(self) -> None:
        if self.min_players > self.max_players:
            raise InputError(
                f"--min-players ({self.min_players}) is above --max-players ({self.max_players})"
            )
        rules = self.rules
        if rules.small_blind > rules.big_blind > 0:
            raise InputError(
                f"the small blind ({rules.small_blind:g}) is above the big blind "
                f"({rules.big_blind:g}); set both --small-blind and --big-blind"
            )
        if rules.straddle and self.max_players == 2:
            raise InputError("--straddle needs three or more players: heads-up nobody straddles")
        played = vars(self._like.rules)  # the engine judges the amounts, and rounds them to chips
        for name, amount in vars(rules).items():
            if not math.isclose(amount or 0, played[name] or 0):
                raise InputError(
                    f"{flag_for(name)} ({amount:g}) is no multiple of --chip ({rules.chip:g})"
                )
        for stack in self._stack_range:
            GameState.from_rules(rules, [stack, stack])
        if self.min_stack_bb > self.max_stack_bb:
            raise InputError(
                f"--min-stack-bb ({self.min_stack_bb:g}) is above "
                f"--max-stack-bb ({self.max_stack_bb:g})"
            )

    def __repr__(self) -> str:
        """The game numbers of saved hands hash this text."""
        values = {"min_players": self.min_players, "max_players": self.max_players}
        listed = ", ".join(f"{key}={value!r}" for key, value in (values | self.settings()).items())
        return f"Stakes({listed})"

    def settings(self) -> dict[str, Any]:
        """The table's options, with the values in use where they were left to their defaults."""
        in_use = {
            "min_stack_bb": self.min_stack_bb,
            "max_stack_bb": self.max_stack_bb,
            "chip": self.rules.chip,
        }
        return {**self.table, **in_use}

    @property
    def min_stack_bb(self) -> float:
        return self.table["min_stack_bb"] or USUAL_DEPTH

    @property
    def max_stack_bb(self) -> float:
        return self.table["max_stack_bb"] or USUAL_DEPTH

    @cached_property
    def rules(self) -> TableRules:
        """The options that are rules of a hand. One that is off has the rules' default."""
        names = {each.name for each in fields(TableRules)}
        chosen: dict[str, Any] = {
            name: value for name, value in self.table.items() if name in names and value is not None
        }
        chosen["max_raises"] = self.table["max_raises"]  # there, None means no cap
        return TableRules(**chosen)

    def draw(self, rng: Rng) -> GameState:
        """The first state of one game: its size, stacks and button."""
        return self._like._redrawn(rng, self.min_players, self.max_players, *self._stack_range)

    @cached_property
    def _like(self) -> GameState:
        return GameState.from_rules(self.rules, [self.rules.chip] * 2)

    @cached_property
    def _stack_range(self) -> tuple[float, float]:
        big_blind = self.rules.big_blind
        return self.min_stack_bb * big_blind, self.max_stack_bb * big_blind
