from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

def equity_by_combo(
    hole: Sequence[int], board: Sequence[int], wanted: NDArray[np.uint8], runouts: int, seed: int
) -> NDArray[np.float64]: ...
