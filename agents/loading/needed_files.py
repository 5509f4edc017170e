"""Finds the user's files that agents import or name, without running any of them."""

import ast
import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import arena
from arena.agents.config import AgentConfig
from arena.agents.loading.attribute_changes import first_config
from arena.agents.loading.import_isolation import path_without_bots
from arena.agents.loading.import_scan import imported_names, syntax_nodes
from arena.agents.loading.python_config import ObjectConfig, PythonConfig, agents_within, texts_in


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


def files_needed_by(config: AgentConfig) -> set[Path]:
    """The user's files that an agent imports or names, as far as their text shows."""
    return needed_files([config], own_import_path(), set())


def needed_files(
    configs: list[AgentConfig], import_path: list[Path], known: set[Path]
) -> set[Path]:
    unchecked = list(known)
    held = [each.source if isinstance(each, ObjectConfig) else each.changes for each in configs]
    wrapped = (first_config(inner) for each in held for inner in agents_within(each))
    for config in (*configs, *filter(None, wrapped)):
        unchecked += (own := config.files())
        if isinstance(config, PythonConfig):
            unchecked += _files_named(texts_in(config.params), [file.parent for file in own[:1]])
        if isinstance(config, ObjectConfig):
            for base in config.agent_class.__mro__:
                unchecked += _source_of(base.__module__, import_path)
    needed: set[Path] = set()
    while unchecked:
        path = unchecked.pop()
        # Under both names if it is reached through a link, which the worker will not have.
        names = {Path(os.path.abspath(path)), path.resolve()}  # noqa: PTH100
        if not names <= needed and not is_installed(path.resolve()):
            needed |= names
            if path.suffix.lower() == ".py":
                unchecked += _used_by(path.resolve(), import_path)
    return needed


def _source_of(name: str, import_path: list[Path]) -> list[Path]:
    """The files behind a class's module. A notebook has none, so take all that it has imported."""
    file = getattr(sys.modules.get(name), "__file__", None)
    file = file if file and Path(file).is_file() else None  # such as <stdin>
    names = list(sys.modules) if name == "__main__" and not file else [name]
    found = [path for module in names for path in _module_files(module, import_path)]
    return [*found, Path(file)] if file and not name.startswith("arena.") else found


def _used_by(source: Path, import_path: list[Path]) -> Iterator[Path]:
    """The modules that a Python file imports, even lazily, and the files that its strings name."""
    try:
        nodes = syntax_nodes(source.read_bytes())
    except OSError:
        return
    for dots, name in imported_names(nodes):
        roots = source.parents[dots - 1 : dots] if dots else [source.parent, *import_path]
        yield from _module_files(name, roots)
    constants = [node.value for node in nodes if isinstance(node, ast.Constant)]
    yield from _files_named(texts_in(constants), [source.parent, Path.cwd()])


def _module_files(name: str, roots: Iterable[Path]) -> Iterator[Path]:
    """A module's file and those of its packages, from the first root that has them."""
    parts = name.split(".")
    for root in roots if parts[0] != "arena" else ():
        stems = [root.joinpath(*parts[: depth + 1]) for depth in range(len(parts))]
        candidates = (f"{stem}{end}" for stem in stems for end in (".py", "/__init__.py"))
        if found := [Path(file) for file in candidates if os.path.isfile(file)]:  # noqa: PTH113
            yield from found
            return


def _files_named(texts: Iterable[str], folders: list[Path]) -> Iterator[Path]:
    """The files that relative paths name, alone or as in `here / "models" / "weights.npy"`."""
    names = {text for text in texts if text.strip("./") and not text.startswith("/")}
    for depth in range(3):
        inner = []
        for path in (folder / name for folder in folders for name in names):
            with suppress(OSError):
                if path.is_file():
                    yield path
                elif path.is_dir() and depth < 2:
                    inner.append(path)
        folders = inner
