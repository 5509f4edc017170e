"""Train a heads-up bot with PPO, against itself and a pool of its past selves.

python examples/ppo/train.py -o ppo
arena duel ppo @pot_control
"""

import argparse
import math
import secrets
import shlex
import sys
from collections import deque
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rich.console import Console
from rich.progress import Progress

from arena import Tables

try:
    import jax
    import jax.numpy as jnp
    import optax
except ImportError:
    sys.exit(
        "error: this needs the extra 'learn'. In the checkout, run: pip install '.[learn]' "
        "(elsewhere: pip install 'holdem-arena[learn]')"
    )

sys.path.insert(0, str(Path(__file__).parent))  # also when run with -m
import ppo_bot
from ppo_bot import BETS, PARTS, Array, Layers, choices, features, forward, probabilities

TABLES = 2048  # each plays one hand per iteration
HIDDEN = [64, 64]
MINIBATCH = 1024
ACTOR_RATE, CRITIC_RATE = 1e-3, 3e-3  # both fall to zero
CLIP = 0.2  # how far one iteration may move an action's probability
LAMBDA = 0.3  # 0 trusts the critic's next estimate, and 1 only the hand's result
PRIOR = np.array([-0.5, 0, -0.3, -1, -0.7, -1.5], "f4")  # logits: fold, call, BETS, all-in
FIRST_PULL, LAST_PULL = 0.2, 0.02  # towards the prior, in pots
POOL_SIZE, POOL_EVERY, POOL_SHARE = 20, 25, 0.25  # past selves, iterations apart, share of tables
SURPRISE = 0.007  # a past self's extra chance of each legal action


class Networks(NamedTuple):
    actor: Layers
    critic: Layers  # what the seat gains from here on, in pots


class Decisions(NamedTuple):
    inputs: Array
    masks: Array
    actions: Array
    chances: Array  # of the actions, when they were taken
    advantages: Array
    returns: Array
    pots: Array


def new_layers(rng: np.random.Generator, inputs: int, outputs: Array) -> Layers:
    """A network that starts out close to these outputs, whatever its inputs."""
    *hidden, (weights, _) = (
        (rng.normal(0, (2 / rows) ** 0.5, (rows, columns)).astype("f4"), np.zeros(columns, "f4"))
        for rows, columns in pairwise([inputs, *HIDDEN, len(outputs)])
    )
    return [*hidden, (weights / 100, np.array(outputs, "f4"))]


def play(tables: Tables, networks: Networks, past_self: Layers) -> tuple[Decisions, float]:
    """One hand at each table. Returns the learner's decisions, and its mean against `past_self`."""
    step, playing = tables.reset(), np.ones(TABLES, bool)
    has_past_self = np.arange(TABLES) < POOL_SHARE * TABLES  # in seat 1
    profits, turns = np.zeros((TABLES, 2), "f4"), []
    while playing.any():
        rows = np.flatnonzero(playing)
        seen, seats = step.observations[rows], step.seats[rows]
        inputs, masks = features(seen), choices(seen, step.masks[rows])
        past = has_past_self[rows] & (seats == 1)
        chances = np.ones(step.masks.shape, "f4")
        chances[rows] = probabilities(networks.actor, inputs, masks)
        chances[rows[past]] = probabilities(past_self, inputs[past], masks[past]) + SURPRISE
        actions = tables.sample(chances)
        # In big blinds: the pot, and what the seat has paid into it.
        pots, paid = 100 * seen[:, PARTS["betting"]][:, 0], 100 * seen[:, PARTS["seats"]][:, 3]
        turn = rows, seats, pots, paid, inputs, masks, actions[rows], chances[rows, actions[rows]]
        turns.append([column[~past] for column in turn])
        step = tables.step(actions, where=playing)
        profits += step.rewards
        playing &= ~step.done
    return scored(turns, profits, networks.critic), float(profits[has_past_self, 0].mean())


def scored(turns: list[list[Array]], profits: Array, critic: Layers) -> Decisions:
    """Going backwards, each seat's return mixes its result with the critic's later estimates.

    Measuring in pots keeps the rare big ones from drowning out all the others.
    """
    expected, parts = profits.copy(), []
    for rows, seats, pots, paid, inputs, *choice in reversed(turns):
        values = forward(critic, inputs)[:, 0].clip(0, 6)  # a fold gains 0, and no hand over 6 pots
        returns = (expected[rows, seats] + paid) / pots
        parts.append((inputs, *choice, returns - values, returns, pots))
        expected[rows, seats] = (LAMBDA * returns + (1 - LAMBDA) * values) * pots - paid
    return Decisions(*map(np.concatenate, zip(*parts, strict=True)))


def loss(networks: Networks, batch: Decisions, pull: float) -> Array:
    logs = jax.nn.log_softmax(jnp.where(batch.masks, forward(networks.actor, batch.inputs), -1e9))
    ratios = jnp.exp(jnp.take_along_axis(logs, batch.actions[:, None], 1)[:, 0]) / batch.chances
    clipped = jnp.clip(ratios, 1 - CLIP, 1 + CLIP)
    gain = jnp.minimum(ratios * batch.advantages, clipped * batch.advantages)
    from_prior = (jnp.exp(logs) * (logs - PRIOR)).sum(axis=1)
    errors = forward(networks.critic, batch.inputs)[:, 0] - batch.returns
    # Small pots are valued by the bigger ones that follow, so those must be right first.
    return (pull * from_prior - gain).mean() + jnp.average(errors**2, weights=batch.pots)


@jax.jit
def update(networks: Networks, moments: Any, batch: Decisions, done: float) -> tuple[Networks, Any]:
    """One step of Adam, when the share `done` of the training is over."""
    gradients = jax.grad(loss)(networks, batch, FIRST_PULL ** (1 - done) * LAST_PULL**done)
    steps, moments = optax.scale_by_adam().update(gradients, moments)

    def moved(layers: Layers, by: Layers, rate: float) -> Any:
        return jax.tree.map(lambda old, step: old - rate * (1 - done) * step, layers, by)

    actor = moved(networks.actor, steps.actor, ACTOR_RATE)
    return Networks(actor, moved(networks.critic, steps.critic, CRITIC_RATE)), moments


def train(iterations: int, seed: int) -> Iterator[tuple[Layers, float]]:
    """After each iteration, the actor and its big blinds per hand against a past self."""
    rng = np.random.default_rng(seed)
    tables = Tables(TABLES, bets=BETS, hand_strength=True, seed=seed)
    inputs = features(tables.reset().observations).shape[1]
    networks = Networks(new_layers(rng, inputs, PRIOR), new_layers(rng, inputs, [0.5]))
    moments, pool = optax.scale_by_adam().init(networks), deque([networks.actor], POOL_SIZE)
    for iteration in range(iterations):
        decisions, against_pool = play(tables, networks, pool[rng.integers(len(pool))])
        order = rng.permutation(len(decisions.actions))
        for rows in order[len(order) % MINIBATCH :].reshape(-1, MINIBATCH):
            batch = Decisions(*(column[rows] for column in decisions))
            networks, moments = update(networks, moments, batch, iteration / iterations)
        networks = jax.device_get(networks)
        if (iteration + 1) % POOL_EVERY == 0:
            pool.append(networks.actor)
        yield networks.actor, against_pool


def main(folder: Path, hands: int, seed: int) -> None:
    """Ctrl-C ends the training early, and still saves the bot."""
    iterations, results = math.ceil(hands / TABLES), deque[float](maxlen=100)
    actor: Layers = []
    print(f"seed {seed}", file=sys.stderr)
    try:
        with Progress(console=Console(stderr=True)) as progress:
            task = progress.add_task("Training", total=iterations)
            for latest, result in train(iterations, seed):
                actor = latest
                results.append(result)
                rate = f"{np.mean(results):+.2f} bb per hand against its past selves"
                progress.update(task, advance=1, description=rate)
    finally:
        if actor:
            np.savez(folder / "new-weights.npz", *chain(*actor))
            (folder / "new-weights.npz").replace(folder / "weights.npz")  # whole or not at all
            (folder / "ppo_bot.py").write_bytes(Path(ppo_bot.__file__).read_bytes())
            print(f"Saved. Try: arena duel {shlex.quote(str(folder))} @pot_control")


def count(text: str) -> int:
    """A number from 1, such as 40000, 40,000, 40k or 2M."""
    digits = text.lower().replace(",", "").replace("k", "e3").replace("m", "e6")
    if not 1 <= float(digits) < math.inf:
        raise ValueError(text)
    return round(float(digits))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "-o", "--output-dir", type=Path, required=True, help="the folder to save the bot in"
    )
    parser.add_argument("-n", "--hands", type=count, default="2M", help="default: 2M")
    parser.add_argument("-s", "--seed", type=int, default=secrets.randbits(32), help="default: new")
    parser.add_argument("--force", action="store_true", help="replace a bot that is in the folder")
    given = parser.parse_args()
    if not 0 <= given.seed < 2**64:
        parser.error("--seed must be from 0 to 2**64 - 1")
    for name in ("weights.npz", "ppo_bot.py"):
        if (given.output_dir / name).exists() and not given.force:
            parser.error(f"{given.output_dir / name} already exists: replace it with --force")
    try:
        given.output_dir.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(f"{given.output_dir} cannot be the output directory: {error.strerror}")
    try:
        main(given.output_dir, given.hands, given.seed)
    except KeyboardInterrupt:
        sys.exit(130)
