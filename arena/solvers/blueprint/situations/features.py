"""The features of a situation, and how far apart two situations are."""

from typing import NamedTuple


class Features(NamedTuple):
    """A position counts back from the last blind (0) to the first of six seats (5)."""

    street: int
    owes: int
    raises: int  # on this street, up to 4
    opponents: int  # up to 3; before the flop, only those who have called or raised
    position: int  # after the flop, how many act later, up to 2
    due: int  # whether any of the `opponents` is still to act
    raiser: int  # the last raiser's position; after the flop, half of the first raiser's
    role: int  # 1 after calling and 2 after raising; after the flop, 1 with chips on this street
    preflop_raises: int  # up to 3
    preflop_lead: int  # who raised last on an earlier street: 0 another, 1 nobody, 2 the actor
    flop_lead: int
    turn_lead: int
    all_in: int  # whether a call leaves nothing more to bet
    price: int  # what is owed over the pot without it, in logarithmic steps
    depth: int  # the stack at risk over that pot, in the same steps
    stack: int  # the stack at risk when the hand began, in logarithmic steps
    antes: int = 0  # their sum in half big blinds, up to 4; after the flop, whether there are any
    straddle: int = 0  # before the flop, whether there is one


SAVED_FEATURES = {2: 16, 3: 18}  # by abstraction: how many of them its files hold


class TreeSituation(NamedTuple):
    """A situation, with the price and the sizes of the first node of the tree that met it."""

    features: Features
    price: float
    may_call: bool
    sizes: list[float]  # of raises, in percent of the pot, all-in last

    @property
    def actions(self) -> int:
        """How many it has: a fold if something is owed, perhaps a call, and the raises."""
        return self.features.owes + int(self.may_call) + len(self.sizes)


# What a difference of one in each feature adds to the distance between two situations. The street
# and `owes` always agree, and the price is interpolated, so those count for nothing here.
_PREFLOP_WEIGHTS = Features(
    street=0, owes=0, raises=24, opponents=6, position=8, due=4, raiser=3, role=16,
    preflop_raises=0, preflop_lead=0, flop_lead=0, turn_lead=0, all_in=4, price=0, depth=2, stack=4,
)  # fmt: skip
_POSTFLOP_WEIGHTS = Features(
    street=0, owes=0, raises=12, opponents=16, position=8, due=6, raiser=1, role=6,
    preflop_raises=4, preflop_lead=2, flop_lead=2, turn_lead=2, all_in=3, price=0, depth=3, stack=1,
)  # fmt: skip
# By abstraction, before and after the flop. In 3, the size of the bet faced counts for nothing.
WEIGHTS = {
    2: (_PREFLOP_WEIGHTS, _POSTFLOP_WEIGHTS),
    3: (
        _PREFLOP_WEIGHTS._replace(all_in=0, antes=10, straddle=40),
        _POSTFLOP_WEIGHTS._replace(all_in=0, stack=3, antes=3),
    ),
}
