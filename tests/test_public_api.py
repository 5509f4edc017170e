"""What the user docs show is pinned in public-api.txt. Run this file to add what is new."""

import ast
import dataclasses
import enum
import importlib.util
import inspect
import re
import sys
import typing
from pathlib import Path
from pkgutil import resolve_name

import pytest
import typer.main
from pydantic import BaseModel

from arena.agents.registry import CONFIGS, config_class
from arena.cli.app import build_app

PINNED = Path(__file__).with_name("public-api.txt")
ROOT = PINNED.parents[1]
USER_DOCS = [ROOT / "README.md", *ROOT.glob("docs/guides/*.md"), *ROOT.glob("docs/reference/*.md")]
API_PAGE = ROOT / "docs" / "reference" / "api.md"
MODULES = re.findall(r"^\| `(arena[\w.]*)` \|", API_PAGE.read_text(), re.MULTILINE)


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


def documented_names():
    """All that the API reference's modules export, and any other name that a user's page shows."""
    for module in MODULES:
        yield from (f"{module}.{name}" for name in importlib.import_module(module).__all__)
    for text in map(Path.read_text, USER_DOCS):
        for module, names in re.findall(r"from (arena[\w.]*) import (\w+(?:, \w+)*)", text):
            yield from (f"{module}.{name}" for name in names.split(", "))
        yield from set(re.findall(r"`(arena(?:\.\w+)+)[`(]", text)) - set(MODULES)


def documented_scripts():
    for text in map(Path.read_text, USER_DOCS):
        for module in re.findall(r"python -m (arena[\w.]*)", text):
            assert importlib.util.find_spec(module), f"there is no {module}"
            yield f"$ python -m {module}"


def resolve(name):
    """As `from parent import name` does: an attribute comes before a submodule of its name."""
    parent, _, last = name.rpartition(".")
    owner = resolve_name(parent)
    return getattr(owner, last) if hasattr(owner, last) else importlib.import_module(name)


def python_names():
    for name in set(documented_names()):
        value = resolve(name)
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
    commands = flags("$ arena", typer.main.get_command(build_app()))
    return {*python_names(), *commands, *documented_scripts(), *keys}


def test_nothing_public_is_removed_or_added_by_accident():
    pinned, now = set(PINNED.read_text().splitlines()), public_api()
    assert not pinned - now, "keep these, or give the upgrade step in CHANGELOG.md and unpin them"
    assert not now - pinned, "make these private, or promise them by running this file"


def imported_from_arena(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            continue
        yield from (name for name in names if name.startswith("arena."))


@pytest.mark.parametrize(
    "example", sorted(ROOT.glob("examples/**/*.py")), ids=lambda path: str(path.relative_to(ROOT))
)
def test_examples_import_only_public_names(example):
    public = {*PINNED.read_text().splitlines(), *MODULES}
    assert not set(imported_from_arena(example.read_text())) - public


if __name__ == "__main__":
    lines = public_api() | set(PINNED.read_text().splitlines())
    PINNED.write_text("".join(f"{line}\n" for line in sorted(lines)))
