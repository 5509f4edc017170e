"""Reads a bot's folder, without running anything: its commands and its files."""

import os
from pathlib import Path
from typing import NamedTuple

from arena._util.output_kinds import is_arena_output
from arena.agents.loading.commands_file import COMMANDS
from arena.agents.loading.config_text import read_json
from arena.errors import InputError

MAX_FILES = 20_000
_CMAKE_CACHE = "CMakeCache.txt"  # it names the folder that it was made in, so a copy cannot build
_OF_GENERATED_FOLDERS = (_CMAKE_CACHE, "pyvenv.cfg")


class Commands(NamedTuple):
    build: list[str]  # empty if there is nothing to build
    run: list[str]  # the port is added to it


def read_commands(folder: Path) -> Commands:
    file = folder / COMMANDS
    if file.resolve().parent != folder:  # a message could quote the file behind the link
        raise InputError(f"{COMMANDS} is a link to a file outside the folder")
    try:
        data = read_json(file)
    except InputError as error:
        raise InputError(f"{COMMANDS}: {error}") from None
    given = data if isinstance(data, dict) else {}
    commands = Commands(given.get("build", []), given.get("run", []))
    if not (commands.run and all(map(_is_command, commands))):
        raise InputError(
            f"{COMMANDS} must have two lists of words, such as "
            '{"build": [], "run": ["python3", "player.py"]}'
        )
    return commands


def _is_command(words: object) -> bool:
    return isinstance(words, list) and all(
        isinstance(word, str) and "\0" not in word for word in words
    )


def files_in(folder: Path) -> list[Path]:
    """The bot's files, without hidden ones, caches, logs and the results of runs."""
    found: list[Path] = []
    waiting, seen = [folder], 0
    while waiting:
        for path in _listed(waiting.pop()):
            if (seen := seen + 1) > MAX_FILES:
                raise InputError(f"the folder has over {MAX_FILES:,} files")
            if path.name.startswith(".") or path.name in ("__pycache__", _CMAKE_CACHE):
                continue
            if path.is_dir() and _is_searched(path, folder):
                waiting.append(path)
            elif path.is_file() and path.suffix != ".log" and not is_arena_output(path):
                found.append(path)
    return sorted(found)


def _listed(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}") from None


def _is_searched(inner: Path, folder: Path) -> bool:
    """Bots side by side may link to one skeleton. A link further out, or round, is not followed."""
    target = inner.resolve()
    if not target.is_relative_to(folder.parent) or inner.parent.resolve().is_relative_to(target):
        return False
    return not any(os.path.exists(inner / name) for name in _OF_GENERATED_FOLDERS)  # noqa: PTH110
