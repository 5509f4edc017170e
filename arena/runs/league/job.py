"""The job of `league`: each chunk is the whole match of one line-up."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from arena.agents.chat.errors import UnusableModelError
from arena.agents.config import AgentConfig
from arena.game.stakes import Stakes
from arena.isolation.proxy import isolation_of
from arena.isolation.time_bank import TimeBank
from arena.runs.league.running_bots import RunningBots
from arena.runs.league.totals import MatchRecord
from arena.runs.schedule import Deals, EverySeating, SampledSeatings, Schedule
from arena.runs.scoring.job import TallyJob
from arena.runs.stretches import Stretches
from arena.stats.sampling import Sampling
from arena.workers.job import BotLostError, Fault, Job, PlayOptions, Runner
from arena.workers.table_runner import TableRunner


class Match(NamedTuple):
    entries: tuple[int, ...]
    games: int
    seed: int
    bank_seconds: float


class MatchOutcome(NamedTuple):
    record: MatchRecord | None
    faults: list[Fault]
    lost: BotLostError | None = None  # if a bot's process ended the match


def match_schedule(
    players: int, stakes: Stakes, games: int, seed: int, stretches: Stretches | None
) -> Schedule:
    """Every order of up to three seats. From four, the rotations of orders that are drawn."""
    shape = players, replace(stakes, min_players=players, max_players=players), games, seed
    if players <= 3:
        return EverySeating(*shape, stretches, Deals.FRESH)
    return SampledSeatings(*shape, stretches, Deals.FRESH, players)


class LeagueJob(Job[MatchOutcome]):
    def __init__(
        self,
        configs: Sequence[AgentConfig],
        play_options: PlayOptions,
        stakes: Stakes,
        stretches: Stretches,
        adjust: bool,
        workers: int | None,
    ) -> None:
        super().__init__(configs, play_options)
        self._match_options = play_options  # each match opens the tables that suit its own bots
        self._stakes, self._stretches, self._adjust = stakes, stretches, adjust
        self._running = RunningBots(workers)

    async def play(self, chunk: Match, runner: Runner) -> MatchOutcome:
        configs = [self.configs[number] for number in chunk.entries]
        bots = [isolation_of(config) for config in configs]
        banks = [TimeBank(chunk.bank_seconds) for _ in configs]
        connections = []
        for config, bot, bank in zip(configs, bots, banks, strict=True):
            if bot:
                connections.append(bot.connection(config))
                connections[-1].use_bank(bank)
        await self._running.make_room_for(connections)
        stretches = self._stretches if any(bot and bot.profile.stateful for bot in bots) else None
        schedule = match_schedule(len(configs), self._stakes, chunk.games, chunk.seed, stretches)
        job = TallyJob(configs, self._match_options, schedule, Sampling(), adjust=self._adjust)
        job.attempts = 1  # the league counts them
        tables = TableRunner(job)
        await tables.open()
        try:
            played = await tables.play_chunk(job, range(schedule.units or 0))
        except BotLostError as lost:
            await tables.close()
            return MatchOutcome(None, [], lost)
        except UnusableModelError as error:
            await tables.close()
            return MatchOutcome(None, [], BotLostError(error.agent, error.cause))
        used = np.array([(bank.used, bank.refused) for bank in banks])
        return MatchOutcome(
            MatchRecord.of(played.result.batch, schedule.block_of, used), played.faults
        )
