"""PolicyAgents for tests."""

import numpy as np

from arena import PolicyAgent
from arena.env import Encoder


class Network(PolicyAgent):
    """Random weights, so that every input matters. It calls often enough to see each street."""

    def __init__(self, seed=0, bets="50%,100%,2.5x", hand_strength=False):
        self.name, self.bets, self.hand_strength = f"Network {seed}", bets, hand_strength
        encoder, rng = Encoder(bets, hand_strength), np.random.default_rng(seed)
        self.hidden = rng.standard_normal((encoder.size, 16), np.float32)
        self.last = rng.standard_normal((16, len(encoder.actions)), np.float32) / 4

    def policy(self, observations, masks):
        weights = np.exp(np.tanh(observations @ self.hidden) @ self.last)
        weights[:, 1] *= 5
        return weights
