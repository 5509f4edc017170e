"""The words for a spot: where a decision was made, holding what, and what was done."""

from collections.abc import Iterable
from typing import NamedTuple

from arena.cards.ranges import COMBO_CLASSES, parse_range

STREETS = ("Preflop", "Flop", "Turn", "River")
PLACES = (
    *("in early position", "in middle position", "in the cutoff", "on the button"),
    *("in the small blind", "in the big blind", "out of position", "in position"),
)
FACED = (
    *("with no bet to face", "after a limp", "facing a bet", "facing a big bet"),
    *("facing a raise", "facing a re-raise", "facing an all-in"),
)
TIERS = {  # weakest first; a hand belongs to the last tier that holds it
    "a weak hand": "random",
    "a marginal hand": "A2o+,K2s+,K8o+,Q5s+,Q9o+,J7s+,J9o+,T7s+,T9o,96s+,86s+,75s+,64s+,54s",
    "a playable hand": "22+,A2s+,K9s+,Q9s+,J9s+,T9s,98s,87s,ATo+,KJo+,QJo",
    "a strong hand": "88+,ATs+,KQs,AQo+",
    "a premium hand": "JJ+,AKs,AKo",
}
HOLDINGS = (
    *("no pair", "a draw", "a weak pair", "top pair or an overpair"),
    *("two pair or trips", "a straight or better"),
)
ACTIONS = ("Folds", "Calls", "Raises", "Goes all-in")
UNSEEN = 7

_TIER_OF = {
    COMBO_CLASSES[combo]: tier
    for tier, hands in enumerate(TIERS.values())
    for combo in parse_range(hands)
}
CLASS_TIERS = tuple(_TIER_OF[cell] for cell in range(169))


class SpotDescription(NamedTuple):
    street: str
    position: str
    faced: str
    strength: str | None  # None where the cards are not known
    action: str

    @classmethod
    def named(cls, habit: int, places: Iterable[int], everywhere: bool) -> "SpotDescription":
        street, faced, held, did = (habit >> shift & 7 for shift in (12, 6, 3, 0))
        strength = None if held == UNSEEN else (HOLDINGS if street else tuple(TIERS))[held]
        action, situation = ACTIONS[did], FACED[faced]
        if faced == 0 and street == 0:
            situation = "first in"
        elif faced == 0 and action == "Raises":
            action = "Bets"
        where = " or ".join(PLACES[place] for place in sorted(places))
        return cls(
            STREETS[street],
            "over all positions" if everywhere else where,
            situation,
            strength,
            action,
        )


def split_number(number: int, by_strength: bool) -> tuple[int, int]:
    """Split the collector's number for a spot into its position and all the rest."""
    return number & ~(7 << 9) | (0 if by_strength else UNSEEN << 3), number >> 9 & 7
