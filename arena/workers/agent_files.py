"""Tells which of a worker's agents has opened a file."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from arena.agents.config import AgentConfig
from arena.agents.opened_files import Access, FileWatcher, OpenedFiles, watching


class AgentFiles:
    def __init__(self, configs: Sequence[AgentConfig], running: Callable[[], int | None]) -> None:
        """`running` gives the agent whose code is running in the tables' thread, if any."""
        self._running = running
        self._watchers = {
            number: FileWatcher()
            for number, config in enumerate(configs)
            if config.is_users_python and not config.isolation
        }
        self._thread = threading.get_ident()
        # An isolated bot's process watches itself, and its connection notes what it reports.
        self._isolated = {
            number: config.opened for number, config in enumerate(configs) if config.isolation
        }
        self._sizes = {number: len(opened) for number, opened in self._isolated.items()}

    @contextmanager
    def watched(self) -> Iterator[None]:
        if not self._watchers:
            yield
            return
        self._thread = threading.get_ident()
        with watching(self._note):
            yield

    def _note(self, file: str, access: Access) -> None:
        agent = self._running() if threading.get_ident() == self._thread else None
        for number, watcher in self._watchers.items():
            # What a thread or a task of a bot's own opens could be any bot's.
            if agent is None or agent == number:
                watcher.note(file, access)

    def take(self) -> dict[int, OpenedFiles]:
        """By agent, at least the files that are new since the last call."""
        taken = {number: new for number, each in self._watchers.items() if (new := each.take())}
        for number, opened in self._isolated.items():
            if len(opened) != self._sizes[number]:
                taken[number], self._sizes[number] = opened, len(opened)
        return taken
