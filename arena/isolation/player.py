"""In a bot's process: keeps an instance for each table, and answers the arena's questions."""

import asyncio
import random
import re
import sys
import time
from collections import deque
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any

from arena._util.text import without_surrogates
from arena.agents.config import AgentConfig
from arena.cards.rng import Rng
from arena.errors import RunError
from arena.game.actions import Action, Call
from arena.game.state import GameState
from arena.isolation.messages import Inbox, Instance
from arena.isolation.protocol import MAX_ERROR_CHARACTERS, Failure
from arena.simulation.hidden_cards import note_if_cards_were_hidden
from arena.simulation.notes import classes_with_notes, take_note
from arena.workers.decision_timeout import finish_decision
from arena.workers.job import Job
from arena.workers.table_runner import Table, TableRunner, describe_error

if TYPE_CHECKING:
    from arena.env.policy_caller import PolicyCaller
    from arena.isolation.messages import Question, Told

TURN_SECONDS = 0.05  # after which it reports what it has, so that the arena sees progress
_BATCH_SECONDS = 0.5  # for a policy, so that one batch cannot overdraw a time bank by much
_GLOBAL_RANDOM = re.compile(rb"(import|from) .*\brandom\b|\b(np|numpy)\.random\b")


class Player:
    def __init__(self, job: Job[Any]) -> None:
        self._runner = TableRunner(job)
        self._table = Table(self._runner)
        self._seeds_globals = _uses_global_random(job.configs[0])
        self._inbox = Inbox()
        self._instances: dict[int, Instance] = {}
        self._questions: deque[Question] = deque()
        self._failures: list[Failure] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._timeout = job.play_options.act_timeout
        self._suspends = False  # until it has, one task answers everything
        self._turn_ends = self._loop_due = 0.0
        self._turn: asyncio.Future[None] | None = None
        self._policy: PolicyCaller | None = None
        self._batch_size = 1
        self._streams: dict[int, tuple[int, Rng]] = {}  # a policy needs no instance per table

    async def open(self) -> None:
        await self._runner.open()
        if "arena.env.policy_agent" in sys.modules and not self._seeds_globals:
            from arena.env.policy_agent import encoder_of, plays_in_batches
            from arena.env.policy_caller import PolicyCaller

            if plays_in_batches(agent := self._runner.new_agent(0)):
                self._policy = PolicyCaller(agent, encoder_of(agent), self._table.timer, 0)

    async def close(self) -> None:
        await self._runner.close()

    @property
    def is_waiting(self) -> bool:
        return bool(self._tasks)

    async def take_turn(
        self, unsent: tuple[Any, ...], released: list[int], abandon: bool
    ) -> tuple[bytearray, list[Failure]]:
        """Work until every question is answered or the turn is over.

        `abandon` drops all earlier questions and instances.
        """
        if abandon:
            self._questions.clear()
            for task in self._tasks:
                task.cancel()
            self._tasks, self._instances, self._streams = set(), {}, {}
        for number in released:
            self._instances.pop(number, None)
            self._streams.pop(number, None)
        self._questions += self._inbox.read(*unsent)
        self._turn_ends = time.monotonic() + TURN_SECONDS
        if self._policy:
            self._answer_in_batches(self._policy)
        elif self._suspends:
            await self._answer_in_tasks()
        else:
            await self._answer_here()
        failures, self._failures = self._failures, []
        return self._inbox.take_answers(), failures

    def take_notes(self) -> dict[int, str]:
        """What each instance has noted since the last turn ended."""
        if not classes_with_notes:
            return {}
        notes = {number: take_note(each.agent) for number, each in self._instances.items()}
        return {number: note for number, note in notes.items() if note}

    async def _answer_here(self) -> None:
        def on_suspend() -> None:
            self._suspends = True
            self._add_task()

        watch = asyncio.get_running_loop().call_soon(on_suspend)
        await self._answer_queue()
        watch.cancel()
        if (now := time.monotonic()) > self._loop_due:  # for any tasks of the bot's own
            self._loop_due = now + TURN_SECONDS
            await asyncio.sleep(0)

    async def _answer_in_tasks(self) -> None:
        loop = asyncio.get_running_loop()
        self._turn = loop.create_future()
        timer = loop.call_later(TURN_SECONDS, self._end_turn)
        self._add_task()
        await self._turn
        timer.cancel()

    def _end_turn(self) -> None:
        if self._turn and not self._turn.done():
            self._turn.set_result(None)

    def _add_task(self) -> None:
        async def answer() -> None:
            try:
                if len(self._questions) > 1 and time.monotonic() < self._turn_ends:
                    self._add_task()  # which gets to run only if this one suspends
                await self._answer_queue()
            finally:
                self._tasks.discard(task)
                if not self._tasks:
                    self._end_turn()

        self._tasks.add(task := asyncio.create_task(answer()))

    async def _answer_queue(self) -> None:
        questions, inbox, timeout = self._questions, self._inbox, self._timeout
        while questions and (left := self._turn_ends - time.monotonic()) > 0:
            number, *_, told = questions[0]
            try:
                if told or self._seeds_globals or number not in self._instances:
                    inbox.answer(number, await self._decide(*questions.popleft()))
                elif begun := inbox.answer_directly(
                    questions, self._instances, left, timeout, self._fail
                ):
                    number, decision, pending = begun
                    timer = self._table.timer
                    inbox.answer(
                        number, await finish_decision(timer, 0, decision, pending, timeout)
                    )
            except BaseException as error:
                if (task := asyncio.current_task()) and task.cancelling():
                    return
                self._fail(number, error)

    async def _decide(
        self, number: int, hand_id: int, seed: int, state: GameState, told: "Told | None"
    ) -> Action:
        if (instance := self._instances.get(number)) is None:
            instance = self._instances[number] = Instance(self._runner.new_agent(0))
        if self._seeds_globals:
            _seed_globals(seed + len(state.moves))
        if instance.enter_hand(hand_id, seed) and told:
            _ask_for_historian(instance, told[0])
        if told:
            await _tell(instance, hand_id, told, self._table.call_timed)
        if classes_with_notes:
            take_note(instance.agent)  # one from outside `act` belongs to no decision
        if not state.is_complete:
            action: Action = await self._table.call_timed(0, instance.decide(hand_id, state))
            return action
        if instance.historian_error:
            raise instance.historian_error
        return Call()  # only to say that the hand has been recorded

    def _answer_in_batches(self, policy: "PolicyCaller") -> None:
        while self._questions and time.monotonic() < self._turn_ends:
            size = min(len(self._questions), self._batch_size)
            batch = [self._questions.popleft() for _ in range(size)]
            for number, hand_id, seed, *_ in batch:
                if self._streams.get(number, (-1,))[0] != hand_id:
                    self._streams[number] = hand_id, Rng(seed)
            outcomes: list[Any]
            began = time.monotonic()
            try:
                outcomes = policy.actions([(each[3], self._streams[each[0]][1]) for each in batch])
            except RunError as error:
                outcomes = [error] * size
            growth = min(_BATCH_SECONDS / max(time.monotonic() - began, 1e-6), 8)
            self._batch_size = max(int(size * growth), self._batch_size if growth > 1 else 1)
            for (number, *_), outcome in zip(batch, outcomes, strict=True):
                if isinstance(outcome, BaseException):
                    self._fail(number, outcome)
                else:
                    self._inbox.answer(number, outcome)

    def _fail(self, number: int, error: BaseException) -> None:
        note_if_cards_were_hidden(error)
        stops_run = isinstance(error, RunError)
        text = without_surrogates(str(error) if stops_run else describe_error(error))
        if len(text) > MAX_ERROR_CHARACTERS:  # the start too, or a long message hides the frames
            half = MAX_ERROR_CHARACTERS // 2 - 1
            text = f"{text[:half]}…{text[-half:]}"
        self._failures.append(Failure(instance=number, text=text, stops_run=stops_run))


def _ask_for_historian(instance: Instance, seat: int) -> None:
    instance.historian = instance.historian_error = None
    try:
        historian = instance.agent.historian()
        if historian is not None and hasattr(historian, "take_seat"):
            historian.take_seat(seat)
        instance.historian = historian
    except (Exception, SystemExit) as error:
        instance.historian_error = error


async def _tell(
    instance: Instance,
    hand_id: int,
    told: "Told",
    call_timed: Callable[..., Coroutine[Any, Any, Any]],
) -> None:
    """As in any run, a historian that fails is dropped from the hand."""
    if (historian := instance.historian) is None:
        return
    seat, events = told
    try:
        for state, event in events:
            wanted = getattr(historian, "listens_to", None)
            if wanted is None or type(event) in wanted:
                view = state if getattr(historian, "sees_showdown", False) else state.seen_by(seat)
                await call_timed(0, historian.record_action(hand_id, view, event))
    except (Exception, SystemExit) as error:
        instance.historian, instance.historian_error = None, error


def _uses_global_random(config: AgentConfig) -> bool:
    scripts = (file for file in config.files() if file.suffix == ".py")
    return any(_GLOBAL_RANDOM.search(file.read_bytes()) for file in scripts)


def _seed_globals(seed: int) -> None:
    """The bot has the process to itself, so even its use of the global generators can repeat."""
    random.seed(seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed % 2**32)
