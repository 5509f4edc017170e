"""Deals to an MIT Pokerbots bot. A process remembers its match, so each instance has its own."""

import gc
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from weakref import WeakSet

from arena.agents.hand_follower import HandEnd
from arena.agents.pokerbots.build import Build
from arena.agents.pokerbots.protocol import ABANDON_HAND, QUIT, HandMessages, read_action
from arena.agents.remote.bot_process import BotError, BotProcess
from arena.agents.remote.start_watch import program_starts
from arena.confinement.policy import Policy
from arena.errors import RunError
from arena.game.actions import Action
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.simulation.historian import Historian

START_SECONDS = 120  # a run's --act-timeout also holds
MAX_RESTARTS = 5  # for one instance, whose later decisions all fail
_LOWEST_CLOCK = 0.001


class Program(NamedTuple):
    command: list[str]
    folder: Path
    policy: Policy | None
    build: Build | None
    clock: float  # the seconds for one match
    rounds: int  # the hands of one match

    def command_for(self, port: int) -> list[str]:
        return [*self.command, str(port)]


class _Match(BotProcess):
    def __init__(self, clock: float) -> None:
        super().__init__()
        self.hands_dealt = 0
        self._clock = clock

    async def exchange(self, clauses: list[str]) -> str:
        began = time.monotonic()
        await self.write(" ".join([f"T{self._clock:.3f}", *clauses]) + "\n")
        answer = await self.read_line()
        self._clock = max(self._clock - (time.monotonic() - began), _LOWEST_CLOCK)
        return answer

    async def quit(self) -> None:
        await self.write(f"{QUIT}\n")
        await self.stop()


class PokerbotsAgent(Agent):
    stateful = True
    table_sizes = (2,)

    def __init__(self, program: Program, check_table: Callable[[GameState], None]) -> None:
        self.shared = WeakSet[_Match]()  # in a run, the opened instance's takes its place
        self._program, self._check_table = program, check_table
        self._match: _Match | None = None
        self._hand: HandMessages | None = None
        self._failures: list[str] = []
        self._failed_hand: int | None = None

    async def open(self) -> WeakSet[_Match]:
        running: WeakSet[_Match] = self.shared
        return running

    async def close(self) -> None:
        while self.shared:
            await self.shared.pop().quit()

    def historian(self) -> Historian:
        self._failed_hand = None
        return HandEnd(self._finish)

    async def act(self, hand_id: int, state: GameState) -> Action:
        assert state.to_act is not None
        if self._is_out_of(hand_id):
            raise BotError(self._failures[-1])
        return read_action(await self._tell(hand_id, state, state.to_act), state)

    async def _finish(self, hand_id: int, state: GameState, seat: int) -> None:
        if not self._is_out_of(hand_id):
            await self._tell(hand_id, state, seat)
            self._hand = None

    def _is_out_of(self, hand_id: int) -> bool:
        return hand_id == self._failed_hand or len(self._failures) > MAX_RESTARTS

    async def _tell(self, hand_id: int, state: GameState, seat: int) -> str:
        """Bring the bot up to this state, and return its last answer."""
        try:
            match, hand = await self._seated(hand_id, state, seat)
            answers = [await match.exchange(clauses) for clauses in hand.up_to(state)]
        except BaseException as error:  # the run's time-out arrives as a cancellation
            is_known = isinstance(error, BotError | RunError)
            self._failures.append(str(error) if is_known else "it did not answer in time")
            if self._match:
                self.shared.discard(self._match)
                self._match.kill()
            self._match, self._hand, self._failed_hand = None, None, hand_id
            raise
        return answers[-1]

    async def _seated(
        self, hand_id: int, state: GameState, seat: int
    ) -> tuple[_Match, HandMessages]:
        match = self._match if self._match in self.shared else None  # unless it has been closed
        if match and self._hand:
            if self._hand.follower.is_continued_by(hand_id, state, seat):
                return match, self._hand
            await match.exchange(ABANDON_HAND)
        self._check_table(state)
        if match and match.hands_dealt == self._program.rounds:
            self.shared.discard(match)
            await match.quit()
            match = None
        self._match = match = match or await self._start_match()
        match.hands_dealt += 1
        self._hand = HandMessages(hand_id, state, seat)
        return match, self._hand

    async def _start_match(self) -> _Match:
        if self.shared:
            gc.collect()  # a process ends with its instance, which a cycle may be keeping
        program, match = self._program, _Match(self._program.clock)
        try:
            with program_starts.starting():
                await match.start(
                    program.command_for, program.folder, program.policy, START_SECONDS
                )
        except BotError as error:
            # The skeleton's build script reports success even if the compiler fails.
            output = program.build.last_output() if program.build else ""
            raise RunError(f"{self.name} could not start: {error}{output}") from None
        self.shared.add(match)
        return match
