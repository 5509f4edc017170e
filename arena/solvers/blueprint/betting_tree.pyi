from collections.abc import Callable, Sequence

BIG_BLIND: int

class BettingTree:
    node_count: int
    edge_count: int
    players: int
    def __init__(
        self,
        players: int,
        stack: int,
        max_raises: int,
        limps: bool,
        raise_totals: Callable[[int, int, int, int, int], Sequence[int]],
        limit: int,
    ) -> None: ...
    def node(self, index: int) -> tuple[int, int, int, int, list[int], list[int]]: ...
    def shapes(self) -> bytearray: ...
