"""Deep Q-learning of push/fold by self-play. The only module that imports JAX and Optax.

One network plays both seats. It sees its own cards and what each hand paid, never the solution.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from arena.cards.ranges import COMBO_CLASSES
from arena.solvers.pushfold.network import (
    CLASS_INPUTS,
    LAYER_SIZES,
    MAX_STACK,
    MIN_STACK,
    Array,
    PushFoldNetwork,
    all_in_chance,
    q_values,
    reward_unit,
)
from arena.solvers.pushfold.table import matchup_counts, matchup_edges

GROUPS, GROUP_SIZE = 32, 16
TABLES = GROUPS * GROUP_SIZE  # hands dealt to each seat in a step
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
        self._adam = optax.adam(
            optax.warmup_cosine_decay_schedule(
                0, LEARNING_RATE, steps // 20, steps + 1, FINAL_LEARNING_RATE, exponent=1.6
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
        classes = self._rng.choice(np.array(COMBO_CLASSES, np.int32), (steps, 2 * TABLES))
        draws = self._rng.random((steps, GROUPS + 2 * TABLES + BATCH), dtype=np.float32)
        self._learner = self._run(self._learner, (classes, draws))

    def network(self) -> PushFoldNetwork:
        layers = [(np.array(weights), np.array(biases)) for weights, biases in self._learner.layers]
        return PushFoldNetwork(layers, self._ante)

    def _step(self, learner: _Learner, luck: tuple[Array, Array]) -> tuple[_Learner, None]:
        classes, draws = luck
        stack_draws, action_draws, replay_draws = jnp.split(draws, [GROUPS, GROUPS + 2 * TABLES])
        exploration = FINAL_EXPLORATION + (1 - FINAL_EXPLORATION) * jnp.exp(
            -20 * learner.step / self._steps
        )
        decisions = self._play(learner.layers, classes, stack_draws, action_draws, exploration)
        start = learner.step % MEMORY_STEPS * len(decisions)
        memory = jax.lax.dynamic_update_slice_in_dim(learner.memory, decisions, start, axis=0)
        remembered = jnp.minimum(learner.step + 1, MEMORY_STEPS) * len(decisions)
        batch = memory[(replay_draws * remembered).astype(int)]
        gradients = jax.grad(_squared_error)(learner.layers, batch)
        updates, optimiser = self._adam.update(gradients, learner.optimiser)
        layers = optax.apply_updates(learner.layers, updates)
        return _Learner(layers, optimiser, memory, learner.step + 1), None

    def _play(
        self, layers: Any, classes: Array, stack_draws: Array, draws: Array, exploration: Array
    ) -> Array:
        """Decide for each hand, the small blinds' first, and return the rows to remember."""
        # A margin on both sides keeps the first and last stack off the edge of what was learnt.
        group_stacks = (MIN_STACK - 0.5) + (MAX_STACK - MIN_STACK + 1.5) * stack_draws
        stacks = jnp.tile(jnp.repeat(group_stacks, GROUP_SIZE), 2)
        seats = jnp.repeat(jnp.arange(2.0), TABLES)
        greedy = all_in_chance(layers, _cards(classes), seats, stacks)
        actions = draws < exploration / 2 + (1 - exploration) * greedy
        gains, faced = self._round_robin(classes, greedy, group_stacks[:, None, None])
        rewards = actions * gains / reward_unit(stacks)  # what was posted is spent: a fold pays 0
        return jnp.stack([classes, seats, stacks, actions, rewards, faced], axis=1, dtype="float32")

    def _round_robin(self, classes: Array, greedy: Array, stack: Array) -> tuple[Array, Array]:
        """What going all-in wins for each hand, and how often it has that choice.

        A hand meets every opposing hand of its group, which averages out luck at no cost to the
        network. It meets their greedy play, so that neither seat learns to punish experiments.
        """
        small, big = classes.reshape(2, GROUPS, GROUP_SIZE)
        pushes, calls = greedy.reshape(2, GROUPS, GROUP_SIZE)
        pairs, calls = (small[:, :, None], big[:, None, :]), calls[:, None, :]
        met = jnp.asarray(_card_removal(), "float32")[pairs]
        showdown = stack * jnp.asarray(matchup_edges(), "float32")[pairs]
        small_posted, big_posted = (jnp.minimum(blind + self._ante, stack) for blind in (0.5, 1))
        pushing = small_posted + calls * showdown + (1 - calls) * big_posted
        pushed = met * pushes[:, :, None]
        won = jnp.stack([(met * pushing).mean(2), (pushed * (big_posted - showdown)).mean(1)])
        faced = jnp.stack([met.mean(2), pushed.mean(1)])
        return (won / jnp.maximum(faced, 1e-9)).ravel(), faced.ravel()


def _card_removal() -> Array:
    """The share of pairs of hands from two classes that can be dealt from one deck."""
    sizes = np.bincount(COMBO_CLASSES)
    return matchup_counts() / np.outer(sizes, sizes)


def _cards(classes: Array) -> Array:
    return jnp.asarray(CLASS_INPUTS)[classes.astype(int)]


def _squared_error(layers: Any, batch: Array) -> Array:
    """The reward ends the hand, so it is the whole target: there is no next state to discount."""
    classes, seats, stacks, actions, rewards, faced = batch.T
    fold, all_in = q_values(layers, _cards(classes), seats, stacks).T
    return jnp.mean(faced * (jnp.where(actions, all_in, fold) - rewards) ** 2)
