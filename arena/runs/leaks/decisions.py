"""A decision as a leak sees it: the spot, from what the bot could see, and what it did there.

Each trait is a number on a scale, so that a habit can cover a span of neighbouring levels.
"""

from enum import IntEnum
from typing import NamedTuple

from arena.cards.ranges import CLASSES, COMBO_CLASSES, parse_range


class Faced(IntEnum):
    # Before the flop:
    FIRST_IN = 0
    LIMP = 1
    OPTION = 2  # nobody has raised, and the bot may check its blind
    OPEN_RAISE = 3
    RERAISE = 4
    PREFLOP_ALL_IN = 5
    # After it:
    FIRST_TO_ACT = 6
    CHECK = 7
    SMALL_BET = 8
    MEDIUM_BET = 9
    LARGE_BET = 10
    RAISE = 11
    ALL_IN = 12


class Place(IntEnum):
    # Before the flop:
    EARLY = 0
    MIDDLE = 1
    CUTOFF = 2
    BUTTON = 3
    SMALL_BLIND = 4
    BIG_BLIND = 5
    # After it:
    OUT_OF_POSITION = 6
    IN_POSITION = 7


class Holding(IntEnum):
    """What the bot's own cards add to the board."""

    NOTHING = 0
    ACE_HIGH = 1
    DRAW = 2
    LOW_PAIR = 3
    SECOND_PAIR = 4
    TOP_PAIR = 5  # or an overpair
    TWO_PAIR_OR_TRIPS = 6
    STRAIGHT_OR_BETTER = 7


class Did(IntEnum):
    """An action. Those from TINY on are bets or raises, by size."""

    FOLD = 0
    CHECK = 1
    CALL = 2
    TINY = 3
    SMALL = 4
    MEDIUM = 5
    LARGE = 6
    HUGE = 7
    ALL_IN = 8


class Decision(NamedTuple):
    street: int
    faced: int  # a Faced
    place: int  # a Place
    was_raiser: int  # after the flop, 1 if the bot made the last raise before it
    multiway: int  # after the flop, 1 if more than two players are left
    strength: int  # a Holding, or before the flop a place in TOP_HANDS
    did: int  # a Did


# Where each size ends, from Did.TINY to Did.LARGE, and from Faced.SMALL_BET to Faced.MEDIUM_BET.
POT_SHARE_LIMITS = (0.3, 0.6, 0.9, 1.4)  # after the flop, of the pot once the bot has called
MULTIPLE_LIMITS = (2.25, 3.25, 5, 8)  # before the flop, of the bet that it raises
FACED_BET_LIMITS = (0.4, 0.8)  # of the pot before the bet


class TopHands(NamedTuple):
    percent: int
    hands: str


TOP_HANDS = (
    TopHands(100, "random"),
    TopHands(
        85,
        "22+,A2+,K2+,Q2+,J2+,T2s+,92s+,82s+,72s+,62s+,52s+,43s,T3o+,95o+,85o+,74o+,64o+,54o",
    ),
    TopHands(70, "22+,A2+,K2+,Q2+,J2s+,T2s+,94s+,84s+,74s+,64s+,54s,J4o+,T6o+,96o+,87o,76o"),
    TopHands(55, "33+,A2+,K2+,Q2s+,J4s+,T6s+,96s+,86s+,76s,Q5o+,J7o+,T7o+,98o"),
    TopHands(40, "44+,A2+,K2s+,Q5s+,J7s+,T7s+,98s,K6o+,Q8o+,J9o+,T9o"),
    TopHands(30, "55+,A2s+,K5s+,Q8s+,J8s+,T9s,A4o+,K8o+,Q9o+,JTo"),
    TopHands(20, "55+,A4s+,K9s+,Q9s+,JTs,A8o+,KTo+,QTo+"),
    TopHands(12, "77+,A8s+,KTs+,QJs,ATo+,KJo+"),
    TopHands(6, "77+,ATs+,KQs,AKo"),
    TopHands(3, "99+,AKs"),
)
"""Starting hands by their equity against two random ones. A hand is in the last that holds it."""


def _strength_of_classes() -> tuple[int, ...]:
    strengths = [0] * len(CLASSES)
    for strength, top in enumerate(TOP_HANDS):
        for combo in parse_range(top.hands):
            strengths[COMBO_CLASSES[combo]] = strength
    return tuple(strengths)


CLASS_STRENGTHS = _strength_of_classes()
"""For each of `CLASSES`, its place in TOP_HANDS."""
