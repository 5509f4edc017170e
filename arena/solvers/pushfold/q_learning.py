"""Deep Q-learning of push/fold by self-play. The only module that imports JAX and Optax.

One network plays both seats. It sees its own cards and what each hand paid, never the solution.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from arena.solvers.pushfold.network import (
    CLASS_INPUTS,
    LAYER_SIZES,
    MAX_STACK,
    MIN_STACK,
    Array,
    PushFoldNetwork,
    all_in_chance,
    encode,
    q_values,
    reward_unit,
)
from arena.solvers.pushfold.table import matchup_counts, matchup_edges

TABLES = 512  # hands dealt in a step
BATCH = 1024  # decisions replayed in a step
MEMORY_STEPS = 16  # with a long memory each seat answers the other's past, and they circle
LEARNING_RATE = 6e-3
FINAL_LEARNING_RATE = 3e-6
FINAL_EXPLORATION = 0.6  # high, since the worth of a move that is not made must be known too


class _Learner(NamedTuple):
    layers: list[tuple[Array, Array]]
    optimiser: Any
    memory: Array  # rows of class, seat, stack, action, reward, and the chance of facing it
    step: Array


class SelfPlay:
    def __init__(self, steps: int, ante: float, seed: int) -> None:
        self._steps, self._ante = steps, ante
        self._rng = np.random.default_rng(seed % 2**64)
        counts = matchup_counts().ravel()
        self._matchups = np.repeat(np.arange(counts.size, dtype=np.int16), counts)
        self._adam = optax.adam(
            optax.warmup_cosine_decay_schedule(
                0, LEARNING_RATE, steps // 20, steps + 1, FINAL_LEARNING_RATE, exponent=2
            )
        )
        layers = [
            (
                jnp.asarray(self._rng.normal(0, (2 / inputs) ** 0.5, (inputs, outputs)), "float32"),
                jnp.zeros(outputs, "float32"),
            )
            for inputs, outputs in pairwise(LAYER_SIZES)
        ]
        memory = jnp.zeros((MEMORY_STEPS * 2 * TABLES, 6), "float32")
        self._learner = _Learner(layers, self._adam.init(layers), memory, jnp.int32(0))
        self._run = jax.jit(lambda learner, luck: jax.lax.scan(self._step, learner, luck)[0])

    def run(self, steps: int) -> None:
        deals = self._matchups[self._rng.integers(self._matchups.size, size=(steps, TABLES))]
        draws = self._rng.random((steps, 3 * TABLES + BATCH), dtype=np.float32)
        self._learner = self._run(self._learner, (deals.astype(np.int32), draws))

    def network(self) -> PushFoldNetwork:
        layers = [(np.array(weights), np.array(biases)) for weights, biases in self._learner.layers]
        return PushFoldNetwork(layers, self._ante)

    def _step(self, learner: _Learner, luck: tuple[Array, Array]) -> tuple[_Learner, None]:
        deals, draws = luck
        stack_draws, action_draws, replay_draws = jnp.split(draws, [TABLES, 3 * TABLES])
        exploration = FINAL_EXPLORATION + (1 - FINAL_EXPLORATION) * jnp.exp(
            -20 * learner.step / self._steps
        )
        decisions = self._play(learner.layers, deals, stack_draws, action_draws, exploration)
        start = learner.step % MEMORY_STEPS * len(decisions)
        memory = jax.lax.dynamic_update_slice_in_dim(learner.memory, decisions, start, axis=0)
        remembered = jnp.minimum(learner.step + 1, MEMORY_STEPS) * len(decisions)
        batch = memory[(replay_draws * remembered).astype(int)]
        gradients = jax.grad(_squared_error)(learner.layers, batch)
        updates, optimiser = self._adam.update(gradients, learner.optimiser)
        layers = optax.apply_updates(learner.layers, updates)
        return _Learner(layers, optimiser, memory, learner.step + 1), None

    def _play(
        self, layers: Any, deals: Array, stack_draws: Array, action_draws: Array, exploration: Array
    ) -> Array:
        """Play a hand at each table. The small blinds' decisions come first."""
        # A margin on both sides keeps the first and last stack off the edge of what was learnt.
        stacks = (MIN_STACK - 0.5) + (MAX_STACK - MIN_STACK + 1.5) * stack_draws
        classes = jnp.concatenate(jnp.divmod(deals, len(CLASS_INPUTS)))
        seats, both_stacks = jnp.repeat(jnp.arange(2.0), TABLES), jnp.tile(stacks, 2)
        greedy = all_in_chance(_q_values(layers, classes, seats, both_stacks), both_stacks)
        actions = action_draws < exploration / 2 + (1 - exploration) * greedy
        (pushes, calls), (would_push, would_call) = jnp.split(actions, 2), jnp.split(greedy, 2)
        # Folding pays 0, as what was posted is spent, and a showdown pays its equity. Each seat
        # explores against the other's greedy play, so that neither learns to punish experiments.
        showdown = stacks * jnp.asarray(matchup_edges().ravel(), "float32")[deals]
        small, big = jnp.minimum(0.5 + self._ante, stacks), jnp.minimum(1 + self._ante, stacks)
        rewards = jnp.concatenate(
            [
                jnp.where(pushes, would_call * showdown + (1 - would_call) * big + small, 0),
                jnp.where(calls, big - showdown, 0),
            ]
        )
        faced = jnp.concatenate([jnp.ones(TABLES), would_push])
        columns = classes, seats, both_stacks, actions, rewards / reward_unit(both_stacks), faced
        return jnp.stack(columns, axis=1, dtype="float32")


def _q_values(layers: Any, classes: Array, seats: Array, stacks: Array) -> Array:
    return q_values(layers, encode(jnp.asarray(CLASS_INPUTS)[classes.astype(int)], seats, stacks))


def _squared_error(layers: Any, batch: Array) -> Array:
    """The reward ends the hand, so it is the whole target: there is no next state to discount."""
    classes, seats, stacks, actions, rewards, faced = batch.T
    fold, all_in = _q_values(layers, classes, seats, stacks).T
    return jnp.mean(faced * (jnp.where(actions, all_in, fold) - rewards) ** 2)
