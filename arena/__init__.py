"""An async no-limit hold'em arena. __init__.pyi lists the public names."""

from arena._util.lazy import lazy_exports

__version__ = "1.2.0"
__all__, _find, __dir__ = lazy_exports(__name__, __file__)

_OTHER_ENGINES_ACTIONS = {
    "Raise": "write Bet(total), where total is the seat's whole bet on this street",
    "Check": "write Call(), which checks when nothing is owed",
}


def __getattr__(name: str) -> object:
    if advice := _OTHER_ENGINES_ACTIONS.get(name):
        # `from arena import` would replace the message of an AttributeError with its own.
        raise ImportError(f"arena has no action {name}: {advice}", name=__name__)
    return _find(name)
