"""Gives each bot's folder its own modules: two versions of a bot have helpers of the same names."""

import builtins
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any


class _Lent(str):
    """An entry that is on `sys.path` only for a bot's sake."""


def path_without_bots() -> list[str]:
    return [entry for entry in sys.path if not isinstance(entry, _Lent)]


class BotFolder:
    """The modules in a folder, and in any that its bots put on `sys.path` themselves."""

    def __init__(self, folder: Path) -> None:
        self.modules: dict[str, ModuleType] = {}
        self.builtins = vars(builtins) | {"__import__": self._import}
        """With these, an import inside a function also finds this folder's module."""
        self._roots = [str(folder)]
        self._has_looked = False  # through sys.modules, which is slow
        self._path_on_entry: list[str] | None = None
        self._imported: dict[tuple[Any, ...], ModuleType] = {}

    def files(self) -> list[Path]:
        files = (vars(module).get("__file__") for module in self.modules.values())
        return sorted(Path(file) for file in files if file)

    def forget(self) -> None:
        for name in self.modules:
            sys.modules.pop(name, None)
        self.modules.clear()
        self._imported.clear()

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Within the block, imports work as if no other bot had been loaded."""
        if self._path_on_entry is not None:
            yield
            return
        hidden = {
            name: sys.modules.pop(name)
            for other in _folders.values()
            for name, module in other.modules.items()
            if sys.modules.get(name) is module and not self._holds(name, _place_of(module))
        }
        sys.modules.update(self.modules)
        outer_path, known = sys.path[:], len(sys.modules) if self._has_looked else 0
        self._path_on_entry = path_without_bots()
        sys.path[:] = [*map(_Lent, self._roots), *self._path_on_entry]
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            self._roots, self._path_on_entry = self._roots_now(), None
            # Last, where their files cannot shadow the standard library.
            sys.path[:] = outer_path + [_Lent(at) for at in self._roots if at not in outer_path]
            if len(sys.modules) != known:
                loaded, self._has_looked = sys.modules.copy().items(), True
                self.modules |= {n: each for n, each in loaded if self._holds(n, _place_of(each))}
            for name, module in hidden.items():
                sys.modules.setdefault(name, module)

    def _roots_now(self) -> list[str]:
        if self._path_on_entry is None:
            return self._roots
        added = Counter(map(str, path_without_bots())) - Counter(self._path_on_entry)
        return list(dict.fromkeys([*added, *self._roots]))

    def _holds(self, name: str, place: str | None) -> bool:
        """Whether the module was found through one of the roots. `place` is its file or folder."""
        top = name.partition(".")[0]
        if place is None or top == "arena" or "site-packages" in place:
            return False
        stems = (Path(root, top).absolute() for root in self._roots_now())
        return f"{Path(place).absolute()}/".startswith(
            tuple(f"{stem}{end}" for stem in stems for end in "./")
        )

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """As a finder on `sys.meta_path`, it gives this folder's modules its `builtins`."""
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
        if self._path_on_entry is not None:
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


def _place_of(module: ModuleType) -> str | None:
    found = getattr(module, "__dict__", {})
    place = found.get("__file__") or next(iter(found.get("__path__") or ()), None)
    return place if isinstance(place, str) else None


_folders: dict[Path, BotFolder] = {}


def bot_folder(folder: Path) -> BotFolder:
    if folder not in _folders:
        _folders[folder] = BotFolder(folder)
    return _folders[folder]
