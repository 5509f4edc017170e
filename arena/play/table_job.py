"""The worker's side of the table: it plays the hands, and waits before every decision.

Bots run in a worker process as in any run, so one that hangs or exits cannot stop the server.
"""

import asyncio
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from arena.agents.config import AgentConfig
from arena.cards.rng import Rng
from arena.cards.stream import derive_seed
from arena.errors import RunError
from arena.game.actions import Action
from arena.game.stakes import Stakes
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.simulation.events import Event, FailedAction, GameStart
from arena.simulation.historian import Historian
from arena.simulation.notes import Notes
from arena.workers.job import Hand, Job, JobTable, PlayOptions, Runner, Seating

USER = 0  # the user's seat


class Request(NamedTuple):
    """Start a hand, or let the seat to act make its decision."""

    hand: int
    starts: bool = False
    action: Action | None = None  # the user's, if it is their turn


class Reply(NamedTuple):
    state: GameState  # at the next decision, or at the end
    error: str | None  # why the decision just made failed
    notes: Notes | None  # at the end


class UserSeat(Agent):
    """Plays the action that came with the request."""

    action: Action

    async def act(self, hand_id: int, state: GameState) -> Action:
        return self.action


class _Pauser(Historian):
    """Holds the table before each decision, and between hands, until the next request."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self.paused: asyncio.Queue[Reply] = asyncio.Queue()
        self.resumed = asyncio.Event()
        self._final: GameState | None = None
        self._notes: Notes | None = None
        self._error: str | None = None
        self._decisions = -1  # made so far, when the table last paused

    def record(self, final: GameState, seating: Seating, hand_id: int, seed: int) -> None:
        self._final, self._decisions = final, -1
        self._notes = self._runner.notes

    async def record_action(self, hand_id: int, state: GameState, event: Event) -> None:
        if isinstance(event, FailedAction):
            self._error = event.error
        elif isinstance(event, GameStart) and self._final is not None:
            await self._pause(self._final, self._notes)
        else:
            ahead = state.advance()
            if ahead.to_act is not None and len(ahead.actions) > self._decisions:
                self._decisions = len(ahead.actions)
                await self._pause(ahead)

    async def _pause(self, state: GameState, notes: Notes | None = None) -> None:
        self.paused.put_nowait(Reply(state, self._error, notes))
        self._error = None
        self.resumed.clear()
        await self.resumed.wait()


class TableJob(Job[Reply | None]):
    """Unlike other jobs it keeps its place between chunks. The chunk () only opens the bots."""

    attempts = 1  # half of a hand cannot be played again
    _playing: tuple[_Pauser, "asyncio.Task[None]"] | None = None
    _user: Agent

    def __init__(
        self, configs: Sequence[AgentConfig], play_options: PlayOptions, stakes: Stakes, seed: int
    ) -> None:
        super().__init__(configs, play_options)
        self.stakes, self.seed = stakes, seed

    def hand(self, number: int) -> Hand:
        """Stacks are drawn afresh for each hand, and the user has the button in the first."""
        rng = Rng(derive_seed(self.seed, number))
        drawn = self.stakes.draw(rng)
        first = GameState.from_rules(drawn.rules, drawn.stacks, (number - 1) % drawn.seats)
        return first, tuple(range(first.seats)), number, rng.getrandbits(63)

    def on_seated(self, table: JobTable, seating: Seating, agents: Sequence[Agent]) -> None:
        self._user = agents[USER]

    async def play(self, chunk: Request | tuple[()], runner: Runner) -> Reply | None:
        if not isinstance(chunk, Request):
            return None
        if self._playing is None:
            if not chunk.starts:  # this worker replaces one that died in the middle of the hand
                raise RunError("The bots' process ended")
            hands: Iterator[Hand] = map(self.hand, count(chunk.hand))
            pauser = _Pauser(runner)
            table = asyncio.create_task(runner.play([hands], pauser.record, [pauser]))
            self._playing = pauser, table
        elif chunk.action is not None:
            vars(self._user)["action"] = chunk.action
        pauser, table = self._playing
        pauser.resumed.set()
        reply = asyncio.create_task(pauser.paused.get())
        await asyncio.wait([reply, table], return_when=asyncio.FIRST_COMPLETED)
        if table.done():  # the hands never run out, so it has failed
            reply.cancel()
            table.result()
        return reply.result()
