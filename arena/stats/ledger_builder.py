"""A ledger for hands that come one at a time, each an observation of its own."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.game.state import GameState
from arena.stats.intervals import Array
from arena.stats.ledger import Ledger
from arena.stats.luck import Luck
from arena.stats.running_totals import Curves, RunningTotals
from arena.stats.tally import PER_AMOUNT, PER_BIG_BLIND, RAKE, Tally

_BATCH_HANDS = 256
_BATCH_NAMES = 48
_ADJUSTED = 2  # the place of the adjusted profit in a tally's results


class Counts(NamedTuple):
    """The figures of a few hands, by the place of each player in `names`."""

    names: list[str]
    counts: Array
    results: Array


def _without_odd_chips(rake: Sequence[float]) -> list[float]:
    """What the house took from each seat. An odd chip that went to another seat is negative."""
    total = sum(rake)
    if round(total, 8) <= 0:
        return [0.0] * len(rake)
    paid = sum(amount for amount in rake if amount > 0)
    return [max(amount, 0) * total / paid for amount in rake]


class HandCounter:
    """Turns hands into `Counts`, which another process may add up."""

    def __init__(self) -> None:
        self.full: list[Counts] = []
        self._start_batch()

    def _start_batch(self) -> None:
        self._tally, self._hands = Tally(_BATCH_NAMES, _BATCH_HANDS, True), 0
        self._rows: dict[str, int] = {}

    def add(
        self,
        state: GameState,
        names: Sequence[str],
        withheld: Sequence[float] | None = None,
        rake: Sequence[float] | None = None,
    ) -> Luck | None:
        """Count a finished hand, and return its luck.

        `withheld` is, by seat, what a history paid less than `state` awards. `rake` is the part
        that the pots did not pay, odd chips included; the rest comes from cash-outs.
        """
        if self._hands == _BATCH_HANDS or len(self._rows) + len(names) > _BATCH_NAMES:
            self._end_batch()
        rows = tuple([self._rows.setdefault(name, len(self._rows)) for name in names])
        # Seeded by the cards, so that a hand's luck does not depend on its place among the others.
        seed = hash((state.board, *filter(None, state.hands))) % 2**64
        self._tally.add(state, rows, self._hands, seed, withheld)
        if withheld:
            self._part_rake_from_cash_outs(state, rows, withheld, rake or [0.0] * state.seats)
        self._hands += 1
        return self._tally.luck

    def _part_rake_from_cash_outs(
        self,
        state: GameState,
        rows: Sequence[int],
        withheld: Sequence[float],
        rake: Sequence[float],
    ) -> None:
        """The tally took all that was withheld for rake."""
        tally, to_house = self._tally, _without_odd_chips(rake)
        for seat, row in enumerate(rows):
            if not_rake := withheld[seat] - to_house[seat]:
                tally.counts[row, RAKE] -= round(not_rake * PER_AMOUNT)
            # A cash-out cancels the luck of the cards to come, which must not be taken out twice.
            if cash_out := rake[seat] - withheld[seat]:
                big_blinds = cash_out / state.big_blind
                tally.results[self._hands, row, _ADJUSTED] -= round(big_blinds * PER_BIG_BLIND)

    def _end_batch(self) -> None:
        if self._hands:
            tally, rows = self._tally, len(self._rows)
            results = tally.results[: self._hands, :rows].copy()
            self.full.append(Counts(list(self._rows), tally.counts[:rows].copy(), results))
            self._start_batch()

    def take_all(self) -> list[Counts]:
        self._end_batch()
        taken, self.full = self.full, []
        return taken


class LedgerBuilder:
    """Counts by name. Luck is taken out only if every hole card of every hand is known."""

    def __init__(self) -> None:
        self.hands = 0
        self.numbers: dict[str, int] = {}  # each name's index in `curves`
        self._totals, self._counter = RunningTotals(0), HandCounter()

    def add(
        self,
        state: GameState,
        names: Sequence[str],
        withheld: Sequence[float] | None = None,
        rake: Sequence[float] | None = None,
    ) -> Luck | None:
        """As `HandCounter.add`."""
        luck = self._counter.add(state, names, withheld, rake)
        self._number(names)
        self.hands += 1
        while self._counter.full:
            self._add_up(self._counter.full.pop())
        return luck

    def add_counts(self, counts: Counts) -> None:
        self._flush()
        self._number(counts.names)
        self.hands += len(counts.results)
        self._add_up(counts)

    def _number(self, names: Sequence[str]) -> None:
        for name in names:
            self.numbers.setdefault(name, len(self.numbers))

    def _add_up(self, counts: Counts) -> None:
        self._totals.make_room(len(self.numbers))
        self._totals.add(
            counts.counts, counts.results, [self.numbers[name] for name in counts.names]
        )

    def _flush(self) -> None:
        for counts in self._counter.take_all():
            self._add_up(counts)

    def ledger(self) -> Ledger:
        self._flush()
        return Ledger(hands=self.hands, agents=self._totals.standings(list(self.numbers)))

    def curves(self) -> Curves:
        self._flush()
        games, real, adjusted = self._totals.curves()
        return Curves(games, real[:, : len(self.numbers)], adjusted[:, : len(self.numbers)])
