import numpy as np
from numpy.typing import NDArray

from arena.solvers.blueprint.regrets import Regrets

class TreeRegrets(Regrets):
    def average_strategy(self) -> tuple[NDArray[np.uint8], int]: ...
