from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, final

@final
class Referee:
    def __init__(
        self,
        heartbeat: memoryview,
        timeout: float | None,
        wait_for: Callable[
            [Referee, int, Coroutine[Any, Any, Any], object, float | None], Awaitable[Any]
        ],
    ) -> None: ...
    def enter(self, agent: int) -> None: ...
    def leave(self) -> None: ...
