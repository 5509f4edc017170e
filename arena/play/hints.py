"""The agents that the user can ask for a hint."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from arena.agents.config import AgentConfig
from arena.agents.loading.bot_files import FileChangedError
from arena.agents.loading.field import (
    files_read_by,
    load_config,
    shipped_agents,
    with_distinct_names,
)
from arena.errors import InputError
from arena.game.state import GameState
from arena.play.hint_job import Hint, HintJob
from arena.play.lineup import Lineup, labels_of
from arena.workers.supervisor import WorkerProcess


@dataclass
class _Question:
    name: str  # of the agent
    worker: WorkerProcess
    is_pending: bool = True


class Advisers:
    """Those named by --hint, the table's bots, and the shipped agents, which load when asked.

    Only the agent that was asked last has a worker. A new question ends one that is unanswered.
    """

    def __init__(self, extra: Sequence[AgentConfig], lineup: Lineup) -> None:
        self._setup = lineup.setup
        configs = with_distinct_names([*extra, *lineup.bots])
        self.files = files_read_by(configs)
        self._agents: dict[str, AgentConfig | str] = dict(
            zip(labels_of(configs), configs, strict=True)
        )
        self._agents |= {name: name for name in shipped_agents() if name not in self._agents}
        self._last: _Question | None = None
        self._lock = threading.Lock()

    @property
    def names(self) -> list[str]:
        return list(self._agents)

    def ask(self, name: str, hand: int, seen: GameState) -> Hint:
        if name not in self._agents:
            raise InputError("There is no such agent to ask.")
        question = self._new_question(name)
        try:
            hint: Hint = question.worker.play((hand, seen)).result
        except FileChangedError as error:
            raise InputError(f"{error}. Press Reload bots.") from None
        finally:
            question.is_pending = False
        return hint

    def _new_question(self, name: str) -> _Question:
        with self._lock:
            last = self._last
            if last and last.name == name and not last.is_pending:
                self._last = _Question(name, last.worker)
            else:
                self._last = _Question(name, WorkerProcess(self._job(name)))
                if last:  # in a thread, as one that hangs takes seconds to end
                    threading.Thread(target=last.worker.close).start()
            return self._last

    def _job(self, name: str) -> HintJob:
        agent = self._agents[name]
        config = load_config(agent) if isinstance(agent, str) else agent
        if config.build().sees_all_cards:
            raise InputError(f"{name} reads every seat's cards, so it cannot give a hint.")
        config.check_stakes(self._setup.stakes)
        return HintJob(config, self._setup.play_options.act_timeout)

    def close(self) -> None:
        if self._last:
            self._last.worker.close()
