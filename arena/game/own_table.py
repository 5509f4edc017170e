"""The table of a bot that was written for one game and can play no other."""

from typing import Any, NamedTuple

from arena._util.options import flag_for


class OwnTable(NamedTuple):
    """Amounts are whole chips, and every seat starts every hand with `stack`."""

    players: int
    stack: int
    small_blind: int
    big_blind: int
    max_raises: int | None

    @property
    def depth(self) -> float:
        """The stack in big blinds."""
        return self.stack / self.big_blind

    def options(self) -> dict[str, Any]:
        """The options that set this table, by keyword."""
        return {
            "players": self.players,
            "small_blind": self.small_blind,
            "big_blind": self.big_blind,
            "min_stack_bb": self.depth,
            "max_stack_bb": self.depth,
            "max_raises": self.max_raises,
            "chip": 1,
        }

    def flags(self) -> str:
        """The same options, as they are typed."""
        words = []
        for keyword, value in self.options().items():
            words += [flag_for(keyword), "none" if value is None else f"{value:.12g}"]
        return " ".join(words)

    def __str__(self) -> str:
        seats = "heads-up" if self.players == 2 else f"{self.players} seats"
        cap = "no raise cap" if self.max_raises is None else f"{self.max_raises} raises per street"
        return f"{seats}, {self.depth:g} bb, blinds {self.small_blind}/{self.big_blind}, {cap}"
