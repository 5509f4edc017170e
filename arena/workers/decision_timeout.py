"""Finishes a decision that has suspended, within its time-out."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any

from arena.simulation.coroutines import resume
from arena.simulation.decision_timer import DecisionTimer
from arena.simulation.timeouts import Countdown
from arena.simulation.untimed import IS_UNTIMED

_GRACE_SECONDS = 0.005  # lets an answer that is already in arrive first, if the loop was held up
_RECANCEL_SECONDS = 0.1  # between cancellations of an agent that ignores them
_MAX_CANCELLATIONS = 10
_abandoned: list[object] = []  # kept, because collecting them would run their code again


class _Deadline:
    """Cancels the current task when its countdown ends."""

    def __init__(self, seconds: float | None) -> None:
        task = asyncio.current_task()
        assert task is not None
        self.task, self.loop = task, task.get_loop()
        self.cancellations = 0
        self.own_seconds = 0.0  # that the agent's code has run since the last tick
        self._seconds = seconds
        self._timer: asyncio.TimerHandle | None = None
        self.on_suspend()

    def on_suspend(self) -> None:
        """Stop counting for an untimed sleep, and start again from the full time after it."""
        if self._seconds is None or self.cancellations:
            return
        if IS_UNTIMED.get():
            self._stop_timer()
        elif self._timer is None:
            self._countdown, self.own_seconds = Countdown(self._seconds), 0.0
            self._timer = self.loop.call_later(self._countdown.slice, self._tick)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _tick(self) -> None:
        if self._countdown.tick(self.own_seconds):
            self._timer = self.loop.call_later(self._countdown.slice, self._tick)
        else:
            self._timer = self.loop.call_later(_GRACE_SECONDS, self._cancel)
        self.own_seconds = 0.0

    def _cancel(self) -> None:
        self.cancellations += 1
        self.task.cancel()
        self._timer = self.loop.call_later(_RECANCEL_SECONDS, self._cancel)

    def close(self) -> None:
        self._stop_timer()
        for _ in range(self.cancellations):
            self.task.uncancel()


class _TimedDecision:
    """A decision that tells the timer whenever its code runs."""

    def __init__(
        self,
        decision: Coroutine[Any, Any, Any],
        timer: DecisionTimer,
        agent: int,
        deadline: _Deadline,
    ) -> None:
        self.decision, self.timer, self.agent, self.deadline = decision, timer, agent, deadline

    def send(self, value: object) -> Any:
        return self._run(self.decision.send, value)

    def throw(self, error: BaseException) -> Any:
        return self._run(self.decision.throw, error)

    def _run(self, step: Callable[[Any], Any], value: object) -> Any:
        if self.deadline.cancellations > _MAX_CANCELLATIONS:
            _abandoned.append(self.decision)
            raise StopIteration
        self.timer.enter(self.agent)
        began = time.monotonic()
        try:
            return step(value)
        finally:
            self.deadline.own_seconds += time.monotonic() - began
            self.timer.leave()
            self.deadline.on_suspend()


async def finish_decision(
    timer: DecisionTimer,
    agent: int,
    decision: Coroutine[Any, Any, Any],
    pending: object,
    seconds: float | None,
) -> Any:
    deadline = _Deadline(seconds)
    try:
        answer = await resume(_TimedDecision(decision, timer, agent, deadline), pending)
    except asyncio.CancelledError as error:
        if deadline.task.cancelling() > deadline.cancellations:
            raise  # the run itself is stopping
        if not deadline.cancellations:
            raise RuntimeError("what the agent awaited was cancelled") from error
        late = TimeoutError("no decision within the time-out")
        raise late.with_traceback(error.__traceback__) from None
    finally:
        deadline.close()
    if deadline.cancellations:
        raise TimeoutError("no decision within the time-out")
    return answer
