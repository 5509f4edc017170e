"""Deals hands to an ACPC bot's processes, and replaces those that fail."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from arena.agents.remote.acpc_process import AcpcProcess
from arena.agents.remote.acpc_protocol import Game, match_state, read_action
from arena.agents.remote.bot_process import BotError
from arena.agents.remote.start_watch import program_starts
from arena.confinement.policy import Policy
from arena.errors import RunError
from arena.game.actions import Action
from arena.game.state import GameState
from arena.simulation import events
from arena.simulation.agent import Agent
from arena.simulation.historian import Historian


class BotPool:
    """One bot's processes in a worker. Each plays one whole hand after another."""

    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        policy: Policy | None,
        start_timeout: float,
        max_restarts: int,
    ) -> None:
        self._command, self._folder, self._policy = command, folder, policy
        self._start_timeout, self._max_restarts = start_timeout, max_restarts
        self._idle: list[AcpcProcess] = []
        self._running: set[AcpcProcess] = set()
        self._failures: list[str] = []
        self.has_warned = False

    async def take(self, game: Game, name: str) -> AcpcProcess:
        while self._idle:
            if (bot := self._idle.pop()).game == game:
                return bot
            self._running.discard(bot)
            await bot.stop()
        if len(self._failures) > self._max_restarts:
            raise RunError(
                f"{name} failed more often than its {self._max_restarts} restarts allow; "
                f"the last time, {self._failures[-1]}"
            )
        bot = AcpcProcess(game)
        try:
            with program_starts.starting():
                await bot.start_match(
                    self._command, self._folder, self._policy, self._start_timeout
                )
        except BotError as error:
            raise RunError(f"{name} could not start: {error}") from None
        self._running.add(bot)
        return bot

    def release(self, bot: AcpcProcess) -> None:
        self._idle.append(bot)

    def discard(self, bot: AcpcProcess, cause: str | None) -> None:
        """Kill a process. With a cause, its replacement counts as a restart."""
        self._running.discard(bot)
        bot.kill()
        if cause:
            self._failures.append(cause)

    async def close(self) -> None:
        self._idle.clear()
        while self._running:
            await self._running.pop().stop()


class AcpcAgent(Agent):
    def __init__(self, pool: BotPool, game_at: Callable[[GameState], Game]) -> None:
        self.shared = pool  # in a run, the opened instance's takes its place
        self.game_at = game_at
        self._hands: dict[int, _Hand] = {}  # by seat: one instance may be given several

    async def open(self) -> BotPool:
        pool: BotPool = self.shared
        return pool

    async def close(self) -> None:
        await self.shared.close()

    def historian(self) -> Historian:
        return _Hand(self)

    def sit(self, seat: int, hand: "_Hand") -> None:
        if seat in self._hands:
            self._hands[seat].drop(None)  # only a hand that was cut short still has a process
        self._hands[seat] = hand

    async def act(self, hand_id: int, state: GameState) -> Action:
        if state.to_act not in self._hands:
            raise RunError(f"{self.name} is an ACPC bot, which can only play hands it is seated in")
        return await self._hands[state.to_act].ask(state)


class _Hand(Historian):
    """One seat's side of one hand. A failure is kept until the seat's turn, where it counts."""

    listens_to = (events.GameStart, events.ForcedBet, events.PlayedAction, events.RoundAdvance)
    sees_showdown = True

    def __init__(self, agent: AcpcAgent) -> None:
        self._agent = agent
        self._pool: BotPool = agent.shared
        self._bot: AcpcProcess | None = None
        self._failure: Exception | None = None
        self._last_line = ""

    def take_seat(self, seat: int) -> None:
        self._seat = seat
        self._agent.sit(seat, self)

    async def record_action(self, hand_id: int, state: GameState, event: events.Event) -> None:
        due = state.to_act is not None or state.is_complete
        if not due or self._failure or self._seat not in state.dealt_in:
            return
        try:
            if not self._last_line:
                self._bot = await self._join(state)
            await self._send_state(state)
        except RunError as error:
            self._failure = error
        except ValueError as error:
            self.drop(None)
            self._failure = RunError(
                f"{self._agent.name} is an ACPC bot and cannot sit here: {error}"
            )
        if self._bot and state.is_complete:
            self._pool.release(self._bot)
            self._bot = None

    async def _join(self, state: GameState) -> AcpcProcess:
        bot = await self._pool.take(self._agent.game_at(state), self._agent.name)
        self._number, bot.hands_dealt = bot.hands_dealt, bot.hands_dealt + 1
        return bot

    async def _send_state(self, state: GameState) -> None:
        line = match_state(state, self._seat, self._number)
        if self._bot and line != self._last_line:
            self._last_line = line
            await self._bot.send(line)

    async def ask(self, state: GameState) -> Action:
        if self._bot is None:
            raise self._failure or BotError("it is not in this hand")
        try:
            answer = await self._bot.answer()
        except BaseException as error:  # the run's time-out arrives as a cancellation
            cause = str(error) if isinstance(error, BotError) else "it did not answer in time"
            if ignored := self._bot.last_ignored:
                cause += f" (its last line, {ignored[:200]!r}, was no answer to the state)"
            self.drop(cause)
            raise
        action, lifted = read_action(answer, state, self._seat)
        if lifted and not self._pool.has_warned:
            self._pool.has_warned = True
            logging.getLogger("arena").warning(
                "%s: %r is below the minimum raise; such raises are lifted to it, as the "
                "competition's dealer does",
                self._agent.name,
                answer[:80],
            )
        return action

    def drop(self, cause: str | None) -> None:
        if self._bot:
            self._pool.discard(self._bot, cause)
            self._bot, self._failure = None, BotError(cause)
