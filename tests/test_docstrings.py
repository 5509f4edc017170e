"""`help` and the API reference show every public name, compiled or not."""

import ast
import dataclasses
import enum
import functools
import inspect
import re
import sys
import typing
from pathlib import Path
from pkgutil import resolve_name

import pytest
from pydantic import BaseModel

PINNED = Path(__file__).with_name("public-api.txt")


def is_ours(value):
    return getattr(value, "__module__", "").startswith("arena")


def public_objects():
    """The classes and functions that the pinned names stand for, each once."""
    found = {}
    for name in re.findall(r"^arena[\w.]+$", PINNED.read_text(), re.MULTILINE):
        if not inspect.ismodule(resolve_name(name.rpartition(".")[0])):
            continue  # a member, which is checked with its class
        value = resolve_name(name)
        if callable(value) and not typing.get_origin(value) and is_ours(value):
            found[f"{value.__module__}.{value.__qualname__}"] = value
    return {name: found[name] for name in sorted(found)}


PUBLIC = public_objects()


def own_docstring(value):
    """The docstring, unless dataclasses or namedtuple made it up from the signature."""
    text = value.__doc__ or ""
    return "" if text.startswith(f"{getattr(value, '__name__', '')}(") else text


def fields_of(owner):
    if dataclasses.is_dataclass(owner):
        return [field.name for field in dataclasses.fields(owner)]
    return getattr(owner, "_fields", ())


def lacks_signature(value):
    try:
        inspect.signature(value)
    except ValueError:
        return True
    return False


def is_explained_elsewhere(owner, name):
    """An enum's members speak for themselves, and a library documents what it declares."""
    theirs = [base for base in owner.__mro__ if not is_ours(base)]
    declared = {key for base in theirs for key in (*vars(base), *inspect.get_annotations(base))}
    return issubclass(owner, enum.Enum) or name in declared


def faults_of_class(owner):
    ours = [base for base in owner.__mro__ if is_ours(base)]
    fields = [field for field in fields_of(owner) if not field.startswith("_")]
    described = "\n".join(base.__doc__ or "" for base in ours)
    attributes = re.findall(r"^\s*(\w+): ", described, re.MULTILINE)
    for field in fields:
        if field not in attributes:
            yield f"{field} is not under Attributes"
    for name in {name for base in ours for name in vars(base)} - set(fields):
        member = inspect.getattr_static(owner, name)
        if name.startswith("_") or (issubclass(owner, BaseModel) and name.startswith("model_")):
            continue
        if isinstance(member, functools.cached_property) or inspect.isdatadescriptor(member):
            if not (member.__doc__ or isinstance(member, enum.property)):
                yield f"{name} has no docstring"
        elif inspect.isroutine(method := getattr(owner, name)):
            if not inspect.getdoc(method):  # an override may rely on its base class
                yield f"{name} has no docstring"
            if lacks_signature(method):
                yield f"{name} has no signature"
        elif name not in attributes and not is_explained_elsewhere(owner, name):
            yield f"{name} is not under Attributes"


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_member_has_a_docstring_and_a_signature(name):
    value = PUBLIC[name]
    faults = [] if own_docstring(value) else ["no docstring"]
    is_error = inspect.isclass(value) and issubclass(value, BaseException)
    if not is_error and lacks_signature(value):
        faults.append("no signature")
    if inspect.isclass(value):
        faults += sorted(faults_of_class(value))
    assert not faults


def stub_of(value):
    """The declaration that type checkers read, or None if `value` is not compiled."""
    file = Path(sys.modules[value.__module__].__file__)
    if file.suffix != ".so":
        return None
    source = file.with_name(f"{file.name.partition('.')[0]}.pyi").read_text()
    return next(
        node for node in ast.parse(source).body if getattr(node, "name", "") == value.__name__
    )


def shape(function):
    parameters = inspect.signature(function).parameters.values()
    return [(each.name, each.kind, each.default) for each in parameters if each.name != "self"]


@pytest.mark.parametrize("name", [name for name in PUBLIC if stub_of(PUBLIC[name])])
def test_a_stub_has_the_compiled_signatures_and_no_second_docstring(name):
    value, stub = PUBLIC[name], stub_of(PUBLIC[name])
    declarations = (n for n in ast.walk(stub) if isinstance(n, ast.ClassDef | ast.FunctionDef))
    assert not any(map(ast.get_docstring, declarations))
    if inspect.isclass(value):
        methods = [node for node in stub.body if isinstance(node, ast.FunctionDef)]
        pairs = [
            (node, value if node.name == "__init__" else getattr(value, node.name))
            for node in methods
        ]
    else:
        pairs = [(stub, value)]
    for node, compiled in pairs:
        if callable(compiled):
            node.decorator_list = []
            exec(f"from __future__ import annotations\n{ast.unparse(node)}", declared := {})
            assert shape(compiled) == shape(declared[node.name])
