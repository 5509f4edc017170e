"""Finishes a decision that has suspended, within its time-out."""

import asyncio
import types
from collections.abc import Coroutine, Generator
from typing import Any

from arena.game.referee import Referee

_LAST_CALL = 0.005  # lets an answer that is already in arrive first, if the loop was held up
_INSIST = 0.1  # between cancellations of an agent that swallows them
_MAX_CANCELLATIONS = 10


class _Deadline:
    def __init__(self, seconds: float | None) -> None:
        task = asyncio.current_task()
        assert task is not None
        self.task, self.loop = task, task.get_loop()
        self.cancellations = 0
        self._timer = None if seconds is None else self.loop.call_later(seconds, self._last_call)

    def _last_call(self) -> None:
        self._timer = self.loop.call_later(_LAST_CALL, self._cancel)

    def _cancel(self) -> None:
        self.cancellations += 1
        self.task.cancel()
        self._timer = self.loop.call_later(_INSIST, self._cancel)

    def lift(self) -> None:
        if self._timer:
            self._timer.cancel()
        for _ in range(self.cancellations):
            self.task.uncancel()


@types.coroutine
def _resume(
    referee: Referee,
    agent: int,
    decision: Coroutine[Any, Any, Any],
    pending: object,
    deadline: _Deadline,
) -> Generator[Any, None, Any]:
    """`await decision` for one already begun, telling the referee whenever its code runs."""
    while True:
        thrown: BaseException | None = None
        try:
            yield pending
        except BaseException as error:
            thrown = error
        if deadline.cancellations > _MAX_CANCELLATIONS:
            return None
        referee.enter(agent)
        try:
            pending = decision.send(None) if thrown is None else decision.throw(thrown)
        except StopIteration as answer:
            return answer.value
        finally:
            referee.leave()


async def finish_decision(
    referee: Referee,
    agent: int,
    decision: Coroutine[Any, Any, Any],
    pending: object,
    seconds: float | None,
) -> Any:
    deadline = _Deadline(seconds)
    try:
        answer = await _resume(referee, agent, decision, pending, deadline)
    except asyncio.CancelledError as error:
        if deadline.task.cancelling() > deadline.cancellations:
            raise  # the run itself is stopping
        if not deadline.cancellations:
            raise RuntimeError("what the agent awaited was cancelled") from error
        late = TimeoutError("no decision within the time-out")
        raise late.with_traceback(error.__traceback__) from None
    finally:
        deadline.lift()
    if deadline.cancellations:
        raise TimeoutError("no decision within the time-out")
    return answer
