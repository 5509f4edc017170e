"""A historian that saves each hand's events as a JSON file."""

from os import PathLike
from pathlib import Path
from typing import Any

from arena._util.files import write_atomically
from arena._util.json_bytes import indented_json
from arena.cards.card import Card
from arena.game.records import Round
from arena.game.state import GameState
from arena.simulation.events import Event, FailedAction, GameStart, RoundAdvance
from arena.simulation.historian import Historian

FORMAT_VERSION = 1


def _plain(value: object) -> Any:
    if isinstance(value, Card | Round):
        return str(value)
    if isinstance(value, FailedAction):
        value = value._replace(tried=None if value.tried is None else ascii(value.tried))
    if isinstance(value, Event):
        fields = {name: _plain(field) for name, field in value._asdict().items()}
        return {"event": type(value).__name__} | fields
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return value


class DirectoryHistorian(Historian):
    """Writes `<hand id>.json` as each hand ends, or `<hand id>-2.json` and so on if that exists."""

    def __init__(self, directory: str | PathLike[str]) -> None:
        self.directory = Path(directory)
        self.directory.mkdir(parents=True, exist_ok=True)
        self._hands: dict[int, list[Any]] = {}

    async def record_action(self, hand_id: int, state: GameState, event: Event) -> None:
        if isinstance(event, GameStart):
            self._hands[hand_id] = []
        self._hands[hand_id].append(_plain(event))
        if isinstance(event, RoundAdvance) and state.is_complete:
            self._save(hand_id)

    def _save(self, hand_id: int) -> None:
        hand = {"version": FORMAT_VERSION, "hand_id": hand_id, "events": self._hands.pop(hand_id)}
        path, copy = self.directory / f"{hand_id}.json", 1
        while path.exists():
            copy += 1
            path = self.directory / f"{hand_id}-{copy}.json"
        write_atomically(path, indented_json(hand))
