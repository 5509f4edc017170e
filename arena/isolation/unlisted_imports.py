"""Lets a confined bot import its helpers from a folder that it may not list.

Python finds a module by listing a folder, and the folder of a lone file also holds its rivals.
"""

import os
import sys
from importlib.abc import PathEntryFinder
from importlib.machinery import ModuleSpec, all_suffixes
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType


class _UnlistedFolder(PathEntryFinder):
    def __init__(self, folder: Path, readable: set[Path]) -> None:
        self._folder, self._readable = folder, readable

    def find_spec(self, fullname: str, target: ModuleType | None = None) -> ModuleSpec | None:
        place = self._folder / fullname.rpartition(".")[2]
        for stem in (place / "__init__", place):
            for file in (Path(f"{stem}{suffix}") for suffix in all_suffixes()):
                if not self._readable.isdisjoint([file, *file.parents]) and file.is_file():
                    return spec_from_file_location(fullname, file)
        if place.is_dir() and any(path.is_relative_to(place) for path in self._readable):
            namespace = ModuleSpec(fullname, None, is_package=True)
            namespace.submodule_search_locations = [str(place)]
            return namespace
        return None


def import_without_listing(readable: list[str]) -> None:
    paths = set(map(Path, readable))

    def finder_for(entry: str) -> PathEntryFinder:
        folder = Path(os.path.abspath(entry))  # noqa: PTH100
        if not paths.isdisjoint([folder, *folder.parents]):
            raise ImportError("Python's own finder can list it")
        return _UnlistedFolder(folder, paths)

    sys.path_hooks.insert(0, finder_for)
