"""Sampled heads-up equity at 1,000 trials a call, against eval7. Rates are trials a CPU-second."""

import random

import eval7
from timing import versus

from arena import equity, equity_vs_unknown
from arena.cards.card import DECK
from arena.cards.ranges import CLASSES

TRIALS = 1000
DEALER = random.Random(1)


def calls(count, call):
    def work():
        for index in range(count):
            call(index)
        return count * TRIALS

    return work


def eval7_calls(hand, villain, board=()):
    hand, board = [*map(eval7.Card, hand)], [*map(eval7.Card, board)]
    villain = eval7.HandRange(villain)
    return calls(1000, lambda _: eval7.py_hand_vs_range_monte_carlo(hand, villain, board, TRIALS))


def our_calls(villain):
    return calls(10_000, lambda seed: equity(["AsKd", villain], trials=TRIALS, seed=seed))


def unseen_flop(_):
    """Fresh cards, so that the cache hardly ever answers. Drawing them is timed too."""
    cards = DEALER.sample(DECK, 5)
    equity_vs_unknown(cards[:2], cards[2:], 1, TRIALS)


if __name__ == "__main__":
    hand, anything, tight = ("As", "Kd"), ",".join(CLASSES), "22+,A2s+,KTs+,ATo+"
    versus("equity: a hand against any", our_calls("random"), eval7_calls(hand, anything), "5")
    versus("equity: a hand against a range", our_calls(tight), eval7_calls(hand, tight), "no aim")
    on_a_flop = eval7_calls(hand, anything, ("Qs", "7h", "2c"))
    versus("equity_vs_unknown: on a flop", calls(10_000, unseen_flop), on_a_flop, "5")
