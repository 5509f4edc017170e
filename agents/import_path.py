"""Tells the user's own folders from those of Python and its installed packages."""

import site
import sys
import sysconfig
from functools import cache
from pathlib import Path

import arena


class BotEntry(str):
    """An entry that is on `sys.path` only for a bot's sake."""


def path_without_bots() -> list[str]:
    return [entry for entry in sys.path if not isinstance(entry, BotEntry)]


@cache
def _library_folders() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
    # Those of `pip install --target` too.
    folders += [at for at in path_without_bots() if at and any(Path(at).glob("*.dist-info"))]
    return [Path(folder).resolve() for folder in folders]


def is_installed(path: Path) -> bool:
    """Whether it belongs to Python or to an installed package other than the arena's examples."""
    in_library = any(path.is_relative_to(folder) for folder in _library_folders())
    return in_library and not path.is_relative_to(Path(arena.__file__).resolve().parent)


def own_import_path() -> list[Path]:
    entries = dict.fromkeys(Path(entry).resolve() for entry in path_without_bots())
    return [entry for entry in entries if not is_installed(entry)]
