"""A digest of an agent's code or data, to tell whether it has changed."""

import copyreg
import hashlib
import inspect
import marshal
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

from arena.simulation.agent import Agent

MAX_DEPTH = 10
_PLAIN = (bool, int, float, str, bytes, type(None))
_NOISE = {"__firstlineno__", "__module__", "__slotnames__", "__doc__"}


def stable_digest(value: object) -> str:
    """The same in every process. Checkpoints hold these, so the result must never change.

    It covers users' code and plain values. Of a library's object it covers only the arrays.
    """
    return _hash(repr(_Description().of(value, set())).encode())


def exact_digest(value: object, owner: Agent) -> str | None:
    """For this process only: data to any depth. None if it cannot be copied, as a client cannot."""
    try:
        return _hash(repr(_ExactDescription().of(value, {id(owner)})).encode())
    except Exception:
        return None


class _Description:
    """Nested plain values, without addresses and line numbers."""

    def of(self, value: Any, seen: set[int], depth: int = 0) -> Any:
        if isinstance(value, _PLAIN):
            return value
        if isinstance(value, dict | list | tuple):
            return self._of_container(value, seen, depth)
        if isinstance(value, set | frozenset):
            return sorted(repr(self.of(item, set(seen))) for item in value)
        if isinstance(value, CodeType):
            return value.co_code, value.co_names, self.of(value.co_consts, seen)
        if _is_array(value):
            return _array_digest(value)
        if isinstance(value, property | staticmethod | classmethod):
            return self.of(value.fget if isinstance(value, property) else value.__func__, seen)
        if id(value) in seen or inspect.ismodule(value):
            return None
        seen.add(id(value))
        return self._of_object(value, seen)

    def _of_container(self, value: Any, seen: set[int], depth: int) -> Any:
        if depth > MAX_DEPTH:  # it may contain itself
            return None
        items = value.items() if isinstance(value, dict) else value
        return [self.of(item, seen, depth + 1) for item in items]

    def _of_object(self, value: Any, seen: set[int]) -> Any:
        if isinstance(value, Agent) or not _is_library(value):
            return self.of(_parts(value), seen)
        name = getattr(value, "__qualname__", type(value).__name__)
        return (name, weights) if (weights := _weights(value)) else name


class _ExactDescription(_Description):
    """Takes objects as pickle would. Code and the arena's own objects count by identity."""

    def __init__(self) -> None:
        self._kept: list[object] = []  # so that no new object gets the id of one that was seen

    def _of_container(self, value: Any, seen: set[int], depth: int) -> Any:
        with suppress(ValueError):
            return _hash(marshal.dumps(value, 2))  # quick, for a large table of plain values
        if id(value) in seen:
            return None
        seen.add(id(value))
        self._kept.append(value)
        return super()._of_container(value, seen, 0)

    def _of_object(self, value: Any, seen: set[int]) -> Any:
        self._kept.append(value)
        home = type(value).__module__
        is_ours = home.startswith("arena.") and not isinstance(value, Agent)
        if is_ours or isinstance(value, type | FunctionType | ModuleType):
            return id(value)
        if home.startswith("torch.jit"):  # it refuses to be pickled
            return _weights(value)
        reduce = copyreg.dispatch_table.get(type(value))
        parts = reduce(value) if reduce else value.__reduce_ex__(4)
        return self.of([[*part] if isinstance(part, Iterator) else part for part in parts], seen)


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _is_library(value: object) -> bool:
    module = sys.modules.get(getattr(value, "__module__", None) or "")
    top = getattr(module, "__name__", "").partition(".")[0]
    installed = "site-packages" in (getattr(module, "__file__", None) or "")
    return installed or top == "arena" or top in sys.stdlib_module_names


def _is_array(value: object) -> bool:
    return hasattr(type(value), "__array__") or hasattr(type(value), "__array_interface__")


def _array_digest(value: Any) -> str:
    import numpy as np  # `generate` does without it

    try:
        array = np.asarray(value.detach().cpu().double() if hasattr(value, "detach") else value)
    except (TypeError, RuntimeError):  # such as a sparse tensor
        return type(value).__name__
    return _hash(repr(array.tolist()).encode() if array.dtype.hasobject else array.tobytes())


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
