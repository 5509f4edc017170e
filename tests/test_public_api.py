"""What programs may rely on is pinned in public-api.txt. Run this file to add what is new."""

import dataclasses
import enum
import importlib
import inspect
import re
import sys
import typing
from pathlib import Path
from pkgutil import resolve_name

import typer.main
from pydantic import BaseModel

from arena.agents.registry import CONFIGS, config_class
from arena.cli.app import build_app

PINNED = Path(__file__).with_name("public-api.txt")
PACKAGES = [
    "",
    ".agents",
    ".env",
    ".env.gym",
    ".env.holdem_v0",
    ".events",
    ".historians",
    ".solvers.blueprint",
    ".solvers.postflop",
    ".solvers.pushfold",
    ".solvers.small",
]


def parameters(name, function):
    """One line for each, so that adding an optional parameter removes no line."""
    try:
        listed = inspect.signature(function).parameters.values()
    except ValueError:  # a method of a built-in base class
        return
    for place, each in enumerate(each for each in listed if each.name not in ("self", "cls")):
        where = place if each.kind is each.POSITIONAL_OR_KEYWORD else each.kind.name.lower()
        plain = isinstance(each.default, int | float | str | tuple | None)
        default = "" if each.default is each.empty else f"={each.default!r}" if plain else "=..."
        yield f"{name}({where}: {each.name}{default})"


def constructor(owner):
    """A compiled class has no signature to inspect, so its stub speaks for it."""
    stub = Path(inspect.getfile(sys.modules[owner.__module__]))
    if stub.suffix == ".so":
        source = stub.with_name(f"{stub.name.partition('.')[0]}.pyi").read_text()
        exec(f"from __future__ import annotations\n{source}", declared := {})
        owner = declared[owner.__name__]
    return owner.__init__ if "__init__" in vars(owner) else owner


def members(name, owner):
    if issubclass(owner, enum.Enum):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in owner)
        return
    if not issubclass(owner, BaseException):
        yield from parameters(name, constructor(owner))
    if dataclasses.is_dataclass(owner):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(owner))
    for member, value in vars(owner).items():
        if not member.startswith("_") and member not in ("model_config", "model_post_init"):
            yield f"{name}.{member}"
            if inspect.isroutine(value) and callable(value):
                yield from parameters(f"{name}.{member}", value)


def imported_by_the_manual():
    """Whatever the docs or the examples import is public too."""
    root = PINNED.parents[1]
    for file in (*root.glob("docs/**/*.md"), *root.glob("examples/**/*.py")):
        for module, names in re.findall(r"from (arena\.[\w.]+) import ([\w, ]+)", file.read_text()):
            for name in names.split(", "):
                yield f"{module}.{name}", resolve_name(f"{module}.{name}")


def python_names():
    exported = dict(imported_by_the_manual())
    for package in (importlib.import_module(f"arena{suffix}") for suffix in PACKAGES):
        exported |= {f"{package.__name__}.{key}": getattr(package, key) for key in package.__all__}
    for name, value in exported.items():
        yield name
        if inspect.isclass(value):
            yield from members(name, value)
        elif callable(value) and not typing.get_origin(value):  # a type alias has no signature
            yield from parameters(name, value)


def flags(words, command):
    yield words
    for parameter in command.params:
        yield from (f"{words} {flag}" for flag in parameter.opts + parameter.secondary_opts)
    for name, child in getattr(command, "commands", {}).items():
        yield from flags(f"{words} {name}", child)


def config_keys(annotation, seen):
    if inspect.isclass(annotation) and issubclass(annotation, BaseModel):
        if annotation not in seen:
            seen.add(annotation)
            for name, field in annotation.model_fields.items():
                yield field.alias or name
                yield from (f"{name}.{key}" for key in config_keys(field.annotation, seen))
    else:
        for part in typing.get_args(annotation):
            yield from config_keys(part, seen)


def public_api():
    keys = [
        f"config {kind} {key}" for kind in CONFIGS for key in config_keys(config_class(kind), set())
    ]
    return {*python_names(), *flags("$ arena", typer.main.get_command(build_app())), *keys}


def test_nothing_public_is_removed_or_added_by_accident():
    pinned, now = set(PINNED.read_text().splitlines()), public_api()
    assert not pinned - now, "released names must keep working"
    assert not now - pinned, "make these private, or promise them by running this file"


if __name__ == "__main__":
    lines = public_api() | set(PINNED.read_text().splitlines())
    PINNED.write_text("".join(f"{line}\n" for line in sorted(lines)))
