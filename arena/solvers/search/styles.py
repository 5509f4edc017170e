"""The ways of playing that an opponent is assumed to mix, before any of its hands are seen.

A style answers four questions in each kind of decision with a probability: does it fold; if not,
does it raise; if so, is that a shove; if not, is it an overbet? What the opponent is seen to do
then moves both these numbers and the weight of each style (opponent_model.pyx).
"""

from collections.abc import Callable
from itertools import pairwise, product
from typing import NamedTuple, TypeAlias

from arena.solvers.search.boards import EDGES

Answers: TypeAlias = tuple[float, float, float, float]

PRICE_LIMITS = (0.0, 0.42, 0.85, 1.6, 5.0)
"""The limits between prices: the amount owed, over the pot before the bet that it answers."""


class DecisionKind(NamedTuple):
    """A kind of decision, whatever the cards."""

    street: int
    stage: int  # raises so far, up to 2; with nothing owed, whether anyone has acted
    price: int  # 0 is free, 5 is above the last of PRICE_LIMITS
    crowd: int  # preflop: 2, 3-4 or more players; later: 2 in a small pot, 2 in a big one, more


KINDS = tuple(DecisionKind(*parts) for parts in product(range(4), range(3), range(6), range(3)))


RIGID = 0.8
"""How far players judge a hand against `usual_range`, rather than against their range just now.

At 0, one who folds half of the time would fold half of even the strongest range.
"""


def usual_range(kind: DecisionKind) -> list[float]:
    """Each bucket's share of the hands that reach a decision. Raises and big pots leave fewer."""
    strength = 1.0
    if kind.stage == 2:
        strength *= 1.5 if kind.street else 2.2
    if kind.street and kind.crowd == 1:
        strength *= 1.5
    return [high**strength - low**strength for low, high in pairwise([0, *EDGES.tolist(), 1])]


class Style(NamedTuple):
    weight: float  # relative
    noise: float  # the share of its decisions that ignore its cards
    answers: Callable[[DecisionKind], Answers]
    group: Callable[[DecisionKind], int]  # what is seen in one kind also tells about its group
    group_weight: float  # how many decisions the prior is worth, against those of a group
    kind_weight: float  # and how many the group's estimate is worth, against those of a kind


def _sound_play(kind: DecisionKind) -> Answers:
    """Textbook frequencies: defend about what the price demands, and rarely overbet."""
    street, stage, price, crowd = kind
    if street == 0 and not price:
        return 0.0, 0.25, 0.01, 0.1
    if street == 0 and stage == 0:
        return (0.25, 0.55, 0.78)[crowd], 0.75, 0.004, 0.04
    if street == 0 and stage == 1:
        fold = (0.0, 0.2, 0.42, 0.6, 0.8, 0.93)[price]
        return fold ** (1.0, 0.45, 0.25)[crowd], 0.22, 0.02, 0.1
    if street == 0:
        fold = (0.0, 0.15, 0.4, 0.55, 0.72, 0.85)[price]
        return fold ** (1.0, 0.5, 0.3)[crowd], 0.22, 0.2, 0.05
    if not price:
        bets = 0.45 if stage else 0.25
        return 0.0, bets * (1.0, 1.1, 0.7)[crowd], 0.006, 0.02
    fold = (0.0, 0.3, 0.44, 0.54, 0.7, 0.9)[price]
    return fold ** (0.9, 1.15, 0.6)[crowd], 0.17, 0.05, 0.03


def _leaning(folds: float, raises: float) -> Callable[[DecisionKind], Answers]:
    """Sound play, with the odds of folding and of raising multiplied."""

    def answers(kind: DecisionKind) -> Answers:
        fold, lift, shove, overbet = _sound_play(kind)
        return _tilted(fold, folds), _tilted(lift, raises), shove, overbet

    return answers


def _tilted(chance: float, odds: float) -> float:
    return chance * odds / (chance * odds + 1 - chance)


def _by_street_and_price(kind: DecisionKind) -> int:
    """Three groups before the flop and three after it: no bet faced, a usual one, a huge one."""
    first = 3 if kind.street else 0
    if not kind.price or kind.street == kind.stage == 0:
        return first
    return first + 1 if kind.price <= 3 else first + 2


def _card_player(weight: float, noise: float, folds: float, raises: float) -> Style:
    return Style(weight, noise, _leaning(folds, raises), _by_street_and_price, 6.0, 14.0)


def _blind_player(weight: float, *answers: float) -> Style:
    fold, lift, shove, overbet = answers
    return Style(
        weight, 1.0, lambda _: (fold, lift, shove, overbet), lambda kind: kind.price > 0, 1.0, 40.0
    )


STYLES = (
    _card_player(0.3, noise=0.05, folds=1.5, raises=0.8),  # tight and honest
    _card_player(0.26, noise=0.35, folds=0.9, raises=1.1),  # balanced
    _card_player(0.14, noise=0.15, folds=0.4, raises=0.3),  # loose and passive
    _card_player(0.08, noise=0.55, folds=0.4, raises=2.0),  # loose and aggressive
    # These are recognised in a few hands. More weight makes the first hands reckless.
    _blind_player(0.006, 0.97, 0.02, 0.1, 0.1),  # gives up
    _blind_player(0.01, 0.02, 0.02, 0.1, 0.1),  # calls
    _blind_player(0.018, 0.25, 0.5, 0.1, 0.45),  # erratic
    _blind_player(0.01, 0.02, 0.97, 0.95, 0.5),  # shoves
)
