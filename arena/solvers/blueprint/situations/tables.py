"""The tables that training plays at: their stacks and forced bets, and how often each comes up.

Saved training files depend on these lists.
"""

from typing import NamedTuple

_SHORTEST_STACK = 4  # big blinds
_CYCLE = 16  # iterations, in abstraction 2
_SHORTER_STACKS = {0.4: 2, 0.2: 1, 0.1: 1, 0.05: 1}  # a share of the full stack, and its turns


class TrainingTable(NamedTuple):
    """In big blinds. `antes` is their sum over all seats."""

    stack: float
    antes: float = 0
    straddle: float = 0


# Abstraction 3, for a stack of 100: each table's turns in a cycle, heads-up and with more seats.
_TURNS = {
    TrainingTable(100): (36, 24),
    TrainingTable(200): (8, 6),
    TrainingTable(60): (2, 2),
    TrainingTable(40): (2, 3),
    TrainingTable(28): (1, 1),
    TrainingTable(20): (2, 2),
    TrainingTable(14): (1, 1),
    TrainingTable(10): (1, 1),
    TrainingTable(7): (1, 1),
    TrainingTable(5): (1, 1),
    TrainingTable(100, antes=0.5): (0, 2),
    TrainingTable(40, antes=0.5): (0, 1),
    TrainingTable(20, antes=0.5): (0, 1),
    TrainingTable(10, antes=0.5): (0, 1),
    TrainingTable(200, antes=1): (2, 2),
    TrainingTable(100, antes=1): (3, 4),
    TrainingTable(40, antes=1): (1, 2),
    TrainingTable(28, antes=1): (1, 1),
    TrainingTable(20, antes=1): (1, 2),
    TrainingTable(14, antes=1): (1, 1),
    TrainingTable(10, antes=1): (1, 1),
    TrainingTable(7, antes=1): (1, 1),
    TrainingTable(5, antes=1): (1, 1),
    TrainingTable(100, antes=2): (0, 1),
    TrainingTable(20, antes=2): (0, 1),
    TrainingTable(200, straddle=2): (0, 1),
    TrainingTable(100, straddle=2): (0, 2),
    TrainingTable(40, straddle=2): (0, 1),
    TrainingTable(20, straddle=2): (0, 1),
}


def stack_cycle(stack: float) -> list[TrainingTable]:
    """The tables of successive iterations in abstraction 2, over and over."""
    shorter = [share * stack for share, turns in _SHORTER_STACKS.items() for _ in range(turns)]
    shorter = [short for short in shorter if short >= _SHORTEST_STACK]
    stacks = [stack] * (_CYCLE - len(shorter)) + shorter
    return [TrainingTable(each) for each in stacks]


def table_cycle(stack: float, players: int) -> list[TrainingTable]:
    """The same for abstraction 3. All stacks scale with `stack`."""
    cycle = []
    for table, (heads_up_turns, multiway_turns) in _TURNS.items():
        scaled = table._replace(stack=table.stack * stack / 100)
        if scaled.stack >= _SHORTEST_STACK * max(table.straddle, 1) or scaled == (stack, 0, 0):
            cycle += [scaled] * (heads_up_turns if players == 2 else multiway_turns)
    return cycle
