"""The agents that the user can ask for a hint."""

import threading
from collections.abc import Sequence

from arena.agents.config import AgentConfig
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


class Advisers:
    """Those named by --hint, the table's bots, and the shipped agents, which load when asked.

    Only the agent that was asked last has a worker.
    """

    def __init__(self, extra: Sequence[AgentConfig], lineup: Lineup) -> None:
        self._setup = lineup.setup
        configs = with_distinct_names([*extra, *lineup.bots])
        self.files = files_read_by(configs)
        self._agents: dict[str, AgentConfig | str] = dict(
            zip(labels_of(configs), configs, strict=True)
        )
        self._agents |= {name: name for name in shipped_agents() if name not in self._agents}
        self._asked: tuple[str, WorkerProcess] | None = None
        self._one_at_a_time = threading.Lock()

    @property
    def names(self) -> list[str]:
        return list(self._agents)

    def ask(self, name: str, hand: int, seen: GameState) -> Hint:
        if name not in self._agents:
            raise InputError("There is no such agent to ask.")
        with self._one_at_a_time:
            if self._asked is None or self._asked[0] != name:
                self.close()
                self._asked = name, WorkerProcess(self._job(name))
            hint: Hint = self._asked[1].play((hand, seen)).result
            return hint

    def _job(self, name: str) -> HintJob:
        agent = self._agents[name]
        config = load_config(agent) if isinstance(agent, str) else agent
        if config.build().sees_all_cards:
            raise InputError(f"{name} reads every seat's cards, so it cannot give a hint.")
        config.check_stakes(self._setup.stakes)
        return HintJob(config, self._setup.play_options.act_timeout)

    def close(self) -> None:
        asked, self._asked = self._asked, None
        if asked:
            asked[1].close()
