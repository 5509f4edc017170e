"""The errors that reach users as a message rather than a traceback."""

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType


class InputError(ValueError):
    """A bad argument, config or file. The command exits with status 2."""


class InputTypeError(InputError, TypeError):
    """An argument of the wrong type."""


class RunError(RuntimeError):
    """Work that was asked for properly but could not be finished. The command exits with 1."""


def did_you_mean(word: str, valid: Iterable[str]) -> str:
    """The end of a message about a misspelt `word`: the nearest valid one, or else all of them."""
    choices = {choice.lower(): choice for choice in sorted(valid)}
    nearest = difflib.get_close_matches(word[:100].lower(), choices, n=1, cutoff=0.5)
    if nearest:
        return f'did you mean "{choices[nearest[0]]}"?'
    return f"expected one of: {', '.join(choices.values()) or '(none)'}"


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"this needs {module}, which comes with the extra '{extra}'. In the checkout, run: "
            f"pip install '.[{extra}]' (elsewhere: pip install 'holdem-arena[{extra}]')"
        ) from error
