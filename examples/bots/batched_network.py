"""A neural network bot, whose one forward pass serves every table that is waiting.

arena compare examples/configs examples/bots/batched_network.py -n 200 --concurrency 256

Its weights are random, so it shows the plumbing and plays badly. Load your own in `open`.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from arena import Action, Agent, Batcher, Bet, Call, Fold, GameState

Floats = NDArray[np.float32]
LAYERS = (2 * 52 + 3, 1024, 1024, 1024, 3)


class BatchedNetwork(Agent):
    def __init__(self, max_batch: int = 1024) -> None:
        self.max_batch = max_batch

    async def open(self) -> Batcher[Floats, Floats]:
        rng = np.random.default_rng(0)
        weights = [
            rng.standard_normal((inputs, outputs), dtype=np.float32) * (2 / inputs) ** 0.5
            for inputs, outputs in pairwise(LAYERS)
        ]

        def forward(rows: list[Floats]) -> Floats:
            values = np.stack(rows)
            for layer in weights[:-1]:
                values = np.maximum(values @ layer, 0)
            scores: Floats = values @ weights[-1]
            return scores

        return Batcher(forward, max_size=self.max_batch)

    async def act(self, hand_id: int, state: GameState) -> Action:
        fold, call, bet = await self.shared(features(state))
        if state.can_raise and bet > max(fold, call):
            return Bet(min(max(state.min_bet, state.current_bet + state.pot), state.max_bet))
        return Fold() if state.to_call and fold > call else Call()


def features(state: GameState) -> Floats:
    row = np.zeros(LAYERS[0], dtype=np.float32)
    for card in state.hole_cards:
        row[card] = 1
    for card in state.board:
        row[52 + card] = 1
    row[-3:] = state.to_call / state.pot, state.pot / (state.pot + state.max_bet), state.raises
    return row
