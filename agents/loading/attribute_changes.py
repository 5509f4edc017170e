"""The way back from a loaded agent to a config, from which a run can build more like it."""

import hashlib
import pickle
from copy import deepcopy
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from arena.agents.config import AgentConfig, Own
from arena.agents.loading.python_config import PythonConfig, agents_within
from arena.errors import InputError
from arena.game.agent import Agent

_KEY = "_built_from"
_NOT_CARRIED = ("name", "rng", "shared", _KEY)


class _Attribute(NamedTuple):
    value: Any
    digest: bytes | None  # None for what cannot be pickled, such as a client


class _Origin(NamedTuple):
    config: AgentConfig
    attributes: dict[str, _Attribute]


class _Digester(pickle.Pickler):
    """Digests data to any depth. Code, the agent and the arena's own objects count by identity."""

    def __init__(self, agent: Agent) -> None:
        self.agent, self.hash = agent, hashlib.sha256()
        super().__init__(self, pickle.HIGHEST_PROTOCOL, buffer_callback=self.write)

    def write(self, data: Any) -> None:
        self.hash.update(data.raw() if isinstance(data, pickle.PickleBuffer) else data)

    def reducer_override(self, value: Any) -> Any:
        if type(value).__module__.startswith("torch.jit"):  # it refuses to be pickled
            return list, (list(value.state_dict().items()),)
        is_ours = type(value).__module__.startswith("arena.") and not isinstance(value, Agent)
        is_code = isinstance(value, type | FunctionType | ModuleType) and value is not int
        return (int, (id(value),)) if is_ours or is_code or value is self.agent else NotImplemented


def _digest(value: Any, agent: Agent) -> bytes | None:
    digester = _Digester(agent)
    try:
        digester.dump(value)
    except Exception:
        return None
    return digester.hash.digest()


def _attributes(agent: Agent, config: AgentConfig) -> dict[str, _Attribute]:
    return {
        key: _Attribute(value, _digest(value, agent))
        for key, value in vars(agent).items()
        if key not in _NOT_CARRIED and (isinstance(config, PythonConfig) or key[0] != "_")
    }


def note_origin(agent: Agent, config: AgentConfig) -> None:
    vars(agent)[_KEY] = _Origin(config, _attributes(agent, config))


def first_config(agent: Agent) -> AgentConfig | None:
    origin: _Origin | None = vars(agent).get(_KEY)
    return origin.config if origin else None


def _has_changed(key: str, before: _Attribute | None, now: _Attribute) -> bool:
    if now.digest is None and key[0] == "_":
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
