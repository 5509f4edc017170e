"""Gives each bot's folder its own modules: two versions of a bot have helpers of the same names."""

import builtins
import os
import sys
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager, suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.agents.import_path import BotEntry, path_without_bots
from arena.agents.opened_files import OpenedFiles, Stamp, stamp_of

LONGEST_WAIT_SECONDS = 10.0  # for a thread in another folder, which might be waiting for this one
_NEVER_HIDDEN = {"arena", "__main__", *sys.stdlib_module_names}

Family = dict[str, ModuleType]
"""A top-level module and its submodules, by name."""

_folders: dict[Path, "BotFolder"] = {}
_visits: list[tuple[int, "BotFolder"]] = []  # which thread is in which folder
_visits_changed = threading.Condition()


def import_roots(folder: Path) -> list[Path]:
    """Where a bot's imports start: its folder, and the one above the package that it is in."""
    above = next(
        (at for at in (folder, *folder.parents) if not (at / "__init__.py").exists()), folder
    )
    return [folder] if above == folder or above.name == "site-packages" else [folder, above]


class BotFolder:
    """The modules in a folder, and in any that its bots put on `sys.path` themselves."""

    def __init__(self, folder: Path) -> None:
        self.path, self.roots = folder, list(map(str, import_roots(folder)))
        self.builtins = vars(builtins) | {"__import__": self._import}
        """With these, an import inside a function also finds this folder's module."""
        self.named: dict[str, ModuleType] = {}  # those that a config names as "module:Class"
        self.working_directory: str | None = None
        """Where its bots have moved with `os.chdir`. It holds only while they are entered."""
        self.opened = OpenedFiles()
        """What its modules opened as they were imported, which happens only once."""
        self._families: dict[str, Family] = {}
        self._stamps: dict[str, Stamp | None] = {}
        self._imported: dict[tuple[Any, ...], ModuleType] = {}
        self._hidden: dict[str, Family] = {}  # this and the next three hold only during a visit
        self._there_before: set[str] = set()
        self._outer_path: list[str] = []
        self._outer_directory: str | None = None

    def modules(self) -> Family:
        return {name: each for family in self._families.values() for name, each in family.items()}

    def files(self) -> list[Path]:
        return sorted(map(Path, self._stamps))

    def has_changed(self) -> bool:
        read, written = self.opened.read, self.opened.written
        data = {file: read[file] for file in read.keys() - written}
        return any(stamp_of(file) != stamp for file, stamp in (data | self._stamps).items())

    def forget(self) -> None:
        for top in filter(self._owns, self._families):
            _take_out(top)
        self.named, self._families, self._stamps, self._imported = {}, {}, {}, {}
        self.working_directory, self.opened = None, OpenedFiles()

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Within the block, an import finds this folder's module, and no namesake of it."""
        visit = thread, _ = threading.get_ident(), self
        with _visits_changed:
            _visits_changed.wait_for(
                lambda: not _visits or _visits[-1][1] is self or thread in dict(_visits),
                LONGEST_WAIT_SECONDS,
            )
            if not self._is_visited():
                self._swap_in()
            _visits.append(visit)
        try:
            yield
        finally:
            with _visits_changed:
                _visits.remove(visit)
                if not self._is_visited():
                    self._swap_out()
                _visits_changed.notify_all()

    def _is_visited(self) -> bool:
        return any(folder is self for _, folder in _visits)

    def _swap_in(self) -> None:
        self._outer_path, self._there_before = sys.path[:], set(sys.modules)
        sys.path[:] = [*map(BotEntry, self.roots), *path_without_bots()]
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        of_bots = {top for folder in _folders.values() for top in folder._families}
        self._hide_namesakes(of_bots | self._names())
        sys.modules.update(self.modules())
        self._outer_directory = _change_directory(self.working_directory)

    def _hide_namesakes(self, tops: Set[str]) -> None:
        for top in (tops & self._there_before & sys.modules.keys()) - self._hidden.keys():
            if not self._owns(top) and (top in self._families or self._is_namesake(top)):
                self._hidden[top] = _take_out(top)

    def _owns(self, top: str) -> bool:
        return top in self._families and sys.modules.get(top) is self._families[top][top]

    def _is_namesake(self, top: str) -> bool:
        """Whether the module of this name is another bot's, or the caller's namesake of ours."""
        is_a_bots, file = _is_a_bots(top), _file_of(sys.modules[top])
        if not is_a_bots and (top in _NEVER_HIDDEN or "site-packages" in (file or "")):
            return False
        place = _place_of(top)
        if not self._holds(top, place):
            return is_a_bots
        if file:
            return file != place
        files = _files_of(_family(top).values())
        return not (files and all(each.startswith(f"{place}/") for each in files))

    def _swap_out(self) -> None:
        sys.meta_path.remove(self)
        self._follow_path()
        self._record_modules()
        if (left := _change_directory(self._outer_directory)) != self._outer_directory:
            self.working_directory = left
        outer, hidden, self._hidden = self._outer_path, self._hidden, {}
        # Last, where their files cannot shadow the caller's or the standard library.
        sys.path[:] = outer + [BotEntry(root) for root in self.roots if root not in outer]
        for top in self._families.keys() - hidden.keys():
            if not self._holds(top, _place_of(top)):
                _take_out(top)
        for top, family in hidden.items():
            _take_out(top)
            sys.modules.update(family)

    def _follow_path(self) -> None:
        """Take what a bot has added to `sys.path` as roots too, in the order that it chose."""
        before = Counter(entry for entry in self._outer_path if not isinstance(entry, BotEntry))
        added = Counter(path_without_bots()) - before
        if new := set(map(str, added)) - set(self.roots):
            ours = (str(at) for at in sys.path if str(at) in {*new, *self.roots})
            self.roots = list(dict.fromkeys([*ours, *self.roots]))
            self._hide_namesakes(set().union(*map(names_in, new)))

    def _record_modules(self) -> None:
        for top in (self._names() | self._hidden.keys()) & sys.modules.keys():
            module = sys.modules[top]
            if top in self._there_before and not (top in self._hidden or _is_a_bots(top)):
                continue  # the caller's, which a bot may share
            if top in self._hidden or self._holds(top, _file_of(module) or _place_of(top)):
                is_package = "__path__" in getattr(module, "__dict__", {})
                self._families[top] = _family(top) if is_package else {top: module}
                for file in _files_of(self._families[top].values()) - self._stamps.keys():
                    self._stamps[file] = stamp_of(file)

    def _names(self) -> set[str]:
        return set().union(*map(names_in, self.roots))

    def _holds(self, name: str, place: str | None) -> bool:
        """Whether the module was found through one of the roots. `place` is its file or folder."""
        top = name.partition(".")[0]
        if place is None or top in ("arena", "__main__") or "site-packages" in place:
            return False
        stems = (Path(root, top).absolute() for root in self.roots)
        return f"{Path(place).absolute()}/".startswith(
            tuple(f"{stem}{end}" for stem in stems for end in "./")
        )

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """As a finder on `sys.meta_path`, it gives this folder's modules its `builtins`."""
        self._follow_path()
        spec = PathFinder.find_spec(name, path, target)
        if spec and type(spec.loader) is SourceFileLoader and self._holds(name, spec.origin):
            spec.loader = _Loader(name, spec.loader.path, self.builtins)
        return spec

    def _import(
        self,
        name: str,
        globals: dict[str, Any] | None = None,
        locals: dict[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        arguments = name, globals, locals, fromlist, level
        if (threading.get_ident(), self) in _visits:
            self._follow_path()
            return __import__(*arguments)
        key = name, level, globals and globals.get("__package__"), *(fromlist or ())
        if key not in self._imported:
            with self.entered():
                self._imported[key] = __import__(*arguments)
        return self._imported[key]


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, builtins: dict[str, Any]) -> None:
        super().__init__(name, path)
        self.builtins = builtins

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self.builtins
        super().exec_module(module)


def _change_directory(directory: str | None) -> str | None:
    """Move there, if it is given and still exists, and return where the process was."""
    before = None
    with suppress(OSError):
        before = os.getcwd()  # noqa: PTH109
    with suppress(OSError):
        if directory not in (None, before):
            os.chdir(str(directory))
    return before


@cache
def names_in(root: str) -> frozenset[str]:
    """Every top-level name that a folder might have a module for."""
    with suppress(OSError):
        return frozenset(entry.name.partition(".")[0] for entry in Path(root).iterdir())
    return frozenset()


def _is_a_bots(top: str) -> bool:
    return any(folder._owns(top) for folder in _folders.values())


def _family(top: str) -> Family:
    prefix = f"{top}."
    return {n: each for n, each in sys.modules.copy().items() if n == top or n.startswith(prefix)}


def _take_out(top: str) -> Family:
    return {name: sys.modules.pop(name) for name in _family(top)}


def _file_of(module: ModuleType) -> str | None:
    file = getattr(module, "__dict__", {}).get("__file__")
    return file if isinstance(file, str) else None


def _files_of(modules: Iterable[ModuleType]) -> set[str]:
    return set(filter(None, map(_file_of, modules)))


def _place_of(top: str) -> str | None:
    """The file that a fresh import would find, or the folder of a package without one."""
    if spec := PathFinder.find_spec(top):
        return spec.origin or next(iter(spec.submodule_search_locations or ()), None)
    return None


def helpers() -> Iterator[tuple[BotFolder, str, ModuleType]]:
    """Every module that a bot has imported from its folder, with that folder and its name."""
    for folder in _folders.values():
        for name, module in folder.modules().items():
            yield folder, name, module


def bot_folder(folder: Path) -> BotFolder:
    if folder not in _folders:
        _folders[folder] = BotFolder(folder)
    return _folders[folder]
