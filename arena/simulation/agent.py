"""The base class of every player."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, Self

from arena.cards.rng import Rng
from arena.game.actions import Action
from arena.game.state import GameState
from arena.simulation.class_name import ClassName
from arena.simulation.historian import Historian
from arena.simulation.notes import MethodUnlessField, add_note


class Agent:
    """A player. Subclasses write `act`; they need not call `super().__init__()`.

    Attributes:
        name: What reports call it. By default the name of its class.
        rng: Has the methods of `random.Random`. The arena seeds it afresh for every hand.
        stateful: Set this if the agent learns across hands: each instance then plays many, in
            order.
        sees_all_cards: Set this to be shown every seat's hole cards. The agent is then marked in
            every ranking.
        table_sizes: The numbers of seats that the agent plays, such as `[2]`. By default, all.
        shared: What `open` returned: the same object for all of this agent's instances in a worker.
    """

    if TYPE_CHECKING:
        name: str
    else:
        name = ClassName()

    rng: Rng
    stateful: bool = False
    sees_all_cards: bool = False
    table_sizes: Collection[int] | None = None
    shared: Any = None

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        agent = super().__new__(cls)
        object.__setattr__(agent, "rng", Rng())  # also for a frozen dataclass
        return agent

    def __init__(self, name: str | None = None) -> None:
        if name is not None:
            self.name = name

    async def act(self, hand_id: int, state: GameState) -> Action:
        """Decide for the seat `state.to_act`."""
        raise NotImplementedError(f"{type(self).__name__} must define `async def act`")

    def note(self, text: object) -> None:
        """In `act`, attach text to this decision. Replays show it, and no rival can read it."""
        add_note(self, text)

    if not TYPE_CHECKING:
        note = MethodUnlessField(note)

    def historian(self) -> Historian | None:
        """A historian to follow the hand for this agent. It is asked for before every hand."""
        return None

    async def open(self) -> Any:
        """Called once per worker process to load a model or open a client: `self.shared`."""
        return None

    async def close(self) -> None:
        """Release what `open` returned. It is called on the instance that ran `open`."""
