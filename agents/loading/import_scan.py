"""Finds what Python source imports, without running it."""

import ast
from collections.abc import Iterator


def syntax_nodes(source: bytes) -> list[ast.AST]:
    """Every node of a source, or none if it does not parse: running it will say why."""
    try:
        return list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def imported_names(nodes: list[ast.AST]) -> Iterator[tuple[int, str]]:
    """The leading dots and the dotted name of each import. `from .a import b` is (1, "a.b")."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            yield from ((node.level, prefix + alias.name) for alias in node.names)
