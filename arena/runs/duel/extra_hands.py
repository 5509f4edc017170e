"""How many extra deals a duel plays where its two bots part, to decide at the least cost.

The difference at a parting varies with the cards and actions that follow, which more deals average
out, and with the parting itself, which they do not. The cost is counted in hands, never in time.
"""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, fields

MOST_DEALS = 31  # at one parting
# The choices, as extra hands per scheduled hand. The least keeps the estimates up to date.
_BUDGETS = (0.03, 0.1, 0.2, 0.3, 0.45, 0.7, 1)
# The cost of an extra hand in scheduled ones, many of which end at once.
_HAND_COST, _AIVAT_HAND_COST = 1.5, 2.5
_USUAL_GAP = 0.05  # in big blinds per hand: the difference that the choice is made for at first
_PARTS = 10**6  # of a squared big blind


@dataclass
class PartingSums:
    """Whole numbers, so that they add up in any order."""

    partings: int = 0
    dealt: int = 0  # extra deals, each played by both bots
    repeated: int = 0  # of those, the ones in which both reached the parting and parted as before
    sampled: int = 0  # partings with more than one sample; the next two are summed over them
    within: int = 0  # the variance among a parting's samples
    between: int = 0  # the square of their true mean

    def add_parting(self, samples: Sequence[float], dealt: int) -> None:
        count = len(samples)
        self.partings += 1
        self.dealt += dealt
        self.repeated += count - 1
        if count > 1:
            mean = statistics.fmean(samples)
            variance = sum((sample - mean) ** 2 for sample in samples) / (count - 1)
            self.sampled += 1
            self.within += round(variance * _PARTS)
            self.between += round((mean**2 - variance / count) * _PARTS)

    def merge(self, other: "PartingSums") -> None:
        for field in fields(self):
            setattr(self, field.name, getattr(self, field.name) + getattr(other, field.name))


def best_deals(
    sums: PartingSums, pairs: int, bound: float, margin: float, with_aivat: bool = False
) -> float:
    """The mean number of extra deals per parting, after so many `pairs` of hands.

    `bound` is the most that a pair may differ by, and `margin` half the width of the interval.
    """
    share = min((sums.partings + 1) / pairs, 1)
    choices = [min(budget / share, MOST_DEALS) for budget in _BUDGETS]
    if not sums.within:
        return choices[0]
    within = sums.within / (sums.sampled * _PARTS)
    between = max(sums.between, 0) / (sums.sampled * _PARTS)
    gap = min(margin, _USUAL_GAP)  # a larger one would have been decided by now
    hand_cost = _AIVAT_HAND_COST if with_aivat else _HAND_COST

    def cost(deals: float) -> float:
        samples = 1 + deals * sums.repeated / sums.dealt
        variance = share * (between + within / samples)
        bet = min(gap / variance, 1 / bound)  # the best one in the confidence sequence
        evidence_per_pair = bet * gap - bet**2 * variance / 2
        return (1 + hand_cost * share * deals) / evidence_per_pair

    return min(choices, key=cost)
