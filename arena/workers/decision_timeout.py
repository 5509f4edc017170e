"""Finishes a decision that has suspended, within its time-out."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any

from arena.game.coroutines import resume
from arena.game.decision_timer import DecisionTimer
from arena.game.timeouts import slice_of

_LAST_CALL = 0.005  # lets an answer that is already in arrive first, if the loop was held up
_INSIST = 0.1  # between cancellations of an agent that swallows them
_MAX_CANCELLATIONS = 10
_abandoned: list[object] = []  # kept, because collecting them would run their code again


class _Deadline:
    def __init__(self, seconds: float | None) -> None:
        task = asyncio.current_task()
        assert task is not None
        self.task, self.loop = task, task.get_loop()
        self.cancellations = 0
        self.left = seconds or 0.0
        self._slice = slice_of(self.left)
        self._timer = None if seconds is None else self.loop.call_later(self._slice, self._tick)
        self.own_seconds = 0.0  # that the agent's code has run since the last tick

    def _tick(self) -> None:
        self.left -= max(self._slice, self.own_seconds)
        self.own_seconds = 0.0
        wait, then = (self._slice, self._tick) if self.left > 0 else (_LAST_CALL, self._cancel)
        self._timer = self.loop.call_later(wait, then)

    def _cancel(self) -> None:
        self.cancellations += 1
        self.task.cancel()
        self._timer = self.loop.call_later(_INSIST, self._cancel)

    def lift(self) -> None:
        if self._timer:
            self._timer.cancel()
        for _ in range(self.cancellations):
            self.task.uncancel()


class _Watched:
    """A decision that tells the referee whenever its code runs."""

    def __init__(
        self,
        decision: Coroutine[Any, Any, Any],
        referee: DecisionTimer,
        agent: int,
        deadline: _Deadline,
    ) -> None:
        self.decision, self.referee, self.agent, self.deadline = decision, referee, agent, deadline

    def send(self, value: object) -> Any:
        return self._run(self.decision.send, value)

    def throw(self, error: BaseException) -> Any:
        return self._run(self.decision.throw, error)

    def _run(self, step: Callable[[Any], Any], value: object) -> Any:
        if self.deadline.cancellations > _MAX_CANCELLATIONS:
            _abandoned.append(self.decision)
            raise StopIteration
        self.referee.enter(self.agent)
        began = time.monotonic()
        try:
            return step(value)
        finally:
            self.deadline.own_seconds += time.monotonic() - began
            self.referee.leave()


async def finish_decision(
    referee: DecisionTimer,
    agent: int,
    decision: Coroutine[Any, Any, Any],
    pending: object,
    seconds: float | None,
) -> Any:
    deadline = _Deadline(seconds)
    try:
        answer = await resume(_Watched(decision, referee, agent, deadline), pending)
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
