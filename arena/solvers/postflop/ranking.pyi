from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

def rank_hands(hands: NDArray[np.uint8], boards: Sequence[Sequence[int]]) -> NDArray[np.uint32]: ...
