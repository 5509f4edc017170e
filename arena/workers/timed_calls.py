"""Calls an agent outside its turn at a table, under the same time-out as a decision."""

import time
from collections.abc import Coroutine
from typing import Any, TypeVar

from arena.simulation.decision_timer import DecisionTimer
from arena.workers.decision_timeout import finish_decision

Answer = TypeVar("Answer")


async def call_timed(
    timer: DecisionTimer, seconds: float | None, agent: int, call: Coroutine[Any, Any, Answer]
) -> Answer:
    """If another agent's decision makes the call, that decision's clock starts again after it."""
    answer: Answer
    began = time.monotonic()
    try:
        timer.enter(agent)
        try:
            pending = call.send(None)
        except StopIteration as done:
            if seconds is not None and time.monotonic() - began > seconds:
                raise TimeoutError(f"no decision within the time-out of {seconds:g} s") from None
            answer = done.value
        else:
            timer.leave()
            answer = await finish_decision(timer, agent, call, pending, seconds)
    finally:
        timer.begin(-1)
    return answer
