"""Notes when this process is waiting for a bot's program to start.

A time bank is not charged for that, as it is not for a Python bot's loading.
"""

from collections.abc import Iterator
from contextlib import contextmanager


class StartWatch:
    def __init__(self) -> None:
        self._under_way = 0
        self._has_ended = False

    @contextmanager
    def starting(self) -> Iterator[None]:
        self._under_way += 1
        try:
            yield
        finally:
            self._under_way -= 1
            self._has_ended = True

    def take(self) -> bool:
        """Whether a program has been starting since the last call."""
        has_ended, self._has_ended = self._has_ended, False
        return has_ended or self._under_way > 0


program_starts = StartWatch()
