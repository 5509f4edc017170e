"""The betting of abstractions 2 and 3: which calls and raises a situation offers.

Lines that good players do not take are left out. Saved training files depend on this table.
"""

from collections.abc import Sequence

from arena.solvers.blueprint.situations.features import Features

_SMALL_BLIND = 1
_FLOP = 1
_OPENING_TOTALS = (2, 2.5, 3.5)  # big blinds
_POSTFLOP_ORDER = (1, 0, 5, 4, 3, 2)  # the positions of six seats
# A raise by more than this share of the stack behind is as good as all-in.
_PREFLOP_COMMITMENT, _POSTFLOP_COMMITMENT = 0.35, 0.55


def opening_sizes(pot: float) -> list[float]:
    """The first raises of abstraction 3, where a call would make the pot `pot` big blinds."""
    return [100 * (total - 1) / pot for total in _OPENING_TOTALS]


def options(
    at: Features, players: int, room: float, openings: Sequence[float] | None
) -> tuple[bool, list[float]]:
    """Whether the actor may call, and its raises short of all-in, in percent of the pot.

    `openings`, if given, are the sizes for a seat that nobody has entered before.
    """
    sizes: Sequence[float]
    if at.street:
        sizes = _postflop_sizes(at, players)
    elif openings and at.owes and not at.raises and not at.opponents:
        sizes = openings
    else:
        sizes = _preflop_sizes(at, players)
    limit = room * (_POSTFLOP_COMMITMENT if at.street else _PREFLOP_COMMITMENT)
    return _may_call(at), [size for size in sizes if size <= limit]


def _may_call(at: Features) -> bool:
    if at.street or at.all_in or not at.owes:
        return True
    if not at.raises:  # only the small blind limps
        return at.position == _SMALL_BLIND
    if at.raises == 1:  # a third caller only from the big blind
        return at.opponents < 3 or not at.position
    return at.role > 0 and at.opponents < 3


def _preflop_sizes(at: Features, players: int) -> list[int]:
    if at.raises > 2:
        return []
    if at.raises == 2:
        return [55]
    if players == 2:
        if at.raises:
            return [80, 170]
        return [60, 175] if at.owes else [100, 250]
    if not at.raises:
        return [100] if at.position <= _SMALL_BLIND else [52, 150]
    in_position = _POSTFLOP_ORDER.index(at.position) > _POSTFLOP_ORDER.index(at.raiser)
    return [90 if in_position else 140]


def _postflop_sizes(at: Features, players: int) -> list[int]:
    if at.opponents > 1:
        may_raise = at.street == _FLOP and at.opponents == 2
        most_raises_faced = 1 if may_raise else 0
        return [50] if at.raises <= most_raises_faced else []
    if at.raises:
        most_raises_faced = 2 if at.street == _FLOP else 1
        return [65] if at.raises <= most_raises_faced else []
    leads = (at.preflop_lead, at.flop_lead, at.turn_lead)
    opponent_led = leads[at.street - 1] == 0
    if opponent_led and at.position:  # a bet into the last street's raiser
        return [40] if at.street == _FLOP else [40, 100]
    if players == 2:
        return [33, 75, 150]
    return [33, 80] if at.street == _FLOP else [50, 115]
