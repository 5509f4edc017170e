"""Reads `--param`: which of a bot's values to tune, and over what range."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from numbers import Integral
from typing import Any, TypeAlias

from arena.agents.config import AgentConfig
from arena.agents.loading.python_config import PythonConfig
from arena.errors import InputError, InputTypeError, did_you_mean
from arena.runs.tuning.ranges import Range, is_number, read_range
from arena.runs.tuning.variants import KeyPath, present_values, with_values

MAX_PARAMETERS = 50

Values: TypeAlias = dict[str, Any]
"""By the name of a parameter. One that is left out keeps the bot's own value."""

Ranges: TypeAlias = str | Iterable[str] | Mapping[str, str | tuple[Any, ...] | list[Any]]


@dataclass(frozen=True)
class Parameter:
    name: str
    path: KeyPath
    start: Any  # the bot's own value, as JSON can hold it
    range: Range


def variant_of(config: AgentConfig, parameters: list[Parameter], values: Values) -> AgentConfig:
    paths = {each.path: values[each.name] for each in parameters if each.name in values}
    return with_values(config, paths)


def read_parameters(given: Any, config: AgentConfig) -> list[Parameter]:
    if config.changes:
        raise InputError(
            f"{config.name} has been changed since it was loaded ({', '.join(config.changes)}); "
            "give those values as its arguments"
        )
    if config.is_remote and config.type != "chat":  # whose prompt is a key of the config
        raise InputError(f"{config.name} plays in another program, whose values cannot be set")
    present = present_values(config)
    if not present:
        raise InputError(
            f"{config.name} has nothing to tune: give its constructor arguments, as in "
            "`def __init__(self, open_at=0.5)`"
        )
    named = _named_ranges(given)
    if not named:
        names = ", ".join(present)
        raise InputError(f"say what to tune with --param, as in name=0.3:0.7; it has {names:.500}")
    if len(named) > MAX_PARAMETERS:
        raise InputError(f"at most {MAX_PARAMETERS} parameters can be tuned, not {len(named)}")

    parameters = []
    for name, written in named:
        try:
            parameters.append(_parameter(name, written, config, present))
        except InputError as error:
            raise InputError(f"--param {name!r:.100}: {error}") from None
    for first, second in combinations(parameters, 2):
        shared = min(len(first.path), len(second.path))
        if first.path[:shared] == second.path[:shared]:
            raise InputError(f"--param names one value twice: {first.name} and {second.name}")
    return parameters


def _named_ranges(given: Any) -> list[tuple[str, object]]:
    if isinstance(given, Mapping):
        return [(str(name), written) for name, written in given.items()]
    texts = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    named: list[tuple[str, object]] = []
    for text in texts:
        if not isinstance(text, str):
            raise InputTypeError(f"--param must be a dict of ranges, or text, not {text!r:.60}")
        name, equals, written = text.partition("=")
        if not equals:
            raise InputError(f"--param {text!r:.100}: expected NAME=LOW:HIGH")
        named.append((name.strip(), written))
    return named


def _parameter(
    name: str, written: object, config: AgentConfig, present: dict[str, Any]
) -> Parameter:
    steps = re.sub(r"\[(\w+)\]", r".\1", name).split(".")
    if isinstance(config, PythonConfig) and steps[0] == "params" and "params" not in present:
        steps = steps[1:] or steps  # as the argument is written in a config
    path: list[Any] = []
    value: Any = present
    for step in steps:
        keys = _keys_of(value)
        if step not in keys:
            holder = ".".join(map(str, path)) or config.name
            raise InputError(f'{holder} has no "{step:.80}": {did_you_mean(step, keys)}')
        path.append(keys[step])
        value = value[keys[step]]

    parameter = Parameter(name, tuple(path), _as_json(value), read_range(written, value))
    if not config.is_users_python:  # its kind checks its keys, and runs nobody's code for that
        for extreme in parameter.range.extremes:
            with_values(config, {parameter.path: extreme})
    return parameter


def _keys_of(holder: object) -> dict[str, Any]:
    """The keys or indexes of a container, by how they are written in a name."""
    if isinstance(holder, dict):
        return {str(key): key for key in holder}
    if isinstance(holder, list | tuple):
        return {str(index): index for index in range(len(holder))}
    return {}


def _as_json(value: Any) -> Any:
    if is_number(value) and math.isfinite(value):
        return int(value) if isinstance(value, Integral) else float(value)
    try:
        return json.loads(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError):
        return repr(value)
