"""Plays hands in one worker: its agents, and as many tables as they keep waiting."""

import asyncio
import random
import sys
import time
import traceback
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator, Sequence
from contextlib import AsyncExitStack, chdir, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, cast

import arena.agents
from arena.agents.config import AgentConfig
from arena.errors import InputError, RunError
from arena.game.deal import Deal
from arena.game.invariants import assert_valid_game_state
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.simulation.coroutines import resume
from arena.simulation.decision_timer import DecisionTimer
from arena.simulation.events import Event, GameStart
from arena.simulation.historian import Historian
from arena.simulation.notes import Notes
from arena.simulation.simulation import HoldemSimulation, timed_hand
from arena.solvers import generation
from arena.workers.agent_files import AgentFiles
from arena.workers.decision_timeout import finish_decision
from arena.workers.heartbeat import HEARTBEAT_BYTES, loading, running_agent
from arena.workers.job import (
    BotLostError,
    ChunkResult,
    Fault,
    Hand,
    Job,
    Record,
    ReportedError,
    Result,
    Seating,
    StrictError,
)
from arena.workers.timed_calls import call_timed

if TYPE_CHECKING:
    from arena.env.policy_agent import PolicyAgent
    from arena.workers.policy_batches import PolicyBatches

Seated: TypeAlias = tuple[tuple[Agent, ...], tuple[str, ...], int]
"""Each seat's agent, each seat's name, and a bit for each seat that is shown all hole cards."""

MAX_SEATINGS_KEPT = 2000


def describe_error(error: BaseException) -> str:
    """A traceback that starts where the agent's own code does."""
    if isinstance(error, ReportedError):
        return str(error.args[0])
    report = traceback.TracebackException.from_exception(error)
    packages = ("env", "game", "isolation", "simulation", "workers")
    ours = tuple(str(Path(__file__).parents[1] / part) for part in packages)
    ours += tuple(f"arena/{part}/" for part in packages)  # as compiled modules name their files
    seats = ("chat", "remote", "pokerbots", "pypokerengine", "hand_follower")
    ours += tuple(str(Path(arena.agents.__file__).with_name(part)) for part in seats)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    return "".join(report.format())


class _Checker(Historian):
    """Holds on to the first broken invariant, since a historian that raises is only dropped."""

    failure: str | None = None
    start: GameState | None = None

    async def record_action(self, hand_id: int, state: GameState, event: Event) -> None:
        if isinstance(event, GameStart):
            self.start = state
        try:
            assert_valid_game_state(state, self.start)
        except AssertionError as error:
            self.failure = self.failure or f"hand {hand_id} broke an invariant at {event}: {error}"


class _Opened(NamedTuple):
    agent: Agent
    shared: Any  # what its `open` returned


class TableRunner:
    def __init__(self, job: Job[Any], heartbeat: memoryview | None = None) -> None:
        """`heartbeat` is the memory that a supervisor watches, if there is one."""
        if heartbeat is None:
            heartbeat = memoryview(bytearray(HEARTBEAT_BYTES)).cast("q")
        self.job, self.play_options = job, job.play_options
        self._configs = list(job.configs)
        self.notes: Notes | None = None
        self._heartbeat = heartbeat
        self._timer = DecisionTimer(heartbeat, None, self._wait)
        self._opened: dict[int, _Opened] = {}
        self._shown_all_cards: set[int] = set()
        self._files = AgentFiles(job.configs, lambda: running_agent(self._heartbeat))
        self._idle: list[Table] = []
        self._faults: dict[int, Fault] = {}
        self._overlapped = self._batched = False
        self._has_unopened = False
        self._add_table: Callable[[], None] = lambda: None
        caps = (config.max_tables(job.play_options.concurrency) for config in job.configs)
        self._gates = {number: asyncio.Semaphore(cap) for number, cap in enumerate(caps) if cap}

    @contextmanager
    def _loading(self, number: int) -> Iterator[None]:
        self._timer.enter(loading(number))
        try:
            yield
        except (InputError, RunError):
            raise
        except (Exception, SystemExit) as error:
            name = self.job.names[number]
            raise RunError(f"{name} could not open or close:\n{describe_error(error)}") from error
        finally:
            self._timer.leave()

    async def open(self) -> None:
        generation.in_use.set(self.job.pro_generation)  # its chunks are played in this context
        for number in range(len(self._configs)):
            await self._open_agent(number, may_see_all_cards=True)

    async def _open_agent(self, number: int, *, may_see_all_cards: bool) -> None:
        config = self._configs[number]
        with self._loading(number), config.own_imports(), self._files.watched():
            agent = config.build()
            # Read once, as the run did for its ranking, so that no agent can turn it on later.
            if may_see_all_cards and (agent.sees_all_cards or not self.play_options.hide_cards):
                self._shown_all_cards.add(number)
            shared = await agent.open()
            self._opened[number] = _Opened(agent, shared)
            if shared is not None:
                object.__setattr__(agent, "shared", shared)
        vars(self).pop("_batches", None)  # they are made again, from the new agents

    async def replace_agent(self, number: int, config: AgentConfig) -> None:
        for table in self._idle:
            table.forget(number)
        if number in self._opened:
            try:
                await self._close_agent(number)
            except RunError as error:  # no fault of its successor's
                print(f"warning: {error}", file=sys.stderr)
        self._configs[number] = config
        await self._open_agent(number, may_see_all_cards=False)

    @cached_property
    def _batches(self) -> "PolicyBatches | None":
        wraps_agents = self.job.wraps_policy_agents
        if wraps_agents or self.job.seats_stand_ins or "arena.env.policy_agent" not in sys.modules:
            return None  # without importing NumPy
        from arena.env.policy_agent import plays_in_batches
        from arena.workers.policy_batches import PolicyBatches

        numbers = [n for n, (agent, _) in self._opened.items() if plays_in_batches(agent)]
        if not numbers:
            return None
        timer = DecisionTimer(self._heartbeat, self.play_options.act_timeout, self._wait)
        agents = {number: cast("PolicyAgent", self.new_agent(number)) for number in numbers}
        return PolicyBatches(agents, self.job.names, timer)

    async def close(self) -> None:
        if self._opened:
            try:
                await self._close_agent(next(reversed(self._opened)))
            finally:
                await self.close()

    async def _close_agent(self, number: int) -> None:
        opened = self._opened.pop(number)
        with self._loading(number), self._configs[number].own_imports():
            await opened.agent.close()

    def new_agent(self, number: int) -> Agent:
        with self._loading(number):
            agent = self._configs[number].build()
        if (shared := self._opened[number].shared) is not None:
            object.__setattr__(agent, "shared", shared)
        return agent

    def new_table(self) -> "Table":
        return Table(self)

    async def play_chunk(self, job: Job[Result], chunk: Any) -> ChunkResult[Result]:
        self._faults, self._overlapped = {}, False
        cpu, clock = time.process_time(), time.monotonic()
        global_stream = random.getstate()
        directories = [config.working_directory() for config in job.configs]
        directory = next(filter(None, reversed(directories)), ".")
        with chdir(directory), self._files.watched():  # this also undoes a bot's own move
            result = await self._play_with_retries(job, chunk)
        return ChunkResult(
            chunk,
            result,
            faults=sorted(self._faults.values()),
            cpu_seconds=time.process_time() - cpu,
            seconds=time.monotonic() - clock,
            overlapped=self._overlapped,
            unseeded=random.getstate() != global_stream,
            batched=self._batched,
            opened=self._files.take(),
        )

    async def _play_with_retries(self, job: Job[Result], chunk: Any) -> Result:
        """Play all of a chunk again with fresh agents, so that a lost process changes no result."""
        for _ in range(job.attempts - 1):
            try:
                return await job.play(chunk, self)
            except BotLostError:
                self._idle, self._faults = [], {}
                await self.close()
                await self.open()
        try:
            return await job.play(chunk, self)
        except BotLostError as lost:
            times = f", {job.attempts} times on the same hands" if job.attempts > 1 else ""
            raise BotLostError(lost.agent, lost.cause + times) from None

    async def play(
        self,
        sessions: Iterable[Iterable[Hand]],
        record: Record,
        historians: Sequence[Historian] = (),
        *,
        defer: bool = False,
    ) -> None:
        batch = None
        if defer and self._batches and not (historians or self.play_options.check):
            batch, self._batched = self._batches.hands, self._batches.has_every_agent
            batch.start(record, self._note_batch_fault)
            sessions = map(batch.sift, sessions)
        await self.at_tables(sessions, lambda table, hands: table.play(hands, record, historians))
        if batch:
            batch.finish()

    async def at_tables(
        self,
        sessions: Iterable[Iterable[Hand]],
        play: Callable[["Table", Iterable[Hand]], Awaitable[None]],
    ) -> None:
        """A further table opens only when an agent suspends, so the others pay nothing."""
        waiting = iter(sessions)
        unopened = self.play_options.tables

        async def serve() -> None:
            nonlocal unopened
            table = self._idle.pop() if self._idle else Table(self)
            try:
                for session in waiting:
                    await play(table, session)
                unopened = 0  # no session is left for a further table
            finally:
                self._idle.append(table)

        def add_table() -> None:
            nonlocal unopened
            if unopened:
                unopened -= 1
                group.create_task(serve())
            self._has_unopened = bool(unopened)

        try:
            async with asyncio.TaskGroup() as group:
                self._add_table = add_table
                add_table()
        except BaseExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def _run_in_turn(self, simulation: HoldemSimulation, seating: Seating) -> GameState:
        """Deal once every capped agent has room, so that no decision's time goes on queueing."""
        async with AsyncExitStack() as entered:
            for number, gate in self._gates.items():  # in one order, or two tables could deadlock
                if number in seating:
                    if gate.locked():
                        self._add_table()
                    await entered.enter_async_context(gate)
            return await simulation.run()

    def _wait(
        self, timer: DecisionTimer, agent: int, decision: Any, pending: Any, seconds: float | None
    ) -> Awaitable[Any]:
        self._overlapped = True
        if self._has_unopened:
            self._add_table()
        if hasattr(pending, "times_itself"):  # a request to an isolated bot, or for a batch
            if self.job.seats_stand_ins:  # which must get the answer before the table does
                return resume(decision, pending)
            request: Awaitable[Any] = pending
            return request
        seconds = None if agent in self.job.untimed else seconds
        return finish_decision(timer, agent, decision, pending, seconds)

    def first_fault(self, number: int) -> Fault | None:
        return self._faults.get(number)

    def forget_faults(self) -> None:
        self._faults.clear()

    def _note_fault(self, hand_id: int, number: int, error: BaseException) -> Fault:
        if isinstance(error, BotLostError):  # a historian's errors do not end the hand
            raise error
        if number not in self._faults or hand_id < self._faults[number].hand_id:
            self._faults[number] = Fault(hand_id, self.job.names[number], describe_error(error))
        return self._faults[number]

    def _note_batch_fault(self, hand_id: int, number: int, error: BaseException) -> None:
        fault = self._note_fault(hand_id, number, error)
        if self.play_options.strict:
            raise StrictError(fault)

    def _new_seat(self, number: int) -> Agent:
        return (self._batches and self._batches.new_seat(number)) or self.new_agent(number)


class Table:
    """Plays one hand at a time, with instances that no other table has."""

    def __init__(self, runner: TableRunner) -> None:
        self.runner = runner
        self.timer = DecisionTimer(runner._heartbeat, runner.play_options.act_timeout, runner._wait)
        self.stateless: dict[tuple[int, int], Agent] = {}  # by agent, and its copy at the table
        self.seated: dict[Seating, Seated] = {}
        self.has_learners = False

    def agents_for(self, seating: Seating) -> list[Agent]:
        agents = []
        for seat, number in enumerate(seating):
            key = number, seating[:seat].count(number)
            agent = self.stateless[key] if key in self.stateless else self.runner._new_seat(number)
            if agent.stateful:
                self.has_learners = True
            else:
                self.stateless[key] = agent
            agents.append(agent)
        return agents

    def seat(self, seating: Seating) -> Seated:
        agents = self.agents_for(seating)
        if len(self.seated) >= MAX_SEATINGS_KEPT and not self.has_learners:
            self.seated.clear()
        self.runner.job.on_seated(self, seating, agents)
        self.seated[seating] = self._seated_as(seating, tuple(agents))
        return self.seated[seating]

    def _seated_as(self, seating: Seating, agents: tuple[Agent, ...]) -> Seated:
        names, shown, open_to = self.runner.job.names, self.runner._shown_all_cards, 0
        if shown:
            open_to = sum(1 << seat for seat, number in enumerate(seating) if number in shown)
        return agents, tuple([names[number] for number in seating]), open_to

    async def play_with(self, stand_ins: tuple[Agent, ...], hand: Hand) -> GameState:
        seating, finals = hand[1], list[GameState]()
        self.seated, self.has_learners = {seating: self._seated_as(seating, stand_ins)}, False
        await self.play([hand], lambda final, *_: finals.append(final), ())
        self.seated.clear()
        return finals[0]

    def forget(self, number: int) -> None:
        """Drop this table's instances of an agent."""
        self.seated.clear()
        self.stateless = {key: agent for key, agent in self.stateless.items() if key[0] != number}

    def call_timed(self, agent: int, call: Coroutine[Any, Any, Any]) -> Coroutine[Any, Any, Any]:
        return call_timed(self.timer, self.runner.play_options.act_timeout, agent, call)

    async def play(
        self, session: Iterable[Hand], record: Record, historians: Sequence[Historian]
    ) -> None:
        if self.has_learners:
            self.seated.clear()
            self.has_learners = False
        seated, timer, play_options = self.seated, self.timer, self.runner.play_options
        strict = play_options.strict
        in_turn = self.runner._run_in_turn if self.runner._gates else None
        checker = _Checker() if play_options.check else None
        watchers = (*historians, checker) if checker else tuple(historians)
        for state, seating, hand_id, seed in session:
            agents, names, open_to = seated.get(seating) or self.seat(seating)
            simulation = timed_hand(
                state, agents, names, watchers, seed, open_to, strict, hand_id, timer, seating
            )
            try:
                final = await (in_turn(simulation, seating) if in_turn else simulation.run())
            except (Exception, SystemExit) as error:
                raise self.explain(simulation, seating, error) from None
            if simulation.errors:
                for seat, failure in simulation.errors:
                    self.runner._note_fault(hand_id, seating[seat], failure)
            if checker and checker.failure:
                raise RunError(checker.failure)
            if simulation.notes is None:
                record(final, seating, hand_id, seed)
            else:
                self.runner.notes = simulation.notes
                record(final, seating, hand_id, seed)
                self.runner.notes = None

    async def play_unrecorded(self, hand: Hand, deal: Deal) -> GameState:
        state, seating, hand_id, seed = hand
        agents, names, open_to = self.seated.get(seating) or self.seat(seating)
        strict = False
        simulation = timed_hand(
            state, agents, names, (), seed, open_to, strict, hand_id, self.timer, seating, deal
        )
        return await simulation.run()

    def explain(
        self, simulation: HoldemSimulation, seating: Seating, error: BaseException
    ) -> RunError:
        if isinstance(error, RunError):
            return error
        for seat, failure in simulation.errors:
            if failure is error:
                return StrictError(
                    self.runner._note_fault(simulation.hand_id, seating[seat], error)
                )
        return RunError(f"hand {simulation.hand_id} could not be played:\n{describe_error(error)}")
