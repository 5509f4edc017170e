"""A historian that saves hands in the Open Hand History format."""

from datetime import UTC, datetime
from os import PathLike
from typing import Self

from arena._util.keywords import errors_name_keywords
from arena.errors import RunError
from arena.game.state import GameState
from arena.histories.finished_hand import FinishedHand
from arena.histories.formats import encode
from arena.histories.hand_file import HandFile
from arena.histories.hand_info import HandInfo, format_date
from arena.histories.parsed_hand import UnsupportedHand
from arena.simulation.events import Event, PlayerSit, RoundAdvance
from arena.simulation.historian import Historian


class OpenHandHistoryHistorian(Historian):
    """Writes each hand as it ends, numbered in order and dated by the clock.

    A file that already holds something is refused, unless `append` or `force` is set.
    """

    listens_to = (PlayerSit, RoundAdvance)

    @errors_name_keywords
    def __init__(
        self, path: str | PathLike[str], *, append: bool = False, force: bool = False
    ) -> None:
        self._file = HandFile(path, append=append, force=force)
        self._names: dict[int, dict[int, str]] = {}

    async def record_action(self, hand_id: int, state: GameState, event: Event) -> None:
        if isinstance(event, PlayerSit):
            self._names.setdefault(hand_id, {})[event.seat] = event.name
        elif isinstance(event, RoundAdvance) and state.is_complete:
            number = self._file.ending.highest_number + self._file.hands_written + 1
            names, now = tuple(self._names.pop(hand_id).values()), format_date(datetime.now(UTC))
            try:
                text = encode(FinishedHand(state, names, str(number), HandInfo(date=now)), "ohh")
            except UnsupportedHand as reason:
                raise RunError(f"the hand is not saved, as it has {reason}") from None
            self._file.write(text)

    def close(self) -> None:
        """Let go of the file. Nothing is buffered, so no hand is lost without this."""
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
