from typing import NamedTuple

from arena.game.bet_menu import BetMenu

BIG_BLIND: int

class NodeFacts(NamedTuple):
    street: int
    position: int
    pot: int
    owed: int
    children: list[int]
    added: list[int]

class BettingTree:
    node_count: int
    edge_count: int
    players: int
    def node(self, index: int) -> NodeFacts: ...
    def shapes(self) -> bytearray: ...

class MenuTree(BettingTree):
    def __init__(
        self, players: int, stack: int, max_raises: int, sizes: BetMenu, limps: bool, limit: int
    ) -> None: ...
