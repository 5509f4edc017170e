"""Recognises the file that makes a folder an MIT Pokerbots bot."""

import os
from pathlib import Path

from arena.agents.loading.config_text import read_json
from arena.errors import InputError

COMMANDS = "commands.json"


def is_commands_file(file: Path) -> bool:
    """As opposed to an agent's config of that name. A broken one counts, so it is reported."""
    if file.name != COMMANDS or not os.path.isfile(file):  # noqa: PTH113 (Path's can raise)
        return False
    try:
        data = read_json(file)
    except InputError:
        return True
    return isinstance(data, dict) and "type" not in data
