"""Builds the command that starts a bot's process, within the user's `--sandbox` if there is one."""

import os
import shlex
import shutil
import site
import sys
from collections.abc import Iterable
from importlib.resources import files
from itertools import groupby
from pathlib import Path

from arena._util.resources import cache_directory
from arena.errors import InputError

PLACEHOLDER = "{path}"
_PACKAGES = ("arena", "arena.agents", "arena.historians", "arena.examples")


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
    paths = list(map(os.path.abspath, [*_installation(), *bot_paths])) if sandbox else []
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


def _installation() -> list[Path]:
    """Python, its packages, the arena (which may be in a checkout) and its card tables."""
    folders = [sys.base_prefix, sys.prefix, *(str(files(package)) for package in _PACKAGES)]
    folders.append(str(cache_directory()))
    folders += [site.getusersitepackages()] * bool(site.ENABLE_USER_SITE)
    both = (form(folder) for folder in folders for form in (os.path.abspath, os.path.realpath))
    found = {Path(folder) for folder in both if Path(folder).is_dir()}
    return sorted(folder for folder in found if found.isdisjoint(folder.parents))
