"""Steps per CPU-second of the PettingZoo and Gymnasium environments, heads-up, with random play.

The peer is PettingZoo's own no-limit hold'em, from the extra `bench`.
"""

import numpy as np
from pettingzoo.classic import texas_holdem_no_limit_v6
from timing import versus

from arena import PolicyAgent
from arena.env import holdem_v0
from arena.env.gym import HoldemEnv, HoldemVectorEnv

RNG = np.random.default_rng(1)


class Uniform(PolicyAgent):
    def policy(self, observations, masks):
        return masks


def any_legal(masks):
    return (RNG.random(masks.shape) * masks).argmax(axis=-1)


def aec(env, decisions):
    done = 0
    while done < decisions:
        env.reset()
        for _ in env.agent_iter():
            seen, _, terminated, _, _ = env.last()
            env.step(None if terminated else any_legal(seen["action_mask"]))
            done += not terminated
    return done


def single(env, steps):
    _, info = env.reset()
    for _ in range(steps):
        _, _, terminated, _, info = env.step(any_legal(info["action_mask"]))
        if terminated:
            _, info = env.reset()
    return steps


def vector(envs, steps):
    _, info = envs.reset()
    for _ in range(steps):
        info = envs.step(any_legal(info["action_mask"]))[-1]
    return steps * envs.num_envs


if __name__ == "__main__":
    peer, ours, one = texas_holdem_no_limit_v6.env(), holdem_v0.env(), HoldemEnv("@random")
    simulated, batched = (
        HoldemVectorEnv(1024, opponent, autoreset_mode="SameStep")
        for opponent in ("@random", Uniform)
    )
    rows = {
        "holdem_v0": lambda: aec(ours, 5000),
        "HoldemEnv against @random": lambda: single(one, 1000),
        "HoldemVectorEnv, 1,024 tables, @random": lambda: vector(simulated, 10),
        "HoldemVectorEnv, 1,024 tables, PolicyAgent": lambda: vector(batched, 100),
    }
    for label, work in rows.items():
        versus(label, work, lambda: aec(peer, 500), "texas_holdem_no_limit_v6")
