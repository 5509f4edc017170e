"""Recognises PyPokerEngine's players. Many bots bring a copy of it, so names are all that count."""

import inspect
from collections.abc import Callable
from types import ModuleType
from typing import Any

BASE_CLASS = "BasePokerPlayer"
FACTORY = "setup_ai"
_CALLBACKS = (
    "receive_game_start_message",
    "receive_round_start_message",
    "receive_street_start_message",
    "receive_game_update_message",
    "receive_round_result_message",
)


def base_class_of(player: object) -> type | None:
    """The `BasePokerPlayer` of a class or an instance, or None if it is no such player."""
    kind = player if isinstance(player, type) else type(player)
    return next((base for base in kind.__mro__[1:] if base.__name__ == BASE_CLASS), None)


def missing_methods(player: type) -> list[str]:
    """Those that the base class leaves to a player, and that this one does not define."""
    base = base_class_of(player)

    def is_inherited(name: str) -> bool:
        return getattr(player, name, None) is getattr(base, name, None)

    needed = ["declare_action"] if is_inherited("respond_to_ask") else []
    if is_inherited("receive_notification"):
        needed += _CALLBACKS
    return list(filter(is_inherited, needed))


def players_defined_in(module: ModuleType) -> dict[str, Callable[..., Any]]:
    """Its `setup_ai`, or else its players. An `Emulator`'s models lack callbacks, and are none."""
    if inspect.isfunction(factory := getattr(module, FACTORY, None)):
        return {FACTORY: factory}
    classes: dict[str, Any] = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type)
        and base_class_of(value)
        and (value.__module__, value.__name__) == (module.__name__, name)
        and not (name.startswith("_") or inspect.isabstract(value))
        and "declare_action" not in missing_methods(value)
    }
    complete = {name: each for name, each in classes.items() if not missing_methods(each)}
    return complete or classes  # building one of the others says what it lacks
