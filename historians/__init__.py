"""The shipped historians. __init__.pyi lists the public names."""

from arena._util.lazy import lazy_exports

if __name__ != "arena.historians":  # imported from the checkout by its folder's name
    raise ImportError("this folder is a part of arena: write `from arena.historians import ...`")

__all__, __getattr__, __dir__ = lazy_exports(__name__, __file__)
