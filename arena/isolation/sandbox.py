"""Builds the command that starts a bot's process, within the user's `--sandbox` if there is one."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from arena.confinement.installation import python_paths
from arena.errors import InputError

PLACEHOLDER = "{path}"


def parse_sandbox(command: str) -> list[str]:
    try:
        words = shlex.split(command.replace("\\\n", " "))
    except ValueError as error:
        raise InputError(f"--sandbox: {str(error).lower()}") from None
    if not words:
        raise InputError("--sandbox is empty; it takes a command such as bwrap and its options")
    if shutil.which(words[0]) is None:
        raise InputError(f"--sandbox: there is no program {words[0]!r}")
    return words


def host_command(sandbox: list[str], bot_paths: Iterable[Path]) -> list[str]:
    """An option that has {path} in it is repeated for each file or folder that the bot needs."""
    needed = [*filter(Path.exists, python_paths()), *bot_paths] if sandbox else []
    paths = list(map(os.path.abspath, needed))
    words: list[str] = []
    for has_placeholder, run in groupby(sandbox, lambda word: PLACEHOLDER in word):
        option = list(run)
        if not has_placeholder:
            words += option
            continue
        if words[1:] and words[-1].startswith("-") and not option[0].startswith("-"):
            option.insert(0, words.pop())
        words += [word.replace(PLACEHOLDER, path) for path in paths for word in option]
    return [*words, sys.executable, "-P", "-m", "arena.isolation.host"]
