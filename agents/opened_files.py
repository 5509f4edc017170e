"""Notes the files that a bot really opens, through Python's audit hook.

The hook runs only when something is audited, so a bot that opens nothing pays nothing for it.
It does not see what compiled libraries and other programs open.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

import arena
from arena._util.resources import cache_directory
from arena.agents.import_path import is_installed

LISTING = "*"  # a bot that lists a folder is noted as reading a file of this name in it

_LISTING_EVENTS = frozenset({"os.listdir", "os.scandir"})
_LISTING_MODULES = frozenset({"glob", "os", "pathlib"})
_EVENTS = _LISTING_EVENTS | {"open", "os.rename", "sqlite3.connect", "ctypes.dlopen"}
_WRITING_FLAGS = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_SYSTEM_FOLDERS = ("/dev", "/etc", "/lib", "/proc", "/run", "/sys", "/usr/lib", "/usr/share")


class Stamp(NamedTuple):
    """Changes whenever a file is written."""

    modified_ns: int
    size: int


def stamp_of(file: str | Path) -> Stamp | None:
    """None if there is no such file."""
    with suppress(OSError, ValueError):
        status = os.stat(file)  # noqa: PTH116
        return Stamp(status.st_mtime_ns, status.st_size)
    return None


@dataclass
class OpenedFiles:
    """The user's files that one bot has opened, by absolute path."""

    read: dict[str, Stamp | None] = field(default_factory=dict)  # each as the bot found it
    written: set[str] = field(default_factory=set)

    def __len__(self) -> int:
        return len(self.read) + len(self.written)

    def update(self, other: "OpenedFiles") -> None:
        self.read.update(other.read)
        self.written.update(other.written)

    def with_text_names(self) -> "OpenedFiles":
        """Without any name that JSON or a path cannot hold."""
        read = {file: stamp for file, stamp in self.read.items() if file.isprintable()}
        return OpenedFiles(read, {file for file in self.written if file.isprintable()})

    def paths(self) -> set[Path]:
        return set(map(Path, [*self.read.copy(), *self.written.copy()]))  # another thread may add


class Access(Enum):
    READ = "read"
    WRITE = "write"
    UPDATE = "update"  # as a database or a memory map is opened, even if it is only read


class FileWatcher:
    """Collects what one bot opens, until `take` hands it over."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, Access]] = set()
        self._new: list[tuple[str, Access, Stamp | None]] = []
        self._updatable: dict[str, Stamp | None] = {}

    def note(self, file: str, access: Access) -> None:
        if (file, access) not in self._seen:
            self._seen.add((file, access))
            self._new.append((file, access, stamp_of(file)))

    def take(self) -> OpenedFiles | None:
        """The files that are new since the last call, if there are any."""
        if not (self._new or self._updatable):
            return None
        opened = OpenedFiles()
        new, self._new = self._new, []
        for file, access, stamp in new:
            if not _is_users_file(file):
                continue
            if access is Access.WRITE and stamp_of(file) is None:
                self._seen.discard((file, access))  # a temporary file, of which there may be many
            elif access is Access.WRITE:
                opened.written.add(file)
            else:
                opened.read.setdefault(file, stamp)
            if access is Access.UPDATE:
                self._updatable[file] = stamp
        for file, stamp in list(self._updatable.items()):
            if stamp_of(file) != stamp:
                opened.written.add(file)
                del self._updatable[file]
        return opened


_listeners: list[Callable[[str, Access], None]] = []


@contextmanager
def watching(listener: Callable[[str, Access], None]) -> Iterator[None]:
    """Within the block, `listener` is told of each file that any thread opens."""
    _install_hook()
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


@contextmanager
def recording(opened: OpenedFiles) -> Iterator[None]:
    """Add to `opened` the files that are opened within the block."""
    watcher = FileWatcher()
    with watching(watcher.note):
        yield
    opened.update(watcher.take() or OpenedFiles())


@cache
def _install_hook() -> None:
    sys.addaudithook(_audit)  # Python cannot remove a hook


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not _listeners:
        return
    with suppress(OSError, ValueError, TypeError):  # such as a descriptor in place of a name
        if sys._getframe(1).f_globals.get("__name__") == "tokenize":
            return  # a traceback or a warning is quoting a line of source
        if event == "os.rename":
            name, access = arguments[1], Access.WRITE
        elif event in _LISTING_EVENTS:
            if not _is_users_listing(sys._getframe(1)):
                return
            name, access = Path(os.fsdecode(arguments[0] or "."), LISTING), Access.READ
        else:
            name, access = arguments[0], _access(event, arguments)
        file = os.path.abspath(os.fsdecode(name))  # noqa: PTH100
        if "/__pycache__/" in file:
            if access is not Access.READ:
                return
            file = source_from_cache(file)
        for listener in _listeners:
            listener(file, access)


def _is_users_listing(frame: FrameType) -> bool:
    """Imports and libraries list folders too, in search of things that are not the bot's."""
    while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] in _LISTING_MODULES:
        frame = frame.f_back
    source = frame.f_code.co_filename
    return not source.startswith("<frozen") and _is_users_file(source)


def _access(event: str, arguments: tuple[Any, ...]) -> Access:
    if event != "open":
        return Access.UPDATE if event == "sqlite3.connect" else Access.READ
    _name, _mode, flags = arguments
    if flags & _WRITING_FLAGS:
        return Access.WRITE
    return Access.UPDATE if flags & os.O_RDWR else Access.READ


def _is_users_file(file: str) -> bool:
    path = Path(os.path.realpath(file))
    # In this order, because `is_installed` lists folders and so comes back here from the hook.
    if any(map(path.is_relative_to, _system_and_arena_folders())) or is_installed(path):
        return False
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113 (Path's can raise)
        return False
    return not path.is_relative_to(cache_directory().resolve())


@cache
def _system_and_arena_folders() -> list[Path]:
    """In a checkout, the arena's packages lie side by side."""
    agents = Path(__file__).parent
    ours = [Path(arena.__file__).parent, agents, agents.with_name("historians")]
    return [folder.resolve() for folder in (*map(Path, _SYSTEM_FOLDERS), *ours)]
