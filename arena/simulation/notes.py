"""The text that an agent attaches to a decision.

It waits on the agent until the simulation takes it. No state or event holds it, so no rival can.
"""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from arena._util.text import without_surrogates

MAX_NOTE = 2000  # characters, for one decision
_WAITING = "_arena_note"  # the agent's attribute

Notes: TypeAlias = Mapping[int, str]
"""One hand's notes, by the index of their decision in `state.actions`."""

classes_with_notes: set[type] = set()
"""Those that have written a note in this process. While it is empty, nobody looks for notes."""


def add_note(agent: object, text: object) -> None:
    classes_with_notes.add(type(agent))
    note = without_surrogates(str(text)[: MAX_NOTE + 1])
    if earlier := vars(agent).get(_WAITING):
        note = f"{earlier}\n{note}"
    if len(note) > MAX_NOTE:
        note = note[: MAX_NOTE - 1] + "…"
    vars(agent)[_WAITING] = note


def take_note(agent: object) -> str:
    """What the agent has noted since this was last called, or ""."""
    note: str = vars(agent).pop(_WAITING, "")
    return note


class MethodUnlessField:
    """A method that a dataclass does not take for the default of its own field of that name."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self._method = method

    def __get__(self, instance: object, owner: type) -> Any:
        name = self._method.__name__
        if instance is None and name in inspect.get_annotations(owner):
            raise AttributeError(name)
        return self._method.__get__(instance, owner)
