"""The way back from a loaded agent to a config, from which a run can build more like it."""

from copy import copy
from typing import Any, NamedTuple

from arena.agents.config import AgentConfig
from arena.game.agent import Agent

_KEY = "_built_from"
_SET_BY_RUNS = ("name", "rng", "shared")
_CONTAINERS = (list, dict, set)


class _Origin(NamedTuple):
    config: AgentConfig
    attributes: dict[str, Any]


def _attributes(agent: Agent) -> dict[str, Any]:
    return {
        key: copy(value) if isinstance(value, _CONTAINERS) else value
        for key, value in vars(agent).items()
        if not key.startswith("_") and key not in _SET_BY_RUNS
    }


def note_origin(agent: Agent, config: AgentConfig) -> None:
    vars(agent)[_KEY] = _Origin(config, _attributes(agent))


def config_behind(agent: Agent) -> AgentConfig | None:
    """A loaded agent's config, with the public attributes that have been changed since."""
    if _KEY not in vars(agent):
        return None
    origin: _Origin = vars(agent)[_KEY]
    config, before = origin
    now = _attributes(agent)
    changed = (key for key in now if key not in before or not _same(before[key], now[key]))
    return config.with_changes({key: now[key] for key in changed})


def _same(before: object, now: object) -> bool:
    try:
        return before is now or (isinstance(now, _CONTAINERS) and bool(before == now))
    except (ValueError, RuntimeError):  # an array or a tensor in it was replaced
        return False
