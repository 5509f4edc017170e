"""Who sits at the table: loads the bots, and gives them a worker process."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

from arena.agents.config import AgentConfig
from arena.agents.loading.field import load_configs, namesake_files, with_distinct_names
from arena.agents.loading.python_config import ObjectConfig
from arena.errors import InputError
from arena.play.options import MAX_PLAYERS
from arena.play.table_job import TableJob, UserSeat
from arena.runs.setup import Setup, at_own_table, own_table_of
from arena.workers.supervisor import WorkerProcess

USER_NAME = "Hero"
DEFAULT_OPPONENT = "@pro"


def labels_of(configs: Sequence[AgentConfig]) -> list[str]:
    """The agents' names, with their files where only those tell them apart."""
    files, names = namesake_files(configs), (str(config.name) for config in configs)
    return [f"{name} [{files[name]}]" if name in files else name for name in names]


class Lineup:
    """The user and the bots, as their files are now. Loading runs bots' code, and may take long."""

    def __init__(
        self,
        sources: Sequence[str],
        players: int | None,
        options: Mapping[str, Any],
        given: Mapping[str, Any],
    ) -> None:
        """`given` has the options that were typed."""
        self.bots = load_configs(sources or DEFAULT_OPPONENT)
        options = at_own_table(own_table_of(self.bots), options, given)
        seats = players or min(len(self.bots) + 1, MAX_PLAYERS)
        if len(self.bots) >= seats:
            limit = f"{seats} (--players)" if players else f"at most {MAX_PLAYERS}"
            bots = len(self.bots)
            raise InputError(
                f"{bots} bots and you need {bots + 1} seats, and the table has {limit}"
            )
        user = ObjectConfig(source=UserSeat, name=USER_NAME)
        seated = with_distinct_names([user, *islice(cycle(self.bots), seats - 1)])
        self.labels = labels_of(seated)
        self.setup = setup = Setup(seated, seats, options)
        one_table = replace(setup.play_options, concurrency=1)
        self.job = TableJob(seated, one_table, setup.stakes, setup.seed)
        self.restart()
        try:
            self.open()
        except BaseException:
            self.worker.close()
            raise

    def restart(self) -> None:
        """After a failure, take a new worker. It starts with `open`, or with the next hand."""
        self.worker = WorkerProcess(self.job)

    def open(self) -> None:
        self.worker.play(())
