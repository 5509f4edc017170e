"""The cards of a spot: each player's hands, and the boards to come with suits merged."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.cards.ranges import COMBOS
from arena.cards.suits import Renaming, rename, renamed_combos, symmetries
from arena.solvers.postflop.kernels import LANES, NO_CARD
from arena.solvers.postflop.ranking import rank_hands

SAME_SUITS = (0, 1, 2, 3)
COMBO_CARDS = np.array(COMBOS, np.uint8)

Weights: TypeAlias = NDArray[np.float64]


def free_of(cards: Sequence[int]) -> NDArray[np.bool_]:
    """Which of `COMBOS` hold none of these cards."""
    free = np.ones(NO_CARD, bool)
    free[list(cards)] = False
    return free.take(COMBO_CARDS[:, 0]) & free.take(COMBO_CARDS[:, 1])


def weight_faced(weights: Weights) -> Weights:
    """For each of `COMBOS`, the weight of an opponent's range that shares no card with it."""
    by_card = np.bincount(COMBO_CARDS.ravel(), weights.repeat(2), NO_CARD)
    blocked = by_card.take(COMBO_CARDS[:, 0]) + by_card.take(COMBO_CARDS[:, 1]) - weights
    total = weights.sum()
    return np.where(blocked < total * (1 - 1e-12), total - blocked, 0)


class Hands:
    """The combos that a player can hold, padded with empty hands to whole blocks of `LANES`."""

    def __init__(self, weights: Weights) -> None:
        self.combos = np.flatnonzero(weights)
        self.count = len(self.combos)
        self.width = -(-self.count // LANES) * LANES
        self.cards = np.full((self.width, 2), NO_CARD, np.uint8)
        self.cards[: self.count] = COMBO_CARDS[self.combos]
        self.weights = np.zeros(self.width, np.float32)
        self.weights[: self.count] = weights[self.combos]
        self.index_of = np.full(len(COMBOS), -1, np.int16)
        self.index_of[self.combos] = np.arange(self.count)

    def twins_in(self, other: "Hands") -> NDArray[np.int16]:
        """For each hand, the index of the same two cards in `other`, or -1."""
        twins = np.full(self.width, -1, np.int16)
        twins[: self.count] = other.index_of[self.combos]
        return twins

    def masks(self) -> NDArray[np.float32]:
        """For each card, a row that is 0 for the hands that hold it and 1 for the others."""
        masks = np.ones((NO_CARD + 1, self.width), np.float32)
        masks[self.cards.T, np.arange(self.width)] = 0
        return masks

    def leaders(self, renamings: Sequence[Renaming]) -> NDArray[np.int16]:
        """For each hand, the first of the hands that these renamings turn it into."""
        leaders = np.arange(self.width, dtype=np.int16)
        images = [renamed_combos(suits)[self.combos] for suits in renamings]
        leaders[: self.count] = self.index_of[np.min(images, axis=0)]
        return leaders


class Runout(NamedTuple):
    dealt: tuple[int, ...]
    """The cards since the start of the spot."""
    chance: float
    """Of the last card or one interchangeable with it, given both players' hands."""
    renamings: Sequence[Renaming]
    """Those that change neither the ranges, nor the first board, nor any card dealt since."""
    next_boards: range
    """Places in the next street's list."""


class Runouts:
    """Of cards that differ only in interchangeable suits, one is dealt and stands for all."""

    def __init__(self, board: Sequence[int], weights: Sequence[Weights]) -> None:
        """The weights are 0 for combos that clash with `board`, and at most 1."""
        self.board, self.weights = tuple(board), weights
        self.hands = Hands(weights[0]), Hands(weights[1])
        renamings = [
            suits
            for suits in (symmetries(board) if len(board) < 5 else [SAME_SUITS])
            if suits == SAME_SUITS
            or all(np.array_equal(each, each[renamed_combos(suits)]) for each in weights)
        ]
        self.streets = [[Runout((), 1, renamings, range(0))]]
        for _ in range(5 - len(board)):
            earlier = self.streets[-1]
            later: list[Runout] = []
            for place, each in enumerate(earlier):
                first = len(later)
                later += self._deal(each)
                earlier[place] = each._replace(next_boards=range(first, len(later)))
            self.streets.append(later)

    def _deal(self, board: Runout) -> list[Runout]:
        deck = [card for card in range(NO_CARD) if card not in self.board + board.dealt]
        kept = [[suits for suits in board.renamings if suits[suit] == suit] for suit in range(4)]
        images = [{suits[suit] for suits in board.renamings} for suit in range(4)]
        return [
            Runout((*board.dealt, card), len(alike) / (len(deck) - 4), kept[card & 3], range(0))
            for card in deck
            if card & 3 == min(alike := images[card & 3])
        ]

    @cached_property
    def rankings(self) -> list[NDArray[np.uint32]]:
        boards = [self.board + each.dealt for each in self.streets[-1]]
        return [rank_hands(hands.cards, boards) for hands in self.hands]

    @cached_property
    def _places(self) -> dict[tuple[int, ...], int]:
        return {each.dealt: place for street in self.streets for place, each in enumerate(street)}

    def find(self, dealt: Sequence[int]) -> tuple[int, Renaming]:
        """The place of the board that stands for these cards, and the renaming that gives it."""
        return next(
            (self._places[renamed], suits)
            for suits in self.streets[0][0].renamings
            if (renamed := tuple(rename(dealt, suits))) in self._places
        )
