"""The table of a league whose entries are mostly MIT Pokerbots bots, which play only their own."""

from collections import Counter
from contextlib import suppress

from arena.agents.loading.commands_file import COMMANDS, is_commands_file
from arena.agents.loading.config_text import read_json
from arena.agents.registry import config_from
from arena.errors import InputError
from arena.game.own_table import OwnTable
from arena.runs.league.entry_search import Entry


def table_of_most(entries: list[Entry]) -> OwnTable | None:
    """The one that over half were written for, so that no entrant alone chooses the stakes."""
    tables = Counter(filter(None, map(_own_table, entries)))
    return next((table for table, count in tables.items() if 2 * count > len(entries)), None)


def _own_table(entry: Entry) -> OwnTable | None:
    """Nothing is run. An entry that is broken says why when it loads."""
    if (path := entry.path) is None:
        return None
    with suppress(InputError, OSError):
        if is_commands_file(path / COMMANDS):
            return config_from({"type": "pokerbots", "folder": path}, path).own_table()
        if path.suffix.lower() == ".json" and path.is_file():
            data = read_json(path)
            if isinstance(data, dict) and data.get("type") == "pokerbots":
                return config_from(data, path.parent).own_table()
    return None
