from collections import deque
from collections.abc import Callable, Coroutine, Generator
from typing import Any, TypeAlias, final

from arena.cards.rng import Rng
from arena.game.actions import Action
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.simulation.events import Event
from arena.simulation.historian import Historian

LAYOUT: list[int]

Told: TypeAlias = tuple[int, list[tuple[GameState, Event]]]
"""A seat, and the events since its last question."""

Question: TypeAlias = tuple[int, int, int, GameState, Told | None]
"""An instance's number, the hand's id, the seed of its `rng`, its view and the events."""

@final
class Request:
    def __await__(self) -> Generator[Any, None, Action]: ...

@final
class Outbox:
    waiting: dict[int, Request]
    unsent: int
    def __init__(self, on_first: Callable[[], object]) -> None: ...
    def pack_state(self, state: GameState) -> bytearray: ...
    def ask(
        self,
        instance: int,
        seat: int,
        hand_id: int,
        rng: Rng,
        state: GameState,
        events: list[tuple[bytearray, Event]] | None,
    ) -> Request: ...
    def take(self) -> tuple[Any, ...]: ...
    def settle(self, answers: bytes, errors: dict[int, Exception]) -> int: ...
    def fail_all(self, error: Exception) -> None: ...

@final
class Instance:
    agent: Agent
    historian: Historian | None
    historian_error: BaseException | None
    def __init__(self, agent: Agent) -> None: ...
    def enter_hand(self, hand_id: int, seed: int) -> bool: ...
    def decide(self, hand_id: int, state: GameState) -> Coroutine[Any, Any, Action]: ...

@final
class Inbox:
    def answer_directly(
        self,
        questions: deque[Question],
        instances: dict[int, Instance],
        seconds: float,
        timeout: float | None,
        on_error: Callable[[int, BaseException], None],
    ) -> tuple[int, Coroutine[Any, Any, Action], object] | None: ...
    def read(self, *unsent: Any) -> list[Question]: ...
    def answer(self, instance: int, action: object) -> None: ...
    def take_answers(self) -> bytearray: ...
