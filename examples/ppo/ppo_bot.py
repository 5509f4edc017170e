"""The network that train.py trains, and its seat. It needs NumPy alone.

train.py copies this file beside the weights, so that the folder is a whole bot.
"""

from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from arena import PolicyAgent
from arena.env import Encoder

Array: TypeAlias = Any  # NumPy's, or JAX's while training
Layers: TypeAlias = list[tuple[Array, Array]]

BETS = "50%,100%,2.5x"
PARTS = Encoder(BETS, hand_strength=True).layout

# Matrices that count a set of cards by rank, by suit, and within each straight.
BY_RANK = np.repeat(np.eye(13, dtype="f4"), 4, axis=1)
BY_SUIT = np.tile(np.eye(4, dtype="f4"), 13)
STRAIGHTS = np.array([np.roll([1] * 5 + [0] * 8, low) for low in range(-1, 9)], "f4")
AT_LEAST = np.triu(np.ones((13, 13), "f4"))  # counts each rank together with those above it


def features(observations: Array) -> Array:
    """The network's inputs. They treat all suits alike, and spell out what is slow to learn."""
    # In here a decision is a column, because NumPy is slow to reduce short rows.
    part = {name: observations[:, columns].T for name, columns in PARTS.items()}
    hole, board = BY_RANK @ part["hole"], BY_RANK @ part["board"]
    hole_suits, board_suits = BY_SUIT @ part["hole"], BY_SUIT @ part["board"]
    hole_above, board_above = AT_LEAST @ hole, AT_LEAST @ board
    pairs = (hole > 0) & (hole + board > 1)  # the ranks that a hole card pairs
    overcards = np.where(pairs, board_above - board, 5).min(axis=0)
    flush = ((hole_suits > 0) * (hole_suits + board_suits)).max(axis=0)
    straights, board_straights = STRAIGHTS @ (hole + board > 0), STRAIGHTS @ (board > 0)
    draws = (straights == 4) & (board_straights < 4)
    own, sizes = part["history"][0::4], part["history"][3::4]  # of four raises per street
    inputs = [
        hole_above > 0,
        hole_above > 1,
        board_above[6:] > 0,
        hole.max(axis=0) == 2,
        hole_suits.max(axis=0) == 2,
        pairs.sum(axis=0),
        draws.sum(axis=0).clip(max=2),
        *(overcards <= count for count in (0, 1, 2)),
        *(flush >= count for count in (3, 4, 5)),
        *(board.max(axis=0) >= count for count in (2, 3)),
        *(board_suits.max(axis=0) >= count for count in (3, 4)),
        *(board_straights.max(axis=0) >= count for count in (3, 4)),
        part["strength"],
        part["street"],
        part["position"][0],  # the button
        np.log1p(100 * part["betting"][:2]) / 2,  # the pot and the call, from big blinds
        3 * part["betting"][3:6],  # pot odds, stack to pot, raises
        2 * (sizes * own).reshape(4, 4, -1).sum(axis=1),
        2 * (sizes * (1 - own)).reshape(4, 4, -1).sum(axis=1),
    ]
    return np.vstack(inputs, dtype="f4").T.copy()


def choices(observations: Array, masks: Array) -> Array:
    """The legal actions, without all-ins of over twice the pot, which swamp training with noise."""
    is_deep = observations[:, PARTS["betting"]][:, 4] > 2 / 3  # stack / (stack + pot)
    return np.column_stack([masks[:, :-1], masks[:, -1] & ~is_deep])


def forward(layers: Layers, inputs: Array) -> Array:
    """A perceptron with ReLUs, in operators only, so that JAX can run it too."""
    for weights, biases in layers[:-1]:
        inputs = (inputs @ weights + biases).clip(min=0)
    weights, biases = layers[-1]
    return inputs @ weights + biases


def probabilities(layers: Layers, inputs: Array, masks: Array) -> Array:
    logits = np.where(masks, forward(layers, inputs), -np.inf)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


class PpoBot(PolicyAgent):
    bets = BETS
    hand_strength = True

    def __init__(self) -> None:
        folder = Path(__file__).resolve().parent
        self.name = folder.name
        with np.load(folder / "weights.npz") as file:
            arrays = list(file.values())
        self.layers = list(zip(arrays[::2], arrays[1::2], strict=True))

    def policy(self, observations: Array, masks: Array) -> Array:
        return probabilities(self.layers, features(observations), choices(observations, masks))
