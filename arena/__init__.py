"""An async no-limit hold'em arena. __init__.pyi lists the public names."""

from arena._util.lazy import lazy_exports

__version__ = "1.0.0"
__all__, __getattr__, __dir__ = lazy_exports(__name__, __file__)
