"""Imports users' bot files, each as it was when it was first loaded."""

import hashlib
import importlib
import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import NamedTuple
from weakref import WeakKeyDictionary

from arena.agents.loading.import_isolation import bot_folder, import_roots, names_in
from arena.agents.loading.import_scan import neighbours, scan
from arena.agents.loading.own_code import own_frame
from arena.agents.opened_files import recording
from arena.errors import InputError, RunError
from arena.simulation.agent import Agent

_HINTS = {
    "no known parent package": (
        'name a bot in a package as {"type": "python", "class": "package.module:Class"}'
    ),
    "null bytes|Non-UTF-8|'utf-8' codec can't decode": "Python needs the file saved as UTF-8",
    "named 'pypokerengine'": "install it beside the arena: pip install PyPokerEngine",
    "(named|from) 'agents'": "for the shipped agents, write `from arena.agents import ...`",
    "(named|from) 'historians'": "for the shipped ones, write `from arena.historians import ...`",
}


class FileChangedError(RunError):
    """A bot cannot start again as it was loaded, because one of its helpers has been edited."""


class Version(NamedTuple):
    """A bot file as it was when it was loaded, so that editing it cannot change a run."""

    source: bytes
    neighbours: dict[str, str]  # a digest of each file that it imports from its folder


_loaded: dict[Path, tuple[Version, ModuleType]] = {}
sources: WeakKeyDictionary[type, tuple[Path, Version]] = WeakKeyDictionary()
"""Where each bot's class came from, also if its file has been loaded again since."""


def describe_failure(error: BaseException) -> str:
    """An error in a user's code, with the last of their lines that it passed through."""
    frame = own_frame(traceback.extract_tb(error.__traceback__))
    place = f" ({Path(frame.filename).name}, line {frame.lineno})" if frame else ""
    return f"{type(error).__name__}: {error}{place}"


@contextmanager
def _importing(what: str, folder: Path) -> Iterator[None]:
    importlib.invalidate_caches()
    names_in.cache_clear()
    try:
        with bot_folder(folder).entered(), recording(bot_folder(folder).opened):
            yield
    except (Exception, SystemExit) as error:
        is_pythons = isinstance(error, ImportError | SyntaxError) or type(error) is ValueError
        hints = (hint for sign, hint in _HINTS.items() if re.search(sign, str(error)))
        hint = "".join(f"; {hint}" for hint in hints if is_pythons)
        raise InputError(f"cannot import {what}: {describe_failure(error)}{hint}") from error


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else ""


def refresh(folder: Path) -> None:
    """If a file that its modules loaded has been edited, have its bots imported afresh."""
    if bot_folder(folder).has_changed():
        bot_folder(folder).forget()
        for path in [path for path in _loaded if path.parent == folder]:
            del _loaded[path]


def current_version(path: Path) -> Version:
    refresh(folder := path.parent)
    try:
        source = path.read_bytes()
        found = (neighbours(scan(source).imports, root) for root in import_roots(folder))
        files = sorted(set().union(*found) - {path})
        return Version(source, {os.path.relpath(file, folder): _digest(file) for file in files})
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None


def import_file(path: Path, version: Version) -> ModuleType:
    """Run a bot file, once for each version."""
    if path in _loaded and _loaded[path][0] == version:
        return _loaded[path][1]
    folder = path.parent
    for file, digest in version.neighbours.items():
        if _digest(folder / file) != digest:
            raise FileChangedError(f"{folder / file} has changed since {path.name} was loaded")
    if path in _loaded and _loaded[path][0].neighbours != version.neighbours:
        bot_folder(folder).forget()
    loader = SourceFileLoader(f"_bot_{hashlib.sha256(bytes(path)).hexdigest()[:12]}", str(path))
    module = module_from_spec(ModuleSpec(loader.name, loader, origin=str(path)))
    vars(module).update(__file__=str(path), __builtins__=bot_folder(folder).builtins)
    sys.modules[module.__name__] = module
    with _importing(path.name, folder):
        exec(compile(version.source, str(path), "exec", dont_inherit=True), vars(module))
    _loaded[path] = version, module
    sources.update(dict.fromkeys(agent_classes(module).values(), (path, version)))
    return module


def agent_classes(module: ModuleType) -> dict[str, type[Agent]]:
    """The Agent subclasses that a module itself defines, under their own names."""
    return {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type)
        and issubclass(value, Agent)
        and (value.__module__, value.__name__) == (module.__name__, name)
    }


def loaded_files() -> Iterator[tuple[Path, Version, ModuleType]]:
    return ((path, *found) for path, found in _loaded.items())


def import_module(name: str, folder: Path) -> ModuleType:
    named = bot_folder(folder).named
    if name not in named:
        with _importing(name, folder):
            named[name] = importlib.import_module(name)
    return named[name]
