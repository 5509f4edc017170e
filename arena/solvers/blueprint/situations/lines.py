"""The betting of abstraction 2: which calls and raises a situation offers.

Lines that good players do not take are left out. Saved training files depend on this table.
"""

from arena.solvers.blueprint.situations.features import Features

_CYCLE = 16  # iterations
_SHORTEST_STACK = 4  # big blinds
# Shorter stacks are trained too: each as a share of the full one, and its turns in a cycle.
_SHORTER_STACKS = {0.4: 2, 0.2: 1, 0.1: 1, 0.05: 1}

_SMALL_BLIND = 1
_FLOP = 1
_POSTFLOP_ORDER = (1, 0, 5, 4, 3, 2)  # the positions of six seats
# A raise by more than this share of the stack behind is as good as all-in.
_PREFLOP_COMMITMENT, _POSTFLOP_COMMITMENT = 0.35, 0.55


def stack_cycle(stack: float) -> list[float]:
    """The stacks that successive iterations are played with, over and over."""
    shorter = [share * stack for share, turns in _SHORTER_STACKS.items() for _ in range(turns)]
    shorter = [short for short in shorter if short >= _SHORTEST_STACK]
    return [stack] * (_CYCLE - len(shorter)) + shorter


def options(at: Features, players: int, room: float) -> tuple[bool, list[int]]:
    """Whether the actor may call, and its raises short of all-in, in percent of the pot."""
    if at.street:
        sizes, limit = _postflop_sizes(at, players), room * _POSTFLOP_COMMITMENT
    else:
        sizes, limit = _preflop_sizes(at, players), room * _PREFLOP_COMMITMENT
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
