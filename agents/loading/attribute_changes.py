"""Turns a loaded agent back into a config, with the attributes that have changed since."""

from copy import deepcopy
from typing import Any, NamedTuple

from arena.agents.config import AgentConfig, Own
from arena.agents.loading.digest import exact_digest
from arena.agents.loading.python_config import PythonConfig, agents_within
from arena.errors import InputError
from arena.simulation.agent import Agent

_KEY = "_built_from"
_NOT_CARRIED = ("name", "rng", "shared", _KEY)


class _Attribute(NamedTuple):
    value: Any
    digest: str | None


class _Origin(NamedTuple):
    config: AgentConfig
    attributes: dict[str, _Attribute]


def _attributes(agent: Agent, config: AgentConfig) -> dict[str, _Attribute]:
    return {
        key: _Attribute(value, exact_digest(value, agent))
        for key, value in vars(agent).items()
        if key not in _NOT_CARRIED and (isinstance(config, PythonConfig) or not key.startswith("_"))
    }


def note_origin(agent: Agent, config: AgentConfig) -> None:
    vars(agent)[_KEY] = _Origin(config, _attributes(agent, config))


def first_config(agent: Agent) -> AgentConfig | None:
    origin: _Origin | None = vars(agent).get(_KEY)
    return origin.config if origin else None


def _has_changed(key: str, before: _Attribute | None, now: _Attribute) -> bool:
    if now.digest is None and key.startswith("_"):
        return False  # something that it has opened, which each instance can open again
    return before is None or before.value is not now.value or before.digest != now.digest


def config_behind(agent: Agent) -> AgentConfig | None:
    """A loaded agent's config, with the attributes that have changed since."""
    if _KEY not in vars(agent):
        return None
    origin: _Origin = vars(agent)[_KEY]
    changed = {
        key: now.value
        for key, now in _attributes(agent, origin.config).items()
        if _has_changed(key, origin.attributes.get(key), now)
    }
    own: dict[int, Any] = {id(each.rng): Own.RNG for each in (agent, *agents_within(changed))}
    try:
        return origin.config.with_changes(deepcopy(changed, own | {id(agent): Own.AGENT}))
    except Exception as error:
        raise InputError(
            f"{agent.name}: its changes to {', '.join(changed)} cannot be copied ({error}); "
            "acquire such things in its `open`"
        ) from error
