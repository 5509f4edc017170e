"""The job of `tune`: play some games with one candidate's values, and count what the bot won."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, NamedTuple

from arena._util.interrupts import uninterrupted
from arena.agents.config import AgentConfig
from arena.errors import InputError, RunError
from arena.game.state import GameState
from arena.runs.schedule import Schedule
from arena.runs.scoring.aivat_job import ask_pro
from arena.runs.tuning.parameters import Parameter, Values, variant_of
from arena.solvers.aivat.estimator import luck_of
from arena.stats.intervals import Array
from arena.stats.tally import ANSWERS, BIG_POTS, ERRORS, Tally
from arena.workers.backends import Backend
from arena.workers.job import AgentStoppedError, ChunkResult, Job, PlayOptions, Runner, Seating

BOT = 0  # its number among the agents
MAX_KNOWN_HANDS = 50_000  # whose luck a worker keeps
_ADJUSTED_PROFIT = 2  # in what a tally has for each game and agent


@dataclass(frozen=True)
class Chunk:
    candidate: int  # its place in its stage
    values: Values
    blocks: range

    def __len__(self) -> int:
        return len(self.blocks)


class Played(NamedTuple):
    """What a candidate did in a chunk."""

    profits: Array  # of each block, in the tally's unit
    errors: int
    decisions: int
    big_pots: int


class Stopped(NamedTuple):
    """The candidate could not be built, timed out, or took its worker down."""

    cause: str


class _TimedOutError(Exception):
    """Ends a chunk, since waiting for each further time-out could take days."""


class CandidateJob(Job[Played | Stopped]):
    def __init__(
        self,
        configs: Sequence[AgentConfig],
        play_options: PlayOptions,
        schedule: Schedule,
        parameters: list[Parameter],
        adjust: bool,
        aivat_agents: list[int],
    ) -> None:
        """`aivat_agents` are the opponents that are @pro, if AIVAT is to be used."""
        super().__init__(configs, play_options)
        self._schedule, self._parameters, self._adjust = schedule, parameters, adjust
        self._aivat_agents = aivat_agents
        self._known_luck: dict[tuple[int, bytes], float] = {}
        self._seated: str | None = repr({})  # the values that this worker's bot has
        self._start_sees_all_cards: bool | None = None

    async def play(self, chunk: Chunk, runner: Runner) -> Played | Stopped:
        try:
            await self._seat(chunk.values, runner)
        except (InputError, RunError) as error:
            return Stopped(str(error))
        try:
            return await self._count(chunk.blocks, runner)
        except _TimedOutError as error:
            self._seated = None
            return Stopped(str(error))

    async def _seat(self, values: Values, runner: Runner) -> None:
        if self._start_sees_all_cards is None:
            self._start_sees_all_cards = runner.new_agent(BOT).sees_all_cards
        if repr(values) == self._seated:  # as text, since 1 == True
            return
        self._seated = None
        await runner.replace_agent(BOT, variant_of(self.configs[BOT], self._parameters, values))
        agent = runner.new_agent(BOT)
        if agent.stateful and not self._schedule.stateful:
            raise InputError("it is stateful with these values; start from ones with which it is")
        if agent.sees_all_cards != self._start_sees_all_cards:
            raise InputError("these values change whether it sees all cards")
        self._seated = repr(values)

    async def _count(self, blocks: range, runner: Runner) -> Played:
        schedule, seatings = self._schedule, self._schedule.seatings
        units = range(blocks.start * seatings, blocks.stop * seatings)
        games = schedule.games_of(units)
        tally = Tally(
            len(self.configs), len(games), self._adjust, first_game=games.start, seatings=seatings
        )

        def record(final: GameState, seating: Seating, hand_id: int, seed: int) -> None:
            tally.add(
                final, seating, hand_id, seed, luck=self._aivat_luck(final, seating, hand_id, seed)
            )
            fault = runner.first_fault(BOT)
            if fault and fault.cause.startswith(TimeoutError.__name__):
                raise _TimedOutError(fault.traceback)

        await runner.play(schedule.sessions(units, self.play_options.tables), record, defer=True)
        counts = tally.counts[BOT]
        return Played(
            profits=tally.results[:, BOT, _ADJUSTED_PROFIT].reshape(len(blocks), -1).sum(axis=1),
            errors=int(counts[ERRORS]),
            decisions=int(counts[ERRORS] + counts[ANSWERS]),
            big_pots=int(counts[BIG_POTS]),
        )

    def _aivat_luck(
        self, final: GameState, seating: Seating, hand_id: int, seed: int
    ) -> list[float] | None:
        """In chips, by seat. None leaves the luck to the tally."""
        if not self._aivat_agents or max(seating) not in self._aivat_agents:
            return None
        hand = hand_id, final.to_bytes()  # which most candidates of a round play alike
        luck = self._known_luck.get(hand)
        if luck is None:
            if len(self._known_luck) >= MAX_KNOWN_HANDS:
                self._known_luck.clear()
            luck = luck_of(final, seating.index(max(seating)), ask_pro, seed) * final.big_blind
            self._known_luck[hand] = luck
        return [luck if agent == BOT else -luck for agent in seating]


class TolerantBackend:
    """A backend on which a bot that takes its worker down stops one candidate, and not the run."""

    def __init__(self, backend: Backend, bot_name: str) -> None:
        self._backend, self._bot_name = backend, bot_name

    @property
    def slots(self) -> int:
        return self._backend.slots

    def submit(self, chunk: Any) -> Future[ChunkResult[Any]]:
        outcome: Future[ChunkResult[Any]] = Future()

        def settle(done: Future[ChunkResult[Any]]) -> None:
            try:
                outcome.set_result(done.result())
            except BaseException as error:
                if isinstance(error, AgentStoppedError) and error.agent == self._bot_name:
                    stopped = Stopped(f"it {error.cause}")
                    outcome.set_result(
                        ChunkResult(
                            chunk, stopped, faults=[], cpu_seconds=0, seconds=0, overlapped=False
                        )
                    )
                else:
                    outcome.set_exception(error)

        started = self._backend.submit(chunk)
        with uninterrupted():
            started.add_done_callback(settle)
        return outcome

    def close(self) -> None:
        self._backend.close()
