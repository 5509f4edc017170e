from random import Random

def derive_seed(seed: int, *coordinates: int) -> int: ...

class Rng(Random):  # at run time it only has the same methods
    def __init__(self, seed: int = 0) -> None: ...
    def _pick(self, items: list[int], count: int) -> tuple[int, ...]:
        """Like `sample`, at a fraction of its cost."""
