"""From what a user names (directories, files, JSON, classes) to configs and agents."""

import logging
import os
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import ValidationError

from arena._util.names import unique_names
from arena.agents.config import MAX_NAME_LENGTH, AgentConfig
from arena.agents.loading import bot_files
from arena.agents.loading.attribute_changes import config_behind, note_origin
from arena.agents.loading.config_text import check_depth, parse_json, read_json
from arena.agents.loading.python_config import ObjectConfig, agents_defined_in
from arena.agents.registry import CONFIGS, config_class
from arena.errors import InputError, did_you_mean
from arena.game.agent import Agent

Source: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | AgentConfig | Agent | type[Agent]
Field: TypeAlias = "Source | Iterable[Field]"

SHIPPED = Path(str(files("arena.examples"))) / "configs"


def load_agent(source: Source) -> Agent:
    """Build one agent from a JSON or Python file, inline JSON or a dict."""
    return _build(load_config(source))


def load_field(*field: Field) -> list[Agent]:
    """Build every agent of a field: any mix of directories, files, inline JSON and dicts."""
    return [_build(config) for config in load_configs(field)]


def load_config(source: Source) -> AgentConfig:
    configs = load_configs(source)
    if len(configs) != 1:
        names = ", ".join(str(config.name) for config in configs)
        raise InputError(f"{source}: expected one agent, found {len(configs)} ({names}); name one")
    return configs[0]


def load_configs(field: Field) -> list[AgentConfig]:
    """The configs of a field, each with a name of its own and shown to build."""
    return with_distinct_names(list(_configs(field)))


def with_distinct_names(configs: list[AgentConfig]) -> list[AgentConfig]:
    names = unique_names(str(config.name) for config in configs)
    return [_named(config, name) for config, name in zip(configs, names, strict=True)]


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
        raise InputError(f"{origin}: {error}") from error.__cause__


def _configs(field: Field) -> Iterator[AgentConfig]:
    if isinstance(field, AgentConfig):
        yield _tried(field, None)
    elif isinstance(field, Agent) and (config := config_behind(field)):
        yield _named(config, field.name)
    elif isinstance(field, Agent) or (isinstance(field, type) and issubclass(field, Agent)):
        yield _tried(ObjectConfig(source=field), None)
    elif isinstance(field, Mapping):
        with _blaming("config"):
            check_depth(dict(field))
            yield _validated(dict(field), Path(), None)
    elif isinstance(field, str) and field.lstrip("\ufeff \t\r\n").startswith(("{", "[")):
        with _blaming("inline JSON"):
            yield from _listed(parse_json(field), Path(), None)
    elif isinstance(field, str) and field.startswith("@") and not os.path.lexists(field):
        yield from _at_path(str(_example(field)))
    elif isinstance(field, str | os.PathLike):
        yield from _at_path(os.fspath(field))
    elif isinstance(field, Iterable) and not isinstance(field, bytes):
        for part in field:
            yield from _configs(part)
    else:
        raise InputError(f"{field!r} is not a config, a path or an Agent")


def _example(name: str) -> Path:
    """The shipped agents go by "@" names, which also work outside a checkout."""
    examples = [*SHIPPED.glob("*.json"), *SHIPPED.parent.glob("*.json")]
    examples += SHIPPED.parent.glob("bots/[!_]*.py")
    known = {f"@{path.stem}": path for path in examples} | {"@shipped": SHIPPED}
    if name.lower() not in known:
        raise InputError(f"{name}: no such shipped agent; {did_you_mean(name, known)}")
    return known[name.lower()]


def _at_path(text: str) -> Iterator[AgentConfig]:
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises on an unknown user)
    if os.path.isdir(path) and text:  # noqa: PTH112 (Path's raises on a name too long)
        yield from _directory(path)
        return
    with _blaming(text):
        if not os.path.exists(path) or not text:  # noqa: PTH110
            if ".py:" not in text.lower():
                raise InputError(f"no such file or directory{_path_hint(text)}")
            yield _validated({"type": "python", "class": text}, Path(), None)
        elif path.suffix.lower() == ".py":
            yield from _python_file(path)
        elif trained := _trained_config(path):
            yield _validated(trained, Path(), path.stem)
        else:
            yield from _listed(read_json(path), path.parent, path.stem)


def _trained_config(path: Path) -> dict[str, str] | None:
    """The config that seats a file from `arena train`, if this is one."""
    if path.suffix.lower() != ".npz" and not (path.is_file() and zipfile.is_zipfile(path)):
        return None
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if "weights0.npy" in archive.namelist():
            return {"type": "push_fold", "weights": str(path)}
    return {"type": "blueprint", "file": str(path)}


def _path_hint(text: str) -> str:
    return f"""; for that kind of agent, write '{{"type": "{text}"}}'""" if text in CONFIGS else ""


def _directory(path: Path) -> list[AgentConfig]:
    """Its JSON files or, if it has none, its Python bots."""
    try:
        visible = sorted(file for file in path.iterdir() if not file.name.startswith("."))
        scripts = (file for file in visible if file.suffix.lower() == ".py" and file.is_file())
        bots = _bots_among({file: file.read_bytes() for file in scripts})
    except OSError as error:
        raise InputError(f"{error.filename}: cannot read it: {error.strerror}") from None
    found = [file for file in visible if _is_config(file)] or bots
    if not found:
        raise InputError(f"{path}: no .json configs or .py bots in this directory")
    configs = [config for file in found for config in _at_path(str(file))]
    used = {file.resolve() for config in configs for file in config.files()} if bots else set()
    for bot in (bot for bot in bots if bot.resolve() not in used):
        message = "%r is not seated, as its directory has JSON configs; name it too"
        logging.getLogger("arena").warning(message, str(bot))
    return configs


def _is_config(file: Path) -> bool:
    is_output = file.name == "results.json" and file.with_suffix(".md").exists()
    return file.suffix.lower() == ".json" and not (file.is_dir() or is_output)


def _bots_among(scripts: dict[Path, bytes]) -> list[Path]:
    """Those with a class that derives from an agent. It goes by their text, to run no others."""
    classes = [
        (file, name, set(re.findall(rb"\w+", bases)))
        for file, text in scripts.items()
        for name, bases in re.findall(rb"^class (\w+)\((.*?)\)", text, re.MULTILINE | re.DOTALL)
    ]
    agents = {base for _, _, bases in classes for base in bases if base.endswith(b"Agent")}
    for _ in classes:
        agents |= {name for _, name, bases in classes if bases & agents}
    return sorted(
        {
            file
            for file, _, bases in classes
            if bases & (agents if b"def act" in scripts[file] else agents - {b"Agent"})
        }
    )


def _python_file(path: Path) -> Iterator[AgentConfig]:
    file = path.resolve()
    names = agents_defined_in(bot_files.import_file(file, bot_files.current_version(file)))
    if not names:
        raise InputError("it defines no subclass of arena.Agent with an `async def act`")
    for name in names:
        yield _validated({"type": "python", "class": f"{path.name}:{name}"}, path.parent, None)


def _listed(data: Any, base: Path, stem: str | None) -> Iterator[AgentConfig]:
    if not isinstance(data, list) or not data:
        yield _validated(data, base, stem)
        return
    for index, item in enumerate(data):
        with _blaming(f"item {index + 1}"):
            yield _validated(item, base, None)


def _validated(data: Any, base: Path, stem: str | None) -> AgentConfig:
    if not isinstance(data, dict):
        raise InputError('expected a JSON object such as {"type": "calling"}')
    if not isinstance(data.get("type"), str):
        misspelt = (key for key in data if '"type"' in did_you_mean(str(key), ["type"]))
        if "type" not in data and (key := next(misspelt, None)):
            raise InputError(f'unknown key "{key}": did you mean "type"?')
        raise InputError(f"type: required, as one of: {', '.join(sorted(CONFIGS))}")
    kind = data["type"].strip().lower()
    try:
        config = config_class(kind).model_validate(data | {"type": kind}, context={"base": base})
    except ValidationError as error:
        raise InputError(_explain(error)) from None
    except UnicodeEncodeError as error:  # pydantic cannot carry half of a surrogate pair
        raise InputError(error.object.encode(errors="backslashreplace").decode()) from None
    return _tried(config, stem)


def _tried(config: AgentConfig, stem: str | None) -> AgentConfig:
    """Name the config, and build it once so that a bad one stops a run before its first hand."""
    agent = config.build()
    name = config.name or config.default_name(stem, agent)[:MAX_NAME_LENGTH]
    return _named(config, name.encode(errors="replace").decode())


def _explain(error: ValidationError) -> str:
    problems: list[str] = []
    for problem in error.errors()[:3]:
        place = "".join(f"[{at}]" if isinstance(at, int) else f".{at}" for at in problem["loc"])
        cause = problem["msg"].removeprefix("Value error, ").replace("valid tuple", "list")
        if isinstance(problem["input"], str | int | float) and problem["type"] != "value_error":
            cause += f", not {problem['input']!r:.60}"
        if problem["type"] != "too_short" or not problems:
            problems.append(f"{place[1:]:.200}: {cause}" if place else cause)
    return "; ".join(problems)
