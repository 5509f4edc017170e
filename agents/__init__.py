"""The shipped agents. __init__.pyi lists the public names."""

from arena._util.lazy import lazy_exports

if __name__ != "arena.agents":  # imported from the checkout by its folder's name
    raise ImportError("this folder is a part of arena: write `from arena.agents import ...`")

__all__, __getattr__, __dir__ = lazy_exports(__name__, __file__)
