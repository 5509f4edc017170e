"""The values that a bot has now, and the config of the same bot with other values.

They are a class's constructor arguments, the keys of a shipped kind's config, or the attributes of
an instance that its constructor could not make again.
"""

import dataclasses
import inspect
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from arena.agents.config import AgentConfig
from arena.agents.loading.digest import exact_digest
from arena.agents.loading.python_config import ObjectConfig, PythonConfig
from arena.agents.registry import config_from
from arena.simulation.agent import Agent

KeyPath: TypeAlias = tuple[Any, ...]
"""A name, and then the keys and indexes that lead to a value within it."""


def present_values(config: AgentConfig) -> dict[str, Any]:
    """By name, what can be tuned."""
    if isinstance(config, ObjectConfig) and isinstance(config.source, Agent):
        return _attributes_of(config.source)
    if isinstance(config, PythonConfig | ObjectConfig):
        if not inspect.isclass(config.agent_class):  # a PyPokerEngine player's `setup_ai`
            return dict(config.params)
        return _arguments_of(config.agent_class, config.params)
    return config.model_dump(by_alias=True, exclude={"type", "name"})


def with_values(config: AgentConfig, values: Mapping[KeyPath, Any]) -> AgentConfig:
    """The config with these values. It raises InputError if its kind refuses one."""
    present = present_values(config)
    changed: dict[str, Any] = {}
    for (name, *inner), value in values.items():
        changed[name] = _replaced(changed.get(name, present[name]), inner, value)

    if isinstance(config, ObjectConfig) and isinstance(config.source, Agent):
        arguments = _arguments_that_make(config.source, needed=changed)
        if arguments is None:
            return config.with_changes(changed)
        config = config.model_copy(update={"source": config.agent_class, "params": arguments})
    if isinstance(config, PythonConfig | ObjectConfig):
        return config.model_copy(update={"params": config.params | changed})
    variant = config_from(config.model_dump(by_alias=True, exclude_unset=True) | changed, Path())
    return variant.in_place_of(config)


def _replaced(holder: Any, keys: list[Any], value: Any) -> Any:
    if not keys:
        return value
    key, *inner = keys
    copy = dict(holder) if isinstance(holder, dict) else list(holder)
    copy[key] = _replaced(holder[key], inner, value)
    return tuple(copy) if isinstance(holder, tuple) else copy


def _parameters_of(agent_class: type) -> dict[str, inspect.Parameter]:
    """The constructor's keywords, with those of a base class that it passes `**kwargs` to."""
    found: dict[str, inspect.Parameter] = {}
    for base in agent_class.__mro__:
        if "__init__" not in vars(base) or base is object:
            continue
        _, *parameters = inspect.signature(vars(base)["__init__"]).parameters.values()
        for each in parameters:
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                found.setdefault(each.name, each)
        if not any(each.kind is each.VAR_KEYWORD for each in parameters):
            break
    found.pop("name", None)
    return found


def _arguments_of(agent_class: type, given: Mapping[str, Any]) -> dict[str, Any]:
    parameters = _parameters_of(agent_class)
    values = {
        name: each.default for name, each in parameters.items() if each.default is not each.empty
    }
    if dataclasses.is_dataclass(agent_class):
        for field in dataclasses.fields(agent_class):
            if field.name in values and field.default_factory is not dataclasses.MISSING:
                values[field.name] = field.default_factory()
    values |= given
    for name, each in parameters.items():
        if each.annotation in (float, "float") and type(values.get(name)) is int:
            values[name] = float(values[name])
    return values


def _attributes_of(agent: Agent) -> dict[str, Any]:
    """Its own and its class's, without methods and properties."""
    not_its_own = {*dir(Agent), "rng"}
    names = [name for name in dir(agent) if name not in not_its_own and not name.startswith("_")]
    found = {name: inspect.getattr_static(agent, name) for name in names}
    return {name: value for name, value in found.items() if not hasattr(value, "__get__")}


def _arguments_that_make(agent: Agent, needed: Collection[str]) -> dict[str, Any] | None:
    """The arguments that give an equal instance, if there are any and they can include `needed`.

    Calling the constructor also renews whatever it works out from them.
    """
    parameters, attributes = _parameters_of(type(agent)), _attributes_of(agent)
    if not parameters.keys() >= set(needed):
        return None
    arguments = {
        name: attributes[name]
        for name, each in parameters.items()
        if name in attributes and attributes[name] is not each.default
    }
    try:
        twin = type(agent)(**arguments)
    except Exception:  # such as for an argument that it keeps under another name
        return None
    digest = _digest_of(agent)
    return arguments if digest is not None and digest == _digest_of(twin) else None


def _digest_of(agent: Agent) -> str | None:
    own = {key: value for key, value in vars(agent).items() if key not in ("rng", "name")}
    return exact_digest(own, agent)
