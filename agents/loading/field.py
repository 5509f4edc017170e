"""From what a user names (directories, files, JSON, classes) to configs and agents."""

import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from arena._util.names import unique_names
from arena._util.text import without_surrogates
from arena.agents.config import MAX_NAME_LENGTH, AgentConfig
from arena.agents.loading import bot_files
from arena.agents.loading.arguments import source_of
from arena.agents.loading.attribute_changes import config_behind, note_origin
from arena.agents.loading.commands_file import COMMANDS, is_commands_file
from arena.agents.loading.config_text import check_depth, parse_json, read_json
from arena.agents.loading.import_isolation import bot_folder
from arena.agents.loading.listing import Listing, note_skipped
from arena.agents.loading.needed_files import files_of
from arena.agents.loading.python_config import ObjectConfig, PythonConfig, agents_defined_in
from arena.agents.opened_files import recording
from arena.agents.pypokerengine.players import base_class_of
from arena.agents.registry import CONFIGS, config_from
from arena.errors import InputError, did_you_mean
from arena.simulation.agent import Agent

Source: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | AgentConfig | Agent | type[Agent]
Field: TypeAlias = "Source | Iterable[Field]"

SHIPPED = Path(str(files("arena.examples"))) / "configs"
_Part = TypeVar("_Part")


class NoAgentError(InputError):
    """A Python file runs, but has no class to seat."""

    reason = "it defines no subclass of arena.Agent with an `async def act`"


class FieldError(InputError):
    """Several parts of a field are wrong."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__(problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n  ".join([f"{len(self.problems)} problems in the field:", *self.problems])


def load_agent(source: Source) -> Agent:
    """Build one agent from a JSON or Python file, inline JSON or a dict."""
    return _build(load_config(source))


def load_field(*field: Field) -> list[Agent]:
    """Build every agent of a field: any mix of directories, files, inline JSON and dicts."""
    return [_build(config) for config in load_configs(field)]


def load_config(source: Source, reader: "FieldReader | None" = None) -> AgentConfig:
    configs = load_configs(source, reader)
    if len(configs) != 1:
        names = ", ".join(str(config.name) for config in configs)
        raise InputError(f"{source}: expected one agent, found {len(configs)} ({names}); name one")
    return configs[0]


def load_configs(field: Field, reader: "FieldReader | None" = None) -> list[AgentConfig]:
    """The configs of a field, each with a name of its own and shown to build."""
    return with_distinct_names((reader or FieldReader()).read(field))


def with_distinct_names(configs: list[AgentConfig]) -> list[AgentConfig]:
    names = unique_names(str(config.name) for config in configs)
    return [_named(config, name) for config, name in zip(configs, names, strict=True)]


def files_read_by(configs: Iterable[AgentConfig]) -> list[Path]:
    """The files that name these agents or decide their play, which no output may replace."""
    return [file for config in configs for file in (config.origin, *files_of(config)) if file]


def namesake_files(configs: Iterable[AgentConfig]) -> dict[str, str]:
    """By name, the file of each agent that only a number tells apart from one in another file."""
    namesakes: dict[str, dict[str, Path | None]] = defaultdict(dict)
    for config in configs:
        name = str(config.name)
        namesakes[re.sub(r"( \(\d+\))+$", "", name)][name] = config.origin
    shown: dict[str, str] = {}
    for origins in namesakes.values():
        known = {name: file for name, file in origins.items() if file}
        if known and len(set(origins.values())) > 1:
            above = os.path.commonpath([file.parent for file in known.values()])
            shown |= {
                name: without_surrogates(os.path.relpath(at, above)) for name, at in known.items()
            }
    return shown


def _named(config: AgentConfig, name: str) -> AgentConfig:
    return config.model_copy(update={"name": name})


def _build(config: AgentConfig) -> Agent:
    agent = config.build()
    note_origin(agent, config)
    return agent


@contextmanager
def _blaming(origin: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        kind = NoAgentError if isinstance(error, NoAgentError) else InputError
        raise kind(f"{origin}: {error}") from error.__cause__


def _read_all(
    read: Callable[[_Part], list[AgentConfig]], parts: Iterable[_Part]
) -> list[AgentConfig]:
    """Go on after a part that is wrong, so that one error names all of them."""
    configs: list[AgentConfig] = []
    errors: list[InputError] = []
    for part in parts:
        try:
            configs += read(part)
        except InputError as error:
            errors.append(error)
    if len(errors) > 1:
        raise FieldError([line for e in errors for line in getattr(e, "problems", [str(e)])])
    if errors:
        raise errors[0]
    return configs


class FieldReader:
    """Only `classes_in` and `checked` run a user's code. A subclass can have it run elsewhere."""

    def read(self, field: Field) -> list[AgentConfig]:
        if isinstance(field, AgentConfig):
            return [self.checked(field, None)]
        if isinstance(field, Agent) and (config := config_behind(field)):
            return [_named(config, field.name)]
        is_class = isinstance(field, type) and issubclass(field, Agent)
        if is_class or isinstance(field, Agent) or base_class_of(field):
            return [self.checked(ObjectConfig(source=field), None)]
        if isinstance(field, Mapping):
            with _blaming("config"):
                check_depth(dict(field))
                return self._listed(dict(field), Path(), None)
        if isinstance(field, str) and is_inline_json(field):
            with _blaming("inline JSON"):
                return self._listed(parse_json(field), Path(), None)
        if isinstance(field, str | os.PathLike):
            return self._at_path(path_named(field))
        if isinstance(field, Iterable) and not isinstance(field, bytes):
            return _read_all(self.read, field)
        raise InputError(f"{field!r} is not a config, a path or an Agent")

    def classes_in(self, file: Path) -> list[str]:
        """The names of the agents that a Python file defines."""
        return list(agents_defined_in(bot_files.import_file(file, bot_files.current_version(file))))

    def checked(self, config: AgentConfig, stem: str | None) -> AgentConfig:
        """Name the config, and build it once so that a bad one stops a run before it starts."""
        config = config.with_nothing_opened()
        with recording(config.opened) if config.is_users_python else nullcontext():
            agent = config.build()
        if isinstance(config, PythonConfig):
            config.opened.update(bot_folder(config.folder()).opened)
        name = config.name or config.default_name(stem, agent)[:MAX_NAME_LENGTH]
        return _named(config, without_surrogates(name))

    def _at_path(self, text: str) -> list[AgentConfig]:
        path = Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises on an unknown user)
        if text and is_commands_file(path / COMMANDS):
            path /= COMMANDS
        elif os.path.isdir(path) and text:  # noqa: PTH112 (Path's raises on a name too long)
            return self._directory(path)
        with _blaming(text):
            if not os.path.exists(path) or not text:  # noqa: PTH110
                if ".py:" not in text.lower():
                    raise InputError(f"no such file or directory{_path_hint(text)}")
                configs = self._listed({"type": "python", "class": text}, Path(), None)
                path = Path(source_of(str(path)))
            elif path.suffix.lower() == ".py":
                configs = self._python_file(path)
            elif is_commands_file(path):
                configs = self._listed({"type": "pokerbots", "folder": "."}, path.parent, None)
            elif trained := _trained_config(path):
                configs = self._listed(trained, Path(), path.stem)
            else:
                configs = self._listed(read_json(path), path.parent, path.stem)
        return [config.with_origin(path) for config in configs]

    def _directory(self, path: Path) -> list[AgentConfig]:
        """Its JSON files or, if it has none, its Python bots. A note names every other script."""
        listing = Listing(path)
        skipped = dict(listing.skipped)

        def read(file: Path) -> list[AgentConfig]:
            try:
                return self._at_path(str(file))
            except NoAgentError as error:
                skipped[file] = error.reason
                return []

        try:
            configs = _read_all(read, listing.configs or listing.bots)
            if listing.configs and (listing.bots or skipped):
                reason = "the directory has JSON configs; name a bot to seat it too"
                skipped |= dict.fromkeys(listing.bots, reason)
                used = {file.resolve() for config in configs for file in config.files()}
                skipped = {file: why for file, why in skipped.items() if file.resolve() not in used}
        finally:
            note_skipped(skipped)
        if not configs:
            hint = f"; for the folders in it, write {path / '*'}" if listing.folders else ""
            raise InputError(f"{path}: no .json configs or .py bots in this directory{hint}")
        return configs

    def _python_file(self, path: Path) -> list[AgentConfig]:
        if not (names := self.classes_in(path.resolve())):
            raise NoAgentError(NoAgentError.reason)
        configs = ({"type": "python", "class": f"{path.name}:{name}"} for name in names)
        return [self.checked(config_from(config, path.parent), None) for config in configs]

    def _listed(self, data: Any, base: Path, stem: str | None) -> list[AgentConfig]:
        if not isinstance(data, list) or not data:
            return [self.checked(config_from(data, base), stem)]
        configs = []
        for index, item in enumerate(data):
            with _blaming(f"item {index + 1}"):
                configs.append(self.checked(config_from(item, base), None))
        return configs


def is_inline_json(text: str) -> bool:
    return text.lstrip("\ufeff \t\r\n").startswith(("{", "["))


def path_named(source: str | os.PathLike[str]) -> str:
    is_example = isinstance(source, str) and source.startswith("@") and not os.path.lexists(source)
    return os.fspath(_example(str(source)) if is_example else source)


def shipped_agents() -> dict[str, Path]:
    """The shipped agents go by "@" names, which also work outside a checkout."""
    examples = [*SHIPPED.glob("*.json"), *SHIPPED.parent.glob("*.json")]
    examples += SHIPPED.parent.glob("bots/[!_]*.py")
    return dict(sorted((f"@{path.stem}", path) for path in examples))


def is_shipped(config: AgentConfig) -> bool:
    """Whether it came from one of the arena's own files, by its "@" name or by its path."""
    return bool(config.origin and config.origin.resolve().is_relative_to(SHIPPED.parent.resolve()))


def users_bots(configs: Iterable[AgentConfig]) -> list[str]:
    """The names of the agents that the user wrote, which a report's reader has come for."""
    own = [config for config in configs if not is_shipped(config)]
    return [str(config.name) for config in own if config.is_users_python or config.is_remote]


def _example(name: str) -> Path:
    known = shipped_agents() | {"@shipped": SHIPPED}
    if name.lower() not in known:
        raise InputError(f"{name}: no such shipped agent; {did_you_mean(name, known)}")
    return known[name.lower()]


def _trained_config(path: Path) -> dict[str, str] | None:
    """The config that seats a file from `arena train`, if this is one."""
    if path.suffix.lower() != ".npz" and not (path.is_file() and zipfile.is_zipfile(path)):
        return None
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if "weights0.npy" in archive.namelist():
            return {"type": "push_fold", "weights": str(path)}
    return {"type": "blueprint", "file": str(path)}


def _path_hint(text: str) -> str:
    """What was probably meant by a path that does not exist."""
    for suffix in (".py", ".json", ".npz"):
        if os.path.isfile(text + suffix):  # noqa: PTH113 (Path's raises on a name too long)
            return f'; did you mean "{text}{suffix}"?'
    if re.search(r"\.py\s*\(", text, re.IGNORECASE):
        return "; arguments follow a class, as in my_bot.py:MyBot(value=0.6)"
    if text in CONFIGS:
        return f"""; for that kind of agent, write '{{"type": "{text}"}}'"""
    path = Path(text)
    name = "@shipped" if path.parts[-2:] == ("examples", "configs") else f"@{path.stem}"
    is_shipped = name == "@shipped" or name in shipped_agents()
    return f'; for what comes with the arena, write "{name}"' if is_shipped else ""
