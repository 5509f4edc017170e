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
    homes = _read_homes(file.removesuffix(".py") + ".pyi")

    def find(name: str) -> "Any":
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        if homes[name] == package:  # a submodule, such as arena.events
            return importlib.import_module(f"{package}.{name}")
        value = getattr(importlib.import_module(homes[name]), name)
        setattr(sys.modules[package], name, value)
        return value

    def list_names() -> list[str]:
        return sorted({*vars(sys.modules[package]), *homes})

    return sorted(homes), find, list_names


def _read_homes(stub: str) -> dict[str, str]:
    """The module of each name that the stub exports with `from module import name as name`."""
    with open(stub, encoding="utf-8") as file:  # noqa: PTH123
        text = file.read().replace("(\n", "")  # the formatter wraps a long import in brackets
    homes = {}
    for line in text.splitlines():
        match line.split():
            case ["from", module, "import", name, "as", _]:
                homes[name] = module
    return homes
