from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, final

@final
class DecisionTimer:
    def __init__(
        self,
        heartbeat: memoryview,
        timeout: float | None,
        wait_for: Callable[
            [DecisionTimer, int, Coroutine[Any, Any, Any], object, float | None], Awaitable[Any]
        ],
    ) -> None: ...
    def enter(self, agent: int) -> None: ...
    def leave(self) -> None: ...
    def begin(self, agent: int) -> None:
        """Enter, and start the agent's clock."""
    def finish(
        self, agent: int, decision: Coroutine[Any, Any, Any], pending: object
    ) -> Awaitable[Any]: ...
