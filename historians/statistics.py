"""A historian that keeps the same ledger as `compare`."""

from arena._util.names import unique_names
from arena.game.state import GameState
from arena.simulation.events import Event, PlayerSit, RoundAdvance
from arena.simulation.historian import Historian
from arena.stats.ledger import Ledger
from arena.stats.ledger_builder import LedgerBuilder


class StatisticsHistorian(Historian):
    """Counts finished hands by agent name; a second "Bot" at one table is "Bot (2)"."""

    listens_to = (PlayerSit, RoundAdvance)

    def __init__(self) -> None:
        self._statistics = LedgerBuilder()
        self._names: dict[int, dict[int, str]] = {}

    async def record_action(self, hand_id: int, state: GameState, event: Event) -> None:
        if isinstance(event, PlayerSit):
            self._names.setdefault(hand_id, {})[event.seat] = event.name
        elif isinstance(event, RoundAdvance) and state.is_complete:
            self._statistics.add(state, unique_names(self._names.pop(hand_id).values()))

    def ledger(self) -> Ledger:
        """The win rates and statistics of the hands finished so far."""
        return self._statistics.ledger()
