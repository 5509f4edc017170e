"""Gives a worker's bots their turns, one at a time, so that no bot's time is another's."""

import asyncio
from typing import Protocol

from arena.isolation.messages import Outbox

_AGE_WEIGHT = 4  # in questions, for each turn that a bot has been passed over


class Bot(Protocol):
    outbox: Outbox

    async def take_turn(self) -> None: ...


class _Turns:
    """The bot with the most questions goes first, since a turn costs as much as dozens of them."""

    def __init__(self) -> None:
        self.queue: dict[Bot, int] = {}  # since which turn each has waited
        self.current: Bot | None = None
        self.number = 0
        self.task = asyncio.create_task(self._serve())

    async def _serve(self) -> None:
        queue = self.queue
        while queue:
            self.current = bot = max(queue, key=lambda b: b.outbox.unsent - _AGE_WEIGHT * queue[b])
            await bot.take_turn()
            self.current, self.number = None, self.number + 1
            if bot.outbox.waiting:
                queue[bot] = self.number
            else:
                queue.pop(bot, None)
            await asyncio.sleep(0)  # the tables play on, and bring new questions
        del _turns[asyncio.get_running_loop()]


_turns: dict[asyncio.AbstractEventLoop, _Turns] = {}


def wait_for_turn(bot: Bot) -> None:
    """It gets turns for as long as it has questions waiting."""
    loop = asyncio.get_running_loop()
    turns = _turns.get(loop) or _turns.setdefault(loop, _Turns())
    turns.queue.setdefault(bot, turns.number)


async def withdraw(bot: Bot) -> bool:
    """Give it no more turns. Returns whether that cut one short."""
    loop = asyncio.get_running_loop()
    if (turns := _turns.get(loop)) is None:
        return False
    turns.queue.pop(bot, None)
    if turns.current is not bot:
        return False
    turns.task.cancel()
    await asyncio.wait([turns.task])
    del _turns[loop]
    for other in turns.queue:
        wait_for_turn(other)
    return True
