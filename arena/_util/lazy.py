"""Package exports that are imported on first use, so that every command starts quickly.

This module loads before a command can handle Ctrl-C, so it imports next to nothing.
"""

import importlib
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def lazy_exports(
    package: str, file: str
) -> "tuple[list[str], Callable[[str], Any], Callable[[], list[str]]]":
    """A package's `__all__`, `__getattr__` and `__dir__`, from the stub that type checkers read.

    Unlike `lazy_loader`, it keeps what it found, so that `arena.Call()` is fast in a bot.
    """
    with open(f"{file}i", encoding="ascii") as stub:  # noqa: PTH123
        lines = stub.read().replace("(\n", "").splitlines()
    homes = {words[3]: words[1] for words in map(str.split, lines) if words[:5:4] == ["from", "as"]}

    def find(name: str) -> "Any":
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        if homes[name] == package:
            return importlib.import_module(f"{package}.{name}")
        value = getattr(importlib.import_module(homes[name]), name)
        setattr(sys.modules[package], name, value)
        return value

    return sorted(homes), find, lambda: sorted({*vars(sys.modules[package]), *homes})
