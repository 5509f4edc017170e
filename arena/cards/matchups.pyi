import numpy as np
from numpy.typing import NDArray

from arena.cards.card import Cards

def add_wins(board: Cards, weight: int, wins: NDArray[np.int64]) -> None: ...
