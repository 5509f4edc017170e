"""The game interface: a function from what has happened so far to what happens next."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Chance:
    """Something is dealt or rolled.

    Attributes:
        outcomes: Each outcome with its probability.
    """

    outcomes: Mapping[str, float]


@dataclass(frozen=True)
class Decision:
    """A player picks an action.

    Attributes:
        player: 0 or 1.
        key: Shared by all histories that the player cannot tell apart.
        actions: The names of the choices.
        situation: The decision in words, for printed tables.
    """

    player: int
    key: str
    actions: Sequence[str]
    situation: str = ""


@dataclass(frozen=True)
class Payoff:
    """The game is over.

    Attributes:
        amount: What player 0 wins from player 1.
    """

    amount: float


History: TypeAlias = tuple[str, ...]
"""The outcomes and actions so far. A game starts at `()`."""

Game: TypeAlias = Callable[[History], Chance | Decision | Payoff]

Strategy: TypeAlias = Mapping[str, Sequence[float]]
"""For every key of both players, the probability of each action."""
