"""Messages for the mistakes that a first bot makes, each with what to write instead."""

import inspect
from numbers import Number
from typing import Any

from arena.game.actions import Action, AllIn, Bet, Call, Fold

_SPELLINGS = {
    "fold": "Fold()",
    "check": "Call()",
    "call": "Call()",
    "bet": "Bet(total)",
    "raise": "Bet(total)",
    "allin": "AllIn()",
}
_ANY_ACTION = "Fold(), Call(), Bet(total) or AllIn()"


def not_an_action(value: object) -> str:
    """The end of a message that starts "act returned" or the like."""
    if any(value is action for action in (Fold, Call, Bet, AllIn)):
        assert isinstance(value, type)
        name = value.__name__
        return f"the class {name}, which is not an action: write {_SPELLINGS[name.lower()]}"
    if inspect.iscoroutine(value):
        value.close()  # or Python would also warn that it was never awaited
        return f"a coroutine, which is not an action: write `await {value.__name__}(...)`"
    if value is None:
        advice = f"every path must end in {_ANY_ACTION}"
    elif isinstance(value, str):
        letters = "".join(filter(str.isalpha, value[:20].lower()))
        advice = f"write {_SPELLINGS.get(letters, _ANY_ACTION)}"
    elif isinstance(value, Number) and not isinstance(value, bool):
        advice = "to bet an amount, write Bet(total)"
    else:
        advice = f"write {_ANY_ACTION}"
    return f"{value!r:.200}, which is not an action: {advice}"


def not_awaitable(value: object) -> str:
    """For what a plain `def act` returned."""
    if isinstance(value, Action):
        return "act is not a coroutine: write `async def act`"
    return f"act returned {value!r:.200} without being awaited: write `async def act`"


def not_an_instance(value: object, base: type) -> str:
    """For something that should have been an agent or a historian."""
    message = f"{value!r:.200} is not an instance of {base.__name__}"
    if isinstance(value, type) and issubclass(value, base):
        return f"{message}: write {value.__name__}()"
    return message


def note_if_never_opened(agent: Any, error: BaseException) -> None:
    """A run calls `open`, but a single simulation does not."""
    if agent.shared is None and getattr(agent.open, "__qualname__", "") != "Agent.open":
        error.add_note(
            f"{agent.name} has an `open` method, which HoldemSimulation does not call. "
            "Before the hand, write: agent.shared = await agent.open()"
        )
