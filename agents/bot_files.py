"""Imports users' bot files, keeping apart the neighbours of bots in different folders."""

import ast
import builtins
import hashlib
import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from arena.errors import InputError, RunError


class Version(NamedTuple):
    """A bot file as it was when it was loaded, so that editing it cannot change a run."""

    source: bytes
    neighbours: dict[str, str]  # a digest of each file that it imports from its folder


_loaded: dict[Path, tuple[Version, ModuleType]] = {}
_neighbours: dict[Path, dict[str, ModuleType]] = {}  # by folder: what its bots imported from it


def _lives_in(folder: Path, name: str, module: ModuleType) -> bool:
    top = name.partition(".")[0]
    found = getattr(module, "__dict__", {})
    place = found.get("__file__") or next(iter(found.get("__path__") or ()), None)
    if not isinstance(place, str) or top == "arena":
        return False
    return Path(place) == folder / f"{top}.py" or Path(place).is_relative_to(folder / top)


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    # Two versions of a bot often have a helper of the same name: each must get its own.
    for other, modules in _neighbours.items():
        for name in modules if other != folder else ():
            top = folder / name.partition(".")[0]
            if top.is_dir() or top.with_suffix(".py").is_file():
                sys.modules.pop(name, None)
    sys.modules.update(_neighbours.setdefault(folder, {}))
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:  # last, where its files cannot shadow the standard library
            sys.path.append(str(folder))
        for name, module in list(sys.modules.items()):
            if _lives_in(folder, name, module):
                _neighbours[folder][name] = module


def describe_failure(error: BaseException) -> str:
    """An error in a user's code, with the last of their lines that it passed through."""
    ours = (str(Path(__file__).parent), "<frozen", str(Path(importlib.__file__).parent))
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith(ours)
    ]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot import {what}: {describe_failure(error)}") from error


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else ""


def _imported_files(source: bytes, folder: Path, found: set[Path]) -> set[Path]:
    """The files in `folder` that a source imports, directly or not, and wherever it does so."""
    names = []
    with suppress(SyntaxError, ValueError):  # running it will say so
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.append(node.module or "")
    for top in {name.partition(".")[0] for name in names} - {"arena", *sys.stdlib_module_names}:
        package = (folder / top).rglob("*.py") if (folder / top / "__init__.py").exists() else ()
        for file in (folder / f"{top}.py", *package):
            if file.is_file() and file not in found:
                found.add(file)
                _imported_files(file.read_bytes(), folder, found)
    return found


def current_version(path: Path) -> Version:
    try:
        source = path.read_bytes()
        files = sorted(_imported_files(source, path.parent, set()))
        return Version(
            source, {str(file.relative_to(path.parent)): _digest(file) for file in files}
        )
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None


def _builtins_for(folder: Path, version: Version) -> dict[str, Any]:
    """With these, an import inside a method also finds the neighbour in the bot's own folder."""
    local = {Path(file).parts[0].removesuffix(".py") for file in version.neighbours}

    def import_nearby(name: str, *details: Any, **more: Any) -> ModuleType:
        if name.partition(".")[0] not in local:
            return __import__(name, *details, **more)
        module = _neighbours[folder].get(name)
        if module and "." not in name and not hasattr(module, "__path__"):
            return module
        with _importing_from(folder):
            return __import__(name, *details, **more)

    return vars(builtins) | {"__import__": import_nearby}


def import_file(path: Path, version: Version) -> ModuleType:
    """Run a bot file, once for each version."""
    if path in _loaded and _loaded[path][0] == version:
        return _loaded[path][1]
    folder = path.parent
    for file, digest in version.neighbours.items():
        if _digest(folder / file) != digest:
            raise RunError(f"{folder / file} has changed since {path.name} was loaded")
    if path in _loaded and _loaded[path][0].neighbours != version.neighbours:
        for name in _neighbours.pop(folder):
            sys.modules.pop(name, None)
    module = ModuleType(f"_bot_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    if version.neighbours:
        vars(module)["__builtins__"] = _builtins_for(folder, version)
    sys.modules[module.__name__] = module
    with _explained(path.name), _importing_from(folder):
        exec(compile(version.source, str(path), "exec", dont_inherit=True), vars(module))
    _loaded[path] = version, module
    return module


def import_module(name: str, folder: Path) -> ModuleType:
    with _explained(name), _importing_from(folder):
        return importlib.import_module(name)


def neighbour_files(folder: Path) -> list[Path]:
    """The files that bots in `folder` have imported from it."""
    files = (vars(module).get("__file__") for module in _neighbours.get(folder, {}).values())
    return sorted(Path(file) for file in files if file)
