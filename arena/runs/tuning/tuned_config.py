"""Writes a tuned bot as a JSON config that plays from any working directory."""

import ast
import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.agents.config import MAX_NAME_LENGTH, AgentConfig
from arena.agents.import_path import is_installed
from arena.agents.loading.arguments import as_written
from arena.agents.loading.python_config import ObjectConfig, PythonConfig
from arena.simulation.agent import Agent

_MAIN_GUARD = re.compile(rb"""__name__\s*==\s*["']__main__["']""")
_NAME_ENDING = " tuned"


class NoConfigError(Exception):
    """No config can stand for this bot. The message says why."""


def tuned_config(config: AgentConfig, folder: Path | None) -> dict[str, Any]:
    """What to save in `folder`. Without one, every path is absolute."""
    name = str(config.name).partition("(")[0].strip()  # the arguments in it no longer hold
    name = (name[: MAX_NAME_LENGTH - len(_NAME_ENDING)] + _NAME_ENDING).strip()
    if isinstance(config, PythonConfig | ObjectConfig):
        return {"type": "python", "name": name} | _python_keys(config, folder)
    keys = config.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude={"name"})
    paths = {key: _place(value, folder) for key, value in config if isinstance(value, Path)}
    return {"type": config.type, "name": name} | keys | paths


def _place(path: Path, folder: Path | None) -> str:
    """Relative where the two would move together, as in a project that is checked out elsewhere."""
    path, project = path.resolve(), Path.cwd()
    if folder and path.is_relative_to(project) and folder.is_relative_to(project):
        return os.path.relpath(path, folder)
    return str(path)


def _python_keys(config: PythonConfig | ObjectConfig, folder: Path | None) -> dict[str, Any]:
    if isinstance(config, ObjectConfig) and isinstance(config.source, Agent):
        raise NoConfigError("the bot is an instance that its constructor's arguments do not give")
    script = config.script() if isinstance(config, PythonConfig) else None
    if isinstance(config, PythonConfig) and script:
        source, root = _place(script, folder), None
        class_name = config.target.rpartition(":")[2]
    else:
        source, root = _source_of(config.agent_class, folder)
        class_name = config.agent_class.__name__

    params = {name: _with_whole_paths(value) for name, value in config.params.items()}
    in_json = {name: value for name, value in params.items() if _survives_json(value)}
    in_python = {name: value for name, value in params.items() if name not in in_json}
    keys: dict[str, Any] = {"class": f"{source}:{class_name}{_as_arguments(in_python)}"}
    if root:
        keys["import_from"] = _place(root, folder)
    keys["params"] = in_json
    if isinstance(config, PythonConfig) and config.needs:
        base = None if root else folder
        keys["files"] = [_place(config.base / name, base) for name in config.needs]
    if isinstance(config, PythonConfig) and config.sees_all_cards:
        keys["sees_all_cards"] = True
    return keys


def _source_of(agent_class: type, folder: Path | None) -> tuple[str, Path | None]:
    """A class's file or module, and for a module in the user's own package where that starts."""
    module = agent_class.__module__
    file = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    if not file.is_file() or agent_class.__qualname__ != agent_class.__name__:
        raise NoConfigError("the bot's class is not at the top level of a file")
    if module == "__main__" and not _MAIN_GUARD.search(file.read_bytes()):
        raise NoConfigError(
            f"loading the bot's class would run all of {file.name} again; move the class to a "
            'file of its own, or the rest under `if __name__ == "__main__":`'
        )
    if module.startswith("arena.") or (module != "__main__" and is_installed(file.resolve())):
        return module, None
    names = tuple(module.split("."))
    home = file.parent if file.stem == "__init__" else file.with_suffix("")
    is_in_package = len(names) > 1 or file.stem == "__init__"
    if is_in_package and home.parts[-len(names) :] == names:  # its imports may be relative
        return module, home.parents[len(names) - 1]
    return _place(file, folder), None


def _with_whole_paths(value: Any) -> Any:
    """A bot that opens "weights.npy" would not find it from another directory."""
    if type(value) is dict:
        return {key: _with_whole_paths(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_with_whole_paths, value))
    if isinstance(value, str) and Path(value).suffix and os.path.isfile(value):  # noqa: PTH113
        return str(Path(value).absolute())
    return value


def _survives_json(value: object) -> bool:
    with suppress(TypeError, ValueError):
        return bool(json.loads(json.dumps(value, allow_nan=False)) == value)
    return False


def _as_arguments(values: dict[str, Any]) -> str:
    """What JSON would change, such as a tuple, is written after the class."""
    for name, value in values.items():
        try:
            ast.literal_eval(repr(value))
        except (SyntaxError, ValueError):
            raise NoConfigError(f"the bot's argument {name} is not a plain value") from None
    return as_written(values) if values else ""
