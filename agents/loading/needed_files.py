"""The one list of a bot's files: those that it declares, imports, names or has opened."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena._util.output_kinds import is_arena_output
from arena.agents.config import AgentConfig
from arena.agents.import_path import is_installed, own_import_path
from arena.agents.loading.attribute_changes import first_config
from arena.agents.loading.import_scan import Scan, module_files, walk
from arena.agents.loading.python_config import ObjectConfig, PythonConfig, agents_within, texts_in
from arena.agents.opened_files import Stamp, stamp_of
from arena.errors import InputError

_NAME_PARTS = 3  # the most strings that are joined into one path


def files_of(config: AgentConfig) -> set[Path]:
    """The files that decide an agent's play or that it writes, as far as they are known by now."""
    known = {*config.files(), *config.opened.paths()}
    # A class that is handed over counts by its code, and not by the script that it is in.
    shown = _wrapped_by(config) if isinstance(config, ObjectConfig) else [config]
    named = needed_files(shown, own_import_path(), set())
    return known | set(filter(_may_be_data, named - known))


def _may_be_data(named: Path) -> bool:
    """A bot's file may also name an empty lock or marker, or the output of a run that it starts."""
    stamp = stamp_of(named)
    return bool(stamp and stamp.size) and not is_arena_output(named)


@contextmanager
def noting_writes(configs: Iterable[AgentConfig]) -> Iterator[None]:
    """A bot's file that changes within the block counts as written by that bot."""
    bots = [config for config in configs if config.is_users_python]
    before = list(map(_stamps, bots))
    try:
        yield
    finally:
        for bot, old in zip(bots, before, strict=True):
            changed = (file for file, stamp in _stamps(bot).items() if stamp != old.get(file))
            bot.opened.written.update(str(file.absolute()) for file in changed)


def _stamps(config: AgentConfig) -> dict[Path, Stamp | None]:
    try:
        return {file: stamp_of(file) for file in files_of(config)}
    except (InputError, OSError):  # a file has gone, which the next run will report
        return {}


def files_needed_by(config: AgentConfig) -> set[Path]:
    """The user's files that an agent imports or names, as far as their text shows."""
    return needed_files([config], own_import_path(), set())


def needed_files(
    configs: list[AgentConfig], import_path: list[Path], known: set[Path]
) -> set[Path]:
    """As `files_needed_by`, for several agents and the `known` files."""
    start = list(known)
    for config in [*configs, *(inner for each in configs for inner in _wrapped_by(each))]:
        start += (own := config.files())
        if isinstance(config, PythonConfig):
            start += _files_named(texts_in(config.params), [file.parent for file in own[:1]])
        if isinstance(config, ObjectConfig):
            for base in config.agent_class.__mro__:
                start += _source_of(base.__module__, import_path)

    def used_by(source: Path, found: Scan) -> Iterator[Path]:
        source = source.resolve()
        used = list(_files_named(found.texts, [source.parent, Path.cwd()]))
        for dots, name in found.imports:
            # One dot is the file's own folder, and each further dot is one folder up.
            roots = source.parents[dots - 1 : dots] if dots else [source.parent, *import_path]
            used += module_files(name, roots)
        return _users_own(used)

    return walk(_users_own(start), used_by)


def _wrapped_by(config: AgentConfig) -> list[AgentConfig]:
    """The configs of the loaded agents that an agent holds."""
    held = config.source if isinstance(config, ObjectConfig) else config.changes
    return list(filter(None, map(first_config, agents_within(held))))


def _users_own(files: Iterable[Path]) -> Iterator[Path]:
    """A file behind a link comes under both names, since a cluster will not have the link."""
    for file in files:
        if not is_installed(file.resolve()):
            yield Path(os.path.abspath(file))  # noqa: PTH100
            yield file.resolve()


def _source_of(name: str, import_path: list[Path]) -> list[Path]:
    """The files behind a class's module. A notebook has none, so take all that it has imported."""
    file = getattr(sys.modules.get(name), "__file__", None)
    file = file if file and Path(file).is_file() else None  # such as <stdin>
    names = list(sys.modules) if name == "__main__" and not file else [name]
    found = [path for module in names for path in module_files(module, import_path)]
    return [*found, Path(file)] if file and not name.startswith("arena.") else found


def _files_named(texts: Iterable[str], folders: list[Path]) -> Iterator[Path]:
    """The files that relative paths name, alone or as in `here / "models" / "weights.npy"`."""
    names = {text for text in texts if text.strip("./") and not text.startswith("/")}
    for _ in range(_NAME_PARTS):
        inner = []
        for path in (folder / name for folder in folders for name in names):
            with suppress(OSError):
                if path.is_file():
                    yield path
                elif path.is_dir():
                    inner.append(path)
        folders = inner
