"""Follows what Python source imports, without running it."""

import ast
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple


class Import(NamedTuple):
    """`from .a import b` has one dot and the name "a.b"."""

    dots: int
    name: str


class Scan(NamedTuple):
    imports: list[Import]  # wherever they are, also inside functions
    texts: list[str]  # every string


@lru_cache(256)
def scan(source: bytes) -> Scan:
    """Empty for a source that does not parse: running it will say why."""
    found = Scan([], [])
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return found
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found.imports.extend(Import(0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            found.imports.extend(Import(node.level, prefix + alias.name) for alias in node.names)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            found.texts.append(node.value)
    return found


def walk(files: Iterable[Path], used_by: Callable[[Path, Scan], Iterable[Path]]) -> set[Path]:
    """These files and, again and again, those that `used_by` finds for each Python file."""
    found: set[Path] = set()
    waiting = list(files)
    while waiting:
        if (file := waiting.pop()) in found:
            continue
        found.add(file)
        if file.suffix.lower() == ".py" and os.access(file, os.R_OK) and file.is_file():
            waiting += used_by(file, scan(file.read_bytes()))
    return found


def neighbours(imports: Iterable[Import], folder: Path) -> set[Path]:
    """The modules and whole packages in `folder` that these imports reach, directly or not."""

    def in_folder(imports: Iterable[Import]) -> Iterator[Path]:
        tops = {each.name.partition(".")[0] for each in imports if not each.dots}
        for top in tops - {"arena", *sys.stdlib_module_names}:
            files = [folder / f"{top}.py"]
            if (folder / top / "__init__.py").exists():
                files += (folder / top).rglob("*.py")
            yield from filter(Path.is_file, files)

    return walk(in_folder(imports), lambda _, found: in_folder(found.imports))


def module_files(name: str, roots: Iterable[Path]) -> list[Path]:
    """A module's file and those of its packages, from the first root that has them."""
    parts = name.split(".")
    if parts[0] == "arena":
        return []
    for root in roots:
        stems = [root.joinpath(*parts[: depth + 1]) for depth in range(len(parts))]
        candidates = (f"{stem}{end}" for stem in stems for end in (".py", "/__init__.py"))
        if found := [Path(file) for file in candidates if os.path.isfile(file)]:  # noqa: PTH113
            return found
    return []
