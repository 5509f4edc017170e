"""Lets one call of a model serve the decisions that wait at many tables."""

import inspect
from collections.abc import Awaitable, Callable, Iterable
from typing import Generic, TypeVar

import anyio
from anyio.lowlevel import checkpoint

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_QUIET_TURNS = 2  # of the event loop without a newcomer, after which every table is waiting


class _Batch(Generic[Item, Answer]):
    def __init__(self) -> None:
        self.items: list[Item] = []
        self.answers: list[Answer] | None = None
        self.error: Exception | None = None
        self.over = anyio.Event()


class Batcher(Generic[Item, Answer]):
    """`await batcher(item)` gives one item's answer; `function` gets the waiting items together.

    `function` takes a list and returns as many answers, in order. It may be `async`. A batch goes
    as soon as it has `max_size` items or no other table can add one, so a lone hand never waits.
    """

    def __init__(
        self,
        function: Callable[[list[Item]], Iterable[Answer] | Awaitable[Iterable[Answer]]],
        max_size: int = 1024,
    ) -> None:
        if max_size < 1:
            raise ValueError(f"max_size must be at least 1, not {max_size}")
        self._function, self._max_size = function, max_size
        self._filling: _Batch[Item, Answer] | None = None

    async def __call__(self, item: Item) -> Answer:
        while True:
            if self._filling is None or len(self._filling.items) >= self._max_size:
                self._filling = _Batch()
            batch, place = self._filling, len(self._filling.items)
            batch.items.append(item)
            if place == 0:
                await self._lead(batch)
            else:
                await batch.over.wait()
            if batch.error is not None:
                raise batch.error
            if batch.answers is not None:
                return batch.answers[place]
            # The batch's first caller was cancelled, so the others queue again.

    async def _lead(self, batch: _Batch[Item, Answer]) -> None:
        try:
            await self._fill(batch)
            size = len(batch.items)
            result = self._function(batch.items)
            answers = list(await result if inspect.isawaitable(result) else result)
            if len(answers) != size:
                raise ValueError(f"a batch of {size} items got {len(answers)} answers")
            batch.answers = answers
        except Exception as error:
            batch.error = error
        finally:
            batch.over.set()

    async def _fill(self, batch: _Batch[Item, Answer]) -> None:
        try:
            quiet = 0
            while quiet < _QUIET_TURNS and len(batch.items) < self._max_size:
                size = len(batch.items)
                await checkpoint()
                quiet = quiet + 1 if len(batch.items) == size else 0
        finally:
            if self._filling is batch:
                self._filling = None
