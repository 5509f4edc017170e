"""The rules that differ from table to table, as one value."""

from collections.abc import Container
from dataclasses import dataclass

from arena.errors import InputError

_OPTIONS = {
    "big_blind_ante": "a big-blind ante",
    "straddle": "a straddle",
    "rake_percent": "rake",
    "rake_cap": "a rake cap",
    "dead_small_blind": "a dead small blind",
}


@dataclass(frozen=True, kw_only=True)
class TableRules:
    """What stays the same from hand to hand. `GameState` takes these keywords, and checks them.

    Attributes:
        small_blind: The small blind.
        big_blind: The big blind.
        ante: Paid by every seat.
        max_raises: The cap on bets and raises per street, or None for no cap.
        chip: The smallest amount.
        big_blind_ante: Paid by the big blind for the whole table.
        straddle: A third blind, posted after the big blind. Heads-up there is none.
        rake_percent: What the house takes from the pots of a hand that reaches the flop.
        rake_cap: The most rake in one hand, or None for no cap.
        dead_small_blind: Nobody has the small blind's place: the big blind sits directly after the
            button.
    """

    small_blind: float
    big_blind: float
    ante: float = 0
    max_raises: int | None = 3
    chip: float = 0.01
    big_blind_ante: float = 0
    straddle: float = 0
    rake_percent: float = 0
    rake_cap: float | None = None
    dead_small_blind: bool = False

    @property
    def options(self) -> dict[str, float]:
        """The options of real tables that are in use, by keyword."""
        return {name: value for name in _OPTIONS if (value := getattr(self, name))}

    def refuse_options(self, who: str, allowed: Container[str] = ()) -> None:
        """Raise InputError if an option is in use that `who` has no way to handle."""
        for name in self.options:
            if name not in allowed:
                raise InputError(f"{who} does not support {_OPTIONS[name]}")
