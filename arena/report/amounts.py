"""Amounts as text. A hand's amounts are all rounded here, so one bet never shows as two figures."""

import math

from arena.histories.hand_info import CURRENCY_SYMBOLS

_MINUS = "\N{MINUS SIGN}"


class Amounts:
    """`amounts[value]` is the value's text, with a currency's symbol but no other unit."""

    def __init__(self, unit: str, per_unit: float = 1, decimals: int = 2) -> None:
        self.unit, self._per_unit, self._decimals = unit, per_unit, decimals
        self._symbol = CURRENCY_SYMBOLS.get(unit, "")

    @classmethod
    def in_big_blinds(cls, big_blind: float) -> "Amounts":
        return cls("bb", big_blind)

    @classmethod
    def in_chips(cls, chip: float) -> "Amounts":
        """Exact, for amounts that are multiples of `chip`."""
        _, _, fraction = f"{chip:.9f}".rstrip("0").partition(".")
        return cls("chips", decimals=max(2, len(fraction)))

    @classmethod
    def in_currency(cls, code: str) -> "Amounts":
        """Money by its ISO code, or chips if there is none."""
        return cls(code or "chips")

    def __getitem__(self, value: float) -> str:
        size = round(abs(value) / self._per_unit, 9)
        # More decimals where the usual ones would leave under two digits of a small amount.
        decimals = max(self._decimals, 1 - math.floor(math.log10(size or 1)))
        whole, _, fraction = f"{size:,.{decimals}f}".partition(".")
        fraction = fraction.rstrip("0")
        if not fraction:
            return f"{self._symbol}{whole}"
        if self.unit not in ("bb", "chips"):
            fraction = fraction.ljust(2, "0")
        return f"{self._symbol}{whole}.{fraction}"

    def with_unit(self, value: float) -> str:
        return self[value] if self._symbol else f"{self[value]} {self.unit}"

    def signed(self, value: float) -> str:
        if self[value] == self[0]:
            return self.with_unit(value)
        sign = "+" if value > 0 else _MINUS
        return sign + self.with_unit(value)
