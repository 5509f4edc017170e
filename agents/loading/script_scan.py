"""Tells from their text which Python files in a folder may define an agent, to run no others."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path

from arena.agents.pypokerengine.players import BASE_CLASS, FACTORY

NO_AGENT = "no class there derives from Agent"


def reasons_to_skip(sources: Mapping[Path, bytes]) -> dict[Path, str]:
    """Why each file that is not worth importing is not. A bot with a syntax error is worth it."""
    scripts, reasons = {}, {}
    for file, source in sources.items():
        try:
            with warnings.catch_warnings(action="ignore"):  # importing it gives them
                scripts[file] = _Script(ast.parse(source))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            if not re.search(rb"Agent|arena|def act|Poker", source.replace(b"\0", b"")):
                reasons[file] = "not valid Python"
    modules = {file.stem: script for file, script in scripts.items()}
    for file, script in scripts.items():
        if script.has_factory:
            continue
        if not any(script.may_be_agent(name, modules, set()) for name in script.classes):
            forgot = [name for name, each in script.classes.items() if _acts(each)]
            reasons[file] = f"write `class {forgot[0]}(Agent)`" if forgot else NO_AGENT
    return reasons


class _Script:
    """The names that a module binds at its top level."""

    def __init__(self, tree: ast.Module) -> None:
        self.classes: dict[str, ast.ClassDef] = {}
        self.has_factory = False  # of a PyPokerEngine player
        self._aliases: dict[str, ast.expr] = {}
        self._imports: dict[str, str] = {}  # the dotted name behind each
        self._starred: list[str] = []
        for node in _top_level(tree):
            if isinstance(node, ast.ClassDef):
                self.classes[node.name] = node
            elif isinstance(node, ast.FunctionDef):
                self.has_factory |= node.name == FACTORY
            elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    self._aliases[getattr(target, "id", "")] = node.value
            elif isinstance(node, ast.Import | ast.ImportFrom):
                module = getattr(node, "module", None) or ""
                for alias in node.names:
                    self._imports[alias.asname or alias.name] = f"{module}.{alias.name}"
                    if alias.name == "*":
                        self._starred.append(module)

    def may_be_agent(
        self, name: str, modules: Mapping[str, "_Script"], asked: set[tuple[int, str]]
    ) -> bool:
        """Whether a dotted name leads to an Agent or a BasePokerPlayer from elsewhere, by name."""
        if (id(self), name) in asked:
            return False
        asked.add((id(self), name))
        first, dot, rest = name.partition(".")
        origins: list[ast.expr] = [self._aliases[name]] if name in self._aliases else []
        if found := self.classes.get(name):
            origins += found.bases
            if _acts(found) and {*map(_dotted, found.bases)} - {"object", "ABC", "abc.ABC"}:
                return True  # its base may be a library's agent, under any name
        if any(self.may_be_agent(_dotted(origin), modules, asked) for origin in origins):
            return True
        if first in self._imports:
            homes = [f"{self._imports[first]}{dot}{rest}"]
        else:
            homes = [] if found else [f"{module}.{name}" for module in [*self._starred, ""]]
        for home in homes:
            *_, module, last = home.split(".")
            if module in modules and not home.startswith("arena."):
                if modules[module].may_be_agent(last, modules, asked):
                    return True
            elif last.endswith("Agent") or last == BASE_CLASS:
                return True
        return False


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    """A module's statements, including those within `if`, `try` and `with`."""
    for child in ast.iter_child_nodes(node):
        yield child
        if isinstance(child, ast.If | ast.Try | ast.ExceptHandler | ast.With):
            yield from _top_level(child)


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return _dotted(node.value) if isinstance(node, ast.Subscript) else getattr(node, "id", "")


def _acts(node: ast.ClassDef) -> bool:
    return any(isinstance(each, ast.AsyncFunctionDef) and each.name == "act" for each in node.body)
