"""What hand histories say of their players beyond the ledger: money, heroes and invalid hands."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from arena.game.state import GameState
from arena.report.amounts import Amounts

MAX_CURRENCIES = 4
MAX_INVALID_SHOWN = 3


class HistoryFacts:
    def __init__(self) -> None:
        self.hands_as_hero: Counter[str] = Counter()
        self.invalid_count: Counter[str] = Counter()
        self.first_invalid: dict[str, list[tuple[str, str]]] = {}  # by name: labels and causes
        self._profits: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))

    def add_profits(
        self,
        state: GameState,
        names: Sequence[str],
        withheld: Sequence[float] | None,
        currency: str,
    ) -> None:
        totals, profits = self._profits[currency], state.profits
        for seat in state.dealt_in:
            totals[names[seat]] += profits[seat] - (withheld[seat] if withheld else 0)

    def add_invalid(self, names: Iterable[str], label: str, cause: str) -> None:
        for name in set(names):
            self.invalid_count[name] += 1
            if self.invalid_count[name] <= MAX_INVALID_SHOWN:
                self.first_invalid.setdefault(name, []).append((label, cause))

    def money(self, name: str) -> list[str]:
        """A player's profit in each currency that they played for."""
        texts = [
            Amounts.in_currency(currency).signed(round(totals[name], 8))
            for currency, totals in self._profits.items()
            if name in totals
        ]
        if len(texts) > MAX_CURRENCIES:
            return [*texts[:MAX_CURRENCIES], "and more"]
        return texts
