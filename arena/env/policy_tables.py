"""A learner among `PolicyAgent`s, with no Python code per table."""

import numpy as np
from numpy.typing import NDArray

from arena.env.learner_tables import Actions, Flags, LearnerTables
from arena.env.policy_agent import PolicyAgent, encoder_of, plays_in_batches
from arena.env.tables import Tables
from arena.errors import InputError, RunError
from arena.game.state import GameState
from arena.simulation.agent import Agent


def can_batch(agent: Agent, tables: Tables) -> bool:
    """Whether the agent's `policy` takes these tables' own observations and actions."""
    if not plays_in_batches(agent):
        return False
    theirs, ours = encoder_of(agent), tables.encoder
    return (theirs.bets, theirs.layout) == (ours.bets, ours.layout)


class PolicyTables(LearnerTables):
    def _restart(self) -> None:
        seats = [seat for seat in range(self.tables.seats) if seat != self.seat]
        agents = self.opponents.new_agents(len(seats))
        self._agents = dict(zip(seats, filter(plays_in_batches, agents), strict=True))
        self.over[:] = False  # so that the first hands are dealt anew

    def _advance(self, dealing: Flags, playing: Flags, actions: Actions) -> None:
        if (unfinished := dealing & ~self.over).any():  # the others have their next hand already
            self._step = self.tables.reset(where=unfinished)
        self.over = self.over & ~dealing
        if playing.any():
            self._act(actions, playing)
        while (due := ~self.over & (self._step.seats != self.seat)).any():
            self._act(self._opponents_actions(due), due)

    def _act(self, actions: Actions, where: Flags) -> None:
        step = self._step = self.tables.step(actions, where=where)
        self.over = self.over | step.done
        self.profits = np.where(step.done, step.rewards[:, self.seat], self.profits)

    def _opponents_actions(self, due: Flags) -> Actions:
        weights = np.ones(self._step.masks.shape)
        for seat, agent in self._agents.items():
            rows = np.flatnonzero(due & (self._step.seats == seat))
            for start in range(0, len(rows), agent.max_batch):
                batch = rows[start : start + agent.max_batch]
                weights[batch] = self._ask(agent, batch)
        try:
            return self.tables.sample(weights)
        except InputError as error:
            raise RunError(f"an opponent's policy failed: {error}") from None

    def _ask(self, agent: PolicyAgent, rows: NDArray[np.intp]) -> NDArray[np.float64]:
        masks = self._step.masks[rows]
        weights = np.asarray(agent.policy(self._step.observations[rows], masks), np.float64)
        if weights.shape != masks.shape:
            raise RunError(f"{agent.name} returned the shape {weights.shape}, not {masks.shape}")
        return weights

    def _decisions(self) -> tuple[NDArray[np.float32], Flags]:
        return self._step.observations.copy(), self._step.masks.copy()

    def state(self, table: int) -> GameState:
        final = self.tables.final_state(table) if self.over[table] else None
        return final or self.tables.state(table)
