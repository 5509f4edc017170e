import numpy as np
from numpy.typing import NDArray

class Runouts:
    def __init__(self, boards: NDArray[np.uint8], shown: int) -> None:
        """`boards` has five cards per row, of which the first `shown` are the same in all."""
    def kinds_by_combo(self) -> NDArray[np.int16]:
        """Each combo's kind, or -1 if it clashes with the cards shown."""
    def moments(self) -> NDArray[np.float64]:
        """Rows by kind: how many hands were ranked, their percentiles' sum, and their squares'."""
    def compare(
        self, buckets: NDArray[np.uint8], percentiles: NDArray[np.float32]
    ) -> NDArray[np.float32]:
        """Count showdowns won, as [winner, loser], and arrivals, as [river bucket, bucket].

        `buckets` has one for each kind, and `percentiles` part the river's buckets.
        """
