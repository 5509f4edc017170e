"""Hold'em as arrays, for neural networks. __init__.pyi lists the public names."""

from arena._util.lazy import lazy_exports

__all__, __getattr__, __dir__ = lazy_exports(__name__, __file__)
