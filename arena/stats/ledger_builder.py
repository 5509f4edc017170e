"""A ledger for hands that come one at a time, each an observation of its own."""

from collections.abc import Sequence

from arena.game.state import GameState
from arena.stats.ledger import Ledger
from arena.stats.luck import Luck
from arena.stats.running_totals import Curves, RunningTotals
from arena.stats.tally import Tally

_BATCH_HANDS = 256
_BATCH_NAMES = 48


class LedgerBuilder:
    """Counts by name. Luck is taken out only if every hole card of every hand is known."""

    def __init__(self) -> None:
        self.hands = 0
        self.numbers: dict[str, int] = {}  # each name's index in `curves`
        self._book = RunningTotals(0)
        self._start_batch()

    def _start_batch(self) -> None:
        self._tally = Tally(_BATCH_NAMES, _BATCH_HANDS, True)
        self._rows: dict[str, int] = {}

    def add(
        self, state: GameState, names: Sequence[str], rake: Sequence[float] | None = None
    ) -> Luck | None:
        """Count a finished hand, less what each seat paid in `rake`, and return its luck."""
        waiting = self.hands - self._book.games
        if waiting == _BATCH_HANDS or len(self._rows) + len(names) > _BATCH_NAMES:
            self._flush()
        for name in names:
            self.numbers.setdefault(name, len(self.numbers))
        rows = tuple(self._rows.setdefault(name, len(self._rows)) for name in names)
        self._tally.add(state, rows, self.hands - self._book.games, self.hands, rake)
        self.hands += 1
        return self._tally.luck

    def _flush(self) -> None:
        waiting, rows = self.hands - self._book.games, len(self._rows)
        if waiting:
            self._book.make_room(len(self.numbers))
            agents = [self.numbers[name] for name in self._rows]
            self._book.add(self._tally.counts[:rows], self._tally.results[:waiting, :rows], agents)
            self._start_batch()

    def ledger(self) -> Ledger:
        self._flush()
        return Ledger(hands=self.hands, agents=self._book.standings(list(self.numbers)))

    def curves(self) -> Curves:
        self._flush()
        games, real, adjusted = self._book.curves()
        return Curves(games, real[:, : len(self.numbers)], adjusted[:, : len(self.numbers)])
