"""The job of `tournament`: play whole sit-and-gos, numbered from 1."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from arena.agents.config import AgentConfig
from arena.cards.rng import Rng
from arena.cards.stream import derive_seed
from arena.game.state import GameState
from arena.histories.hand_info import Finish, HandInfo, Tournament
from arena.histories.hand_writer import Encoded, HandBatch, HandEncoder
from arena.runs.replay_job import ReplayedHand
from arena.runs.tournament.rules import TournamentRules
from arena.runs.tournament.table import TournamentTable
from arena.runs.tournament.totals import Outcome
from arena.workers.job import Hand, Job, PlayOptions, Runner, Seating

SAMPLE = 1  # the tournament whose stacks the report charts
_CARDS, _SEATS = range(2)  # coordinates under the run's seed


class Played(NamedTuple):
    outcomes: list[Outcome]
    sample: list[tuple[float, ...]]  # the stacks after each of its hands, if the chunk has SAMPLE
    hands: Encoded | None


@lru_cache(maxsize=1)
def _shuffles(seed: int, agents: int, players: int, round_: int) -> tuple[list[int], list[int]]:
    rng = Rng(derive_seed(seed, _SEATS, round_))
    return rng.sample(range(agents), agents), rng.sample(range(agents), players)


def seating_of(seed: int, agents: int, players: int, number: int) -> Seating:
    """In each round of `agents` tournaments, every agent takes every seat once.

    Each seat goes round the field from a place of its own, so neighbours change every time.
    """
    round_, turn = divmod(number - 1, agents)
    order, starts = _shuffles(seed, agents, players, round_)
    return tuple([order[(start + turn) % agents] for start in starts])


class _Tournaments:
    def __init__(self, agents: int, rules: TournamentRules, seed: int) -> None:
        self.agents, self.rules, self.seed, self.step = agents, rules, seed, rules.hand_id_step

    def table(self, number: int) -> tuple[Seating, TournamentTable]:
        seating = seating_of(self.seed, self.agents, self.rules.players, number)
        seed = derive_seed(self.seed, _CARDS, number)
        return seating, TournamentTable(self.rules, seed, number * self.step, seating)


class TournamentJob(Job[Played]):
    """Its chunk is a range of tournaments."""

    def __init__(
        self,
        configs: Sequence[AgentConfig],
        play_options: PlayOptions,
        rules: TournamentRules,
        seed: int,
        encoder: HandEncoder | None,
    ) -> None:
        super().__init__(configs, play_options)
        self.tournaments = _Tournaments(len(configs), rules, seed)
        self.encoder = encoder

    async def play(self, chunk: range, runner: Runner) -> Played:
        step = self.tournaments.step
        seatings, tables = zip(*map(self.tournaments.table, chunk), strict=True)
        first, sample, batch = chunk.start, [], self.encoder.batch() if self.encoder else None

        def record(final: GameState, seating: Seating, hand_id: int, seed: int) -> None:
            number = hand_id // step
            tables[number - first].record(final)
            if number == SAMPLE:
                sample.append(final.stacks)
            if batch is not None:
                self._save(batch, final, seating, hand_id, tables[number - first].places)

        await runner.play(tables, record)
        outcomes = [
            Outcome(seating, table.places, table.prizes, table.decisions, table.hands)
            for seating, table in zip(seatings, tables, strict=True)
        ]
        return Played(outcomes, sample, None if batch is None else batch.finish())

    def _save(
        self,
        batch: HandBatch,
        final: GameState,
        seating: Seating,
        hand_id: int,
        places: Sequence[int],
    ) -> None:
        assert final.tournament is not None
        levels, level = self.tournaments.rules.levels, final.tournament.level
        info = HandInfo(small_blind=levels[min(level, len(levels)) - 1].small_blind)
        names, number = [self.names[agent] for agent in seating], hand_id // self.tournaments.step
        finishes = tuple(Finish(seat, places[seat]) for seat in final.dealt_in if places[seat])
        stack = self.tournaments.rules.stack
        event = Tournament(number, level, initial_stack=stack, type="STT", finishes=finishes)
        batch.add(final, names, hand_id, info, event)


class TournamentReplayJob(Job[ReplayedHand | None]):
    """Its chunk is a hand's id. Its result is None if that hand is never played."""

    def __init__(self, job: TournamentJob) -> None:
        super().__init__(job.configs, job.play_options)
        self.tournaments = job.tournaments

    async def play(self, chunk: int, runner: Runner) -> ReplayedHand | None:
        number, hands = divmod(chunk, self.tournaments.step)
        (_, table), found = self.tournaments.table(number), []

        def record(final: GameState, seating: Seating, hand_id: int, seed: int) -> None:
            table.record(final)
            if hand_id == chunk:
                names = [self.names[agent] for agent in seating]
                found.append(ReplayedHand(final, names, runner.notes))
            else:
                runner.forget_faults()

        session: Iterator[Hand] = islice(table, hands)
        await runner.play([session], record)
        return found[0] if found else None
