"""What identifies an agent's play, so that a resumed run can tell that nothing has changed."""

import hashlib
import inspect
import sys
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from arena.agents.config import AgentConfig
from arena.agents.loading.python_config import ObjectConfig
from arena.game.agent import Agent

_PLAIN = (bool, int, float, str, bytes, type(None))
MAX_DEPTH = 10
_NOISE = {"__firstlineno__", "__module__", "__slotnames__", "__doc__"}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _is_library(value: object) -> bool:
    module = sys.modules.get(getattr(value, "__module__", None) or "")
    top = getattr(module, "__name__", "").partition(".")[0]
    installed = "site-packages" in (getattr(module, "__file__", None) or "")
    return installed or top == "arena" or top in sys.stdlib_module_names


def _described(value: Any, seen: set[int], depth: int = 0) -> Any:
    """Code and plain values, without anything (an address, a line number) that changes by run."""
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, dict | list | tuple):
        if depth > MAX_DEPTH:  # it may contain itself
            return None
        items = value.items() if isinstance(value, dict) else value
        return [_described(item, seen, depth + 1) for item in items]
    if isinstance(value, set | frozenset):
        return sorted(repr(_described(item, set(seen))) for item in value)
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, _described(value.co_consts, seen)
    if _is_array(value):
        return _array_digest(value)
    if isinstance(value, property | staticmethod | classmethod):
        return _described(value.fget if isinstance(value, property) else value.__func__, seen)
    if id(value) in seen or inspect.ismodule(value):
        return None
    seen.add(id(value))
    if isinstance(value, Agent) or not _is_library(value):
        return _described(_parts(value), seen)
    name = getattr(value, "__qualname__", type(value).__name__)
    return (name, weights) if (weights := _weights(value)) else name


def _is_array(value: object) -> bool:
    return hasattr(type(value), "__array__") or hasattr(type(value), "__array_interface__")


def _array_digest(value: Any) -> str:
    try:
        array = np.asarray(value.detach().cpu().double() if hasattr(value, "detach") else value)
    except (TypeError, RuntimeError):  # such as a sparse tensor
        return type(value).__name__
    return _digest(repr(array.tolist()).encode() if array.dtype.hasobject else array.tobytes())


def _weights(value: Any) -> list[str]:
    """The arrays in a library's object, such as a model. The rest may well change by run."""
    if inspect.isclass(value):
        return []
    parts = (
        value.state_dict() if hasattr(type(value), "state_dict") else getattr(value, "__dict__", {})
    )
    return [_array_digest(part) for part in parts.values() if _is_array(part)]


def _parts(value: Any) -> Any:
    if inspect.isfunction(value):
        used = {name: value.__globals__.get(name) for name in value.__code__.co_names}
        closed = inspect.getclosurevars(value).nonlocals
        return value.__code__, value.__defaults__, value.__kwdefaults__, used, closed
    own = {key: part for key, part in getattr(value, "__dict__", {}).items() if key not in _NOISE}
    if inspect.isclass(value):
        return own, value.__bases__
    return (own, type(value)) if own or isinstance(value, Agent) else type(value).__name__


def _summary(value: object) -> str:
    return _digest(repr(_described(value, set())).encode())


def fingerprint(config: AgentConfig) -> dict[str, str]:
    """A digest of each part of an agent, keyed by what a message would call that part."""
    if isinstance(config, ObjectConfig):
        return {"code": _summary(config.source)}
    # Files count by content, not place. Without defaults, a later release can add keys.
    paths = {key for key, value in config if isinstance(value, Path)}
    written = config.type + config.model_dump_json(
        exclude_defaults=True, exclude=paths, fallback=_summary
    )
    parts = {"config": _digest(written.encode())}
    if config.changes:
        parts["set of attributes"] = _summary(config.changes)
    for file in config.files():
        with file.open("rb") as opened:
            digest = hashlib.file_digest(opened, "sha256").hexdigest()
        parts[f"file {file.name}"] = parts.get(f"file {file.name}", "") + digest
    return parts
