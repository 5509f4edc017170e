from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, final

from arena.env.policy_caller import PolicyCaller
from arena.game.state import GameState

_Hand: TypeAlias = tuple[GameState, tuple[int, ...], int, int]

@final
class HandBatch:
    def __init__(
        self, callers: list[PolicyCaller | None], names: list[str], capacity: int
    ) -> None: ...
    def start(
        self,
        record: Callable[[GameState, tuple[int, ...], int, int], object],
        on_error: Callable[[int, int, BaseException], object],
    ) -> None:
        """Begin anew. `on_error(hand_id, agent, error)` is called before a hand is recorded."""
    def sift(self, session: Iterable[_Hand]) -> Iterator[_Hand]:
        """Keep the hands whose seats all have a caller, and yield the others."""
    def finish(self) -> None:
        """Play and record the hands that were kept. A full batch does so by itself."""
