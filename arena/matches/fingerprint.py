"""What identifies an agent's play, so that a resumed run can tell that nothing has changed."""

import hashlib
import inspect
from pathlib import Path
from types import CodeType
from typing import Any

from arena.agents.config import AgentConfig
from arena.agents.python import ObjectConfig

_PLAIN = (bool, int, float, str, bytes, type(None))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _described(value: Any, depth: int = 0) -> Any:
    """Code and plain values, without anything (an address, a line number) that changes by run."""
    if isinstance(value, _PLAIN):
        return value
    if depth > 8:
        return None
    if inspect.isfunction(value):
        code = value.__code__
        used = {name: value.__globals__.get(name) for name in code.co_names}
        plain = {name: found for name, found in used.items() if isinstance(found, _PLAIN)}
        return _described((code, value.__defaults__, plain), depth + 1)
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, _described(value.co_consts, depth + 1)
    if isinstance(value, dict):
        return _described([*value.items()], depth + 1)
    if isinstance(value, list | tuple):
        return [_described(item, depth + 1) for item in value]
    return value.tobytes() if hasattr(value, "__array_interface__") else type(value).__name__


def _object_digest(config: ObjectConfig) -> str:
    classes = [
        {name: value for name, value in vars(base).items() if name != "__firstlineno__"}
        for base in config.agent_class.__mro__
        if base.__module__.partition(".")[0] not in ("arena", "builtins")
    ]
    own = {} if inspect.isclass(config.source) else vars(config.source)
    return _digest(repr(_described([classes, own])).encode())


def fingerprint(config: AgentConfig) -> dict[str, str]:
    """A digest of each part of an agent, keyed by what a message would call that part."""
    if isinstance(config, ObjectConfig):
        return {"code": _object_digest(config)}
    # Files count by content, not place. Without defaults, a later release can add keys.
    paths = {key for key, value in config if isinstance(value, Path)}
    written = config.type + config.model_dump_json(exclude_defaults=True, exclude=paths)
    parts = {"config": _digest(written.encode())}
    for file in config.files():
        with file.open("rb") as opened:
            digest = hashlib.file_digest(opened, "sha256").hexdigest()
        parts[f"file {file.name}"] = parts.get(f"file {file.name}", "") + digest
    return parts
