"""Keeps the workers busy with a league's matches, and repeats one that loses a bot's process."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing
from functools import cached_property

from arena.agents.config import AgentConfig
from arena.agents.loading.field import load_config
from arena.display.console import note
from arena.runs.league.job import LeagueJob, Match, MatchOutcome
from arena.runs.league.settings import LeagueSettings
from arena.runs.league.totals import LineUp
from arena.runs.league.versions import EntryVersions
from arena.workers.backends import Backend, open_backend
from arena.workers.job import BotLostError, ChunkResult

MAX_LOSSES = 3  # of a bot's process, after which it is disqualified


class MatchQueue:
    """The job's agents are the entries in order, and then a random agent for their trials."""

    def __init__(
        self,
        configs: Mapping[str, AgentConfig],
        settings: LeagueSettings,
        versions: EntryVersions,
        disqualify: Callable[[str, str, LineUp], None],
        held: ExitStack,
    ) -> None:
        """`disqualify` is told an entry's name, the cause, and the line-up that it failed in."""
        self.numbers = {name: number for number, name in enumerate(configs)}
        self.trial_opponent = len(configs)
        self._configs, self._settings, self._versions = configs, settings, versions
        self._disqualify, self._held = disqualify, held
        self._losses: Counter[str] = Counter()

    @cached_property
    def _backend(self) -> Backend:
        settings, setup = self._settings, self._settings.setup
        job = LeagueJob(
            [*self._configs.values(), load_config({"type": "random"})],
            setup.play_options,
            setup.stakes,
            settings.stretches,
            settings.adjust,
            setup.workers,
        )
        return self._held.enter_context(closing(open_backend(job, setup.workers, setup.cluster)))

    def play(self, matches: Mapping[LineUp, Match]) -> Iterator[tuple[LineUp, MatchOutcome]]:
        """Each match as it ends. Those of an entry that is disqualified meanwhile are dropped."""
        waiting = deque(matches)
        running: dict[Future[ChunkResult[MatchOutcome]], LineUp] = {}
        while waiting or running:
            while waiting and len(running) <= self._backend.slots:
                line_up = waiting.popleft()
                if self._can_play(line_up):
                    running[self._backend.submit(matches[line_up])] = line_up
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                line_up, outcome = running.pop(future), future.result().result
                self._versions.save(line_up)
                if outcome.lost is None:
                    yield line_up, outcome
                elif self._can_play(line_up):
                    self._count_loss(outcome.lost, line_up)
                    waiting.appendleft(line_up)

    def _can_play(self, line_up: LineUp) -> bool:
        return all(self._losses[name] < MAX_LOSSES for name in line_up)

    def _count_loss(self, lost: BotLostError, line_up: LineUp) -> None:
        self._losses[lost.agent] += 1
        if self._losses[lost.agent] < MAX_LOSSES:
            note(f"{lost.agent} {lost.cause.splitlines()[-1]}; its hands are played again")
        else:
            cause = f"it failed {MAX_LOSSES} times; last, it {lost.cause}"
            self._disqualify(lost.agent, cause, line_up)
