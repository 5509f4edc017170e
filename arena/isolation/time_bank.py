"""A bot's time in one match, measured from outside its process."""

import sys
from contextlib import suppress
from typing import Any

import psutil

_LONG_TURN_SECONDS = 0.002


class TimeBank:
    """It is charged for the bot's turns, less the time in which it or we waited for a core.

    It is never charged less than the bot's processor time, so that threads gain nothing.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.refused = 0
        """How many decisions found it empty."""
        self._waited = self._computed = 0.0
        self._process: Any = None
        self._first_cpu = self._queued = 0.0

    @property
    def used(self) -> float:
        return max(self._waited, self._computed)

    def watch(self, process: Any) -> None:
        """Start with this psutil process, or None if a sandbox hides it."""
        self._process = process
        self._first_cpu = self._cpu_seconds()

    def begin_turn(self) -> None:
        self._queued = self._queued_seconds()

    def end_turn(self, seconds: float) -> None:
        if seconds > _LONG_TURN_SECONDS:
            seconds -= min(max(self._queued_seconds() - self._queued, 0), seconds)
            self._computed = max(self._computed, self._cpu_seconds() - self._first_cpu)
        self._waited += seconds

    def _cpu_seconds(self) -> float:
        with suppress(psutil.Error):
            return float(sum(self._process.cpu_times()[:4])) if self._process else 0.0
        return 0.0

    def _queued_seconds(self) -> float:
        nanoseconds = 0
        for task in ("thread-self", *([self._process.pid] if self._process else [])):
            # psutil does not report this, and only Linux does.
            with suppress(OSError), open(f"/proc/{task}/schedstat", "rb", 0) as file:  # noqa: PTH123
                nanoseconds += int(file.read(100).split()[1])
        return nanoseconds / 1e9


def host_among(family: list[Any]) -> Any:
    """The bot's own process among those of its sandbox. Ask before the bot can start others."""
    for process in reversed(family):
        with suppress(psutil.Error):
            if process.cmdline()[:1] == [sys.executable]:
                return process
    return None
