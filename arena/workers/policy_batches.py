"""Gathers the decisions of a worker's PolicyAgents, so that one call of `policy` serves many."""

import asyncio
import types
from collections.abc import Generator, Mapping, Sequence

from arena.cards.rng import Rng
from arena.env.hand_batch import HandBatch
from arena.env.policy_agent import PolicyAgent, encoder_of
from arena.env.policy_caller import PolicyCaller
from arena.errors import RunError
from arena.game.actions import Action
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.simulation.decision_timer import DecisionTimer

FEWEST_HANDS, MOST_HANDS = 256, 32_768  # that are played together


class _Request(asyncio.Future[Action]):
    times_itself = True  # the call of `policy` is timed, not the wait for the other tables


@types.coroutine
def _hand_over(request: _Request) -> Generator[_Request, Action, Action]:
    """Suspend a decision for good: the runner awaits the request in its place."""
    return (yield request)


class _Queue:
    """Like `Batcher`, but for asyncio alone, which costs a fraction as much per decision."""

    def __init__(self, caller: PolicyCaller) -> None:
        self._caller = caller
        self._asked: list[tuple[GameState, Rng]] = []
        self._requests: list[_Request] = []

    def ask(self, state: GameState, rng: Rng) -> _Request:
        request = _Request()
        if not self._requests:
            request.get_loop().call_soon(self._answer, 0)
        self._asked.append((state, rng))
        self._requests.append(request)
        return request

    def _answer(self, waiting_before: int) -> None:
        """Call `policy` once a turn of the event loop has brought no further decision."""
        if len(self._requests) > waiting_before:
            asyncio.get_running_loop().call_soon(self._answer, len(self._requests))
            return
        asked, requests, self._asked, self._requests = self._asked, self._requests, [], []
        try:
            answers = self._caller.actions(asked)
        except Exception as error:  # not the bot's own, which are among the answers
            answers = [error if isinstance(error, RunError) else RunError(error)] * len(asked)
        for request, answer in zip(requests, answers, strict=True):
            if request.cancelled():
                continue
            if isinstance(answer, BaseException):
                request.set_exception(answer)
            else:
                request.set_result(answer)


class _QueuedSeat(Agent):
    """Sits for a PolicyAgent among ordinary agents, and waits until the other tables ask too."""

    def __init__(self, name: str, queue: _Queue) -> None:
        self.name, self._queue = name, queue

    async def act(self, hand_id: int, state: GameState) -> Action:
        return await _hand_over(self._queue.ask(state, self.rng))


class PolicyBatches:
    """`hands` plays the tables that only PolicyAgents sit at, and `new_seat` serves the others."""

    def __init__(
        self, agents: Mapping[int, PolicyAgent], names: Sequence[str], timer: DecisionTimer
    ) -> None:
        callers = {
            number: PolicyCaller(agent, encoder_of(agent), timer, number)
            for number, agent in agents.items()
        }
        self._names = names
        self._queues = {number: _Queue(caller) for number, caller in callers.items()}
        largest_batch = max(int(agent.max_batch) for agent in agents.values())
        hands = min(max(2 * largest_batch, FEWEST_HANDS), MOST_HANDS)
        by_agent = [callers.get(number) for number in range(len(names))]
        self.hands = HandBatch(by_agent, list(names), hands)
        self.has_every_agent = len(callers) == len(names)

    def new_seat(self, number: int) -> Agent | None:
        queue = self._queues.get(number)
        return _QueuedSeat(self._names[number], queue) if queue else None
