"""Imports users' bot files, keeping apart the neighbours of bots in different folders."""

import hashlib
import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from arena.errors import InputError

_loaded: dict[Path, tuple[bytes, ModuleType]] = {}
_neighbours: dict[Path, dict[str, ModuleType]] = {}  # by folder: what its bots imported from it


def _lives_in(folder: Path, name: str, module: ModuleType) -> bool:
    top = name.partition(".")[0]
    found = getattr(module, "__dict__", {})
    place = found.get("__file__") or next(iter(found.get("__path__") or ()), None)
    if not isinstance(place, str) or top == "arena":
        return False
    return Path(place) == folder / f"{top}.py" or Path(place).is_relative_to(folder / top)


@contextmanager
def _importing_from(folder: Path, what: str) -> Iterator[None]:
    # Two versions of a bot often have a helper of the same name: each must get its own.
    for other, modules in _neighbours.items():
        for name in modules if other != folder else ():
            top = folder / name.partition(".")[0]
            if top.is_dir() or top.with_suffix(".py").is_file():
                sys.modules.pop(name, None)
    sys.modules.update(_neighbours.setdefault(folder, {}))
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
    importlib.invalidate_caches()
    try:
        yield
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot import {what}: {describe_failure(error)}") from error
    finally:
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


def import_file(path: Path) -> ModuleType:
    """Run a bot file, once for each version of its text."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if path not in _loaded or _loaded[path][0] != source:
        module = ModuleType(f"_bot_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
        module.__file__ = str(path)
        sys.modules[module.__name__] = module
        with _importing_from(path.parent, path.name):
            exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
        _loaded[path] = source, module
    return _loaded[path][1]


def import_module(name: str, folder: Path) -> ModuleType:
    with _importing_from(folder, name):
        return importlib.import_module(name)


def neighbour_files(folder: Path) -> list[Path]:
    """The files that bots in `folder` have imported from it."""
    files = (vars(module).get("__file__") for module in _neighbours.get(folder, {}).values())
    return sorted(Path(file) for file in files if file)
