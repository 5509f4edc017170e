"""Goes on with a coroutine that has already been started."""

import types
from collections.abc import Generator
from typing import Any, Protocol


class Resumable(Protocol):
    def send(self, value: Any, /) -> Any: ...

    def throw(self, error: BaseException, /) -> Any: ...


@types.coroutine
def resume(started: Resumable, pending: object) -> Generator[Any, Any, Any]:
    """`await started`, given what it yielded to the event loop when it first suspended."""
    while True:
        step = started.send
        try:
            value = yield pending
        except BaseException as error:
            step, value = started.throw, error
        try:
            pending = step(value)
        except StopIteration as finished:
            return finished.value
