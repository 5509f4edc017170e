"""What a run does for its chat models: the estimate, the cap, the saved answers and the count."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from arena._util.outputs import Output
from arena.agents.config import AgentConfig
from arena.display.console import note
from arena.errors import InputError
from arena.runs.setup import Setup
from arena.stats.usage import Usage

if TYPE_CHECKING:
    from arena.agents.chat.config import ChatConfig
    from arena.agents.chat.request_log import RequestLog
    from arena.runs.directory import RunDirectory

CHAT_ANSWERS = "chat.sqlite"
REQUESTS_PER_HAND = 2.5  # a tight player makes fewer decisions, and one that always calls makes 4


class ChatRequests:
    """Without a chat model in the field, it does nothing and imports nothing."""

    def __init__(self, setup: Setup, configs: Sequence[AgentConfig]) -> None:
        self._setup = setup
        self._models = _chat_models_among(configs)
        self._log: RequestLog | None = None
        self._usage: dict[str, Usage] = {}
        if self._models and setup.cluster is not None:
            raise InputError(
                f"{self._models[0].name} cannot play on a --cluster, as a chat model's answers are "
                "saved and counted on this machine; --concurrency sends more requests at once"
            )
        if setup.max_requests is not None and not self._models:
            note("--max-requests has no effect, as no agent is a chat model")

    def usage(self) -> dict[str, Usage]:
        """So far, by agent."""
        return self._log.usage() if self._log else self._usage

    def note_estimate(self, hands_of: Callable[[str], float | None]) -> None:
        """`hands_of` an agent's name is how many hands the whole run deals it, if that is known."""
        made = self.usage()
        for name in (str(config.name) for config in self._models):
            if (hands := hands_of(name)) is None:
                said = "may need very many requests in this kind of run"
            else:
                requests = float(f"{hands * REQUESTS_PER_HAND:.2g}")
                said = f"needs about {requests:,.0f} requests to play all of its {hands:,.0f} hands"
            if name in made:
                said += f", and has made {made[name].requests:,}"
            if self._setup.max_requests is None:
                note(f"{name} {said}; --max-requests caps them")
            else:
                note(f"{name} {said}; the run stops at {self._setup.max_requests:,}")

    @contextmanager
    def counting(self, directory: "RunDirectory | None", goes_on: bool) -> Iterator[None]:
        """Play within it. The directory's earlier answers are used if the run `goes_on`."""
        if not self._models:
            yield
            return
        with ExitStack() as stack:
            self._log = log = _open_log(directory, goes_on, stack)
            self._set_limits(log)
            try:
                yield
            finally:
                self._log = None
                for config in self._models:
                    config.limits.clear()
                self._usage = log.usage()
                for name, usage in self._usage.items():
                    note(f"{name} has made {usage}")
                if not self._usage:  # as after a bad key: there is nothing to go on from
                    log.path.unlink()

    def _set_limits(self, log: "RequestLog") -> None:
        from arena.isolation.proxy import isolation_of

        for config in self._models:
            limits = config.limits
            if bot := isolation_of(config):  # a league's entry with a server of its own
                limits.is_strangers = True
                limits.log = None if bot.limits.sandbox else log  # which could not reach the file
            else:
                limits.log, limits.max_requests = log, self._setup.max_requests
                limits.timeout = self._setup.play_options.act_timeout


def _chat_models_among(configs: Sequence[AgentConfig]) -> "list[ChatConfig]":
    if not any(config.type == "chat" for config in configs):
        return []
    from arena.agents.chat.config import ChatConfig

    return [config for config in configs if isinstance(config, ChatConfig)]


def _open_log(directory: "RunDirectory | None", goes_on: bool, stack: ExitStack) -> "RequestLog":
    from arena.agents.chat.request_log import RequestLog, is_request_log

    if directory is None:
        path = Path(stack.enter_context(tempfile.TemporaryDirectory()), CHAT_ANSWERS)
    else:
        files = directory.files
        output = Output(
            files.path / CHAT_ANSWERS, force=files.force, renews=is_request_log, regular=True
        )
        path = stack.enter_context(output).path
        if path.exists() and not (goes_on and is_request_log(path)):
            output.write(b"")  # SQLite drops the journal of an empty file
    log = RequestLog(path)
    log.open()
    return log
