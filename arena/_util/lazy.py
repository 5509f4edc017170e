"""Package exports that are imported on first use, so that every command starts quickly."""

import importlib
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

_EXPORT = re.compile(r"^from (\S+) import (\w+) as ", re.MULTILINE)


def lazy_exports(
    package: str, file: str
) -> tuple[list[str], Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__all__`, `__getattr__` and `__dir__`, from the stub that type checkers read.

    Unlike `lazy_loader`, it keeps what it found, so that `arena.Call()` is fast in a bot.
    """
    stub = Path(file).with_suffix(".pyi").read_text()
    homes = {name: home for home, name in _EXPORT.findall(stub)}

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        if homes[name] == package:
            return importlib.import_module(f"{package}.{name}")
        value = getattr(importlib.import_module(homes[name]), name)
        setattr(sys.modules[package], name, value)
        return value

    return sorted(homes), find, lambda: sorted({*vars(sys.modules[package]), *homes})
