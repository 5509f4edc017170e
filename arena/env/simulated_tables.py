"""A learner among any agents. Each hand is a simulation that waits in the learner's `act`."""

import asyncio
from itertools import count

import numpy as np
from numpy.typing import NDArray

from arena.cards.rng import Rng
from arena.env.learner_tables import Actions, Flags, LearnerTables
from arena.env.opponents import Opponents
from arena.env.tables import Tables
from arena.errors import InputError
from arena.game.actions import Action
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.simulation.simulation import HoldemSimulation


class Learner(Agent):
    """The learner's seat at one table. `stopped` is done at its turn, and at the hand's end."""

    state: GameState
    failure: BaseException | None = None
    _hand: asyncio.Task[None] | None = None

    async def abandon(self) -> None:
        if self._hand and self._hand.cancel():
            await asyncio.wait([self._hand])

    def begin(self, simulation: HoldemSimulation) -> None:
        self.failure, self.stopped = None, asyncio.Event()
        self._hand = asyncio.create_task(self._run(simulation))

    async def _run(self, simulation: HoldemSimulation) -> None:
        try:
            self.state = await simulation.run()
        except (Exception, SystemExit) as error:
            self.failure = error
        self.stopped.set()

    async def act(self, hand_id: int, state: GameState) -> Action:
        self.state = state
        self._answer: asyncio.Future[Action] = asyncio.get_running_loop().create_future()
        self.stopped.set()
        return await self._answer

    def answer(self, action: Action) -> None:
        self.stopped.clear()
        self._answer.set_result(action)


class SimulatedTables(LearnerTables):
    """`Tables` only draws each hand's stacks and button, unless `start` fixes them."""

    def __init__(
        self, tables: Tables, opponents: Opponents, seat: int, strict: bool, start: GameState | None
    ) -> None:
        super().__init__(tables, opponents, seat, strict)
        for config in opponents.configs:
            if (most := config.max_tables(len(tables))) and most < len(tables):
                raise InputError(
                    f"{config.name} plays at {most} of the {len(tables)} tables at once; "
                    "raise that limit in its config, or lower num_envs"
                )
        self._start = start
        self._learners = [Learner() for _ in range(len(tables))]

    def _restart(self) -> None:
        self._rng, self._hand_ids = Rng(self.tables.seed), count()
        self._seatings = [self.opponents.new_agents(self.tables.seats - 1) for _ in self._learners]
        for agents, learner in zip(self._seatings, self._learners, strict=True):
            agents.insert(self.seat, learner)

    def _advance(self, dealing: Flags, playing: Flags, actions: Actions) -> None:
        dealt, played = dealing.nonzero()[0].tolist(), playing.nonzero()[0].tolist()
        if dealt:
            self.tables.reset(where=dealing)
        self.opponents.loop.run_briefly(self._play_all(dealt, played, actions))
        for table in dealt + played:
            learner = self._learners[table]
            if learner.failure:
                raise learner.failure
            state = learner.state
            self.over[table] = state.is_complete
            if state.is_complete:
                self.profits[table] = state.profits[self.seat] / state.big_blind

    async def _play_all(self, dealt: list[int], played: list[int], actions: Actions) -> None:
        for table in dealt:
            await self._learners[table].abandon()
            self._learners[table].begin(self._new_hand(table))
        for table in played:
            learner = self._learners[table]
            learner.answer(self.tables.encoder.action(learner.state, actions[table]))
        for learner in self._learners:
            await learner.stopped.wait()

    def _new_hand(self, table: int) -> HoldemSimulation:
        return HoldemSimulation(
            self._start or self.tables.state(table).opening(),
            self._seatings[table],
            seed=self._rng.getrandbits(64),
            hand_id=next(self._hand_ids),
            strict=True,
        )

    def _decisions(self) -> tuple[NDArray[np.float32], Flags]:
        encoder = self.tables.encoder
        observations = np.empty((len(self.over), encoder.size), np.float32)
        masks = np.empty((len(self.over), len(encoder.actions)), bool)
        for table in (~self.over).nonzero()[0].tolist():
            state = self.state(table)
            observations[table], masks[table] = encoder.observe(state), encoder.mask(state)
        return observations, masks

    def state(self, table: int) -> GameState:
        return self._learners[table].state
