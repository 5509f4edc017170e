"""A duel among opponents that include @pro, with the work put where the two bots part.

A and B each play every deal from the same seat, which makes a pair of hands. As long as the second
hand of a pair goes as the first did, @pro repeats its actions and is not asked. A pair that never
parts adds exactly nothing to the difference. Where one parts, the difference is the mean over the
real deal and some extra ones, which keep only what the bots had seen and done by then.

The bots play each extra deal as an ordinary hand, from its start and under a new hand id, so
nothing in their view is skipped or repeated. Extra hands are in no ledger, report or file.
"""

import statistics
from collections.abc import Coroutine, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.cards.ranges import COMBOS, combo_index
from arena.cards.rng import Rng
from arena.cards.stream import derive_seed
from arena.game.actions import Action
from arena.game.deal import Deal
from arena.game.records import Move, Round
from arena.game.state import GameState
from arena.runs.duel import parting
from arena.runs.duel.adaptive_job import ADJUSTED, A, AdaptiveJob, B
from arena.runs.duel.extra_hands import MOST_DEALS, PartingSums, best_deals
from arena.runs.scoring.aivat_job import AivatJob, ask_pro
from arena.runs.scoring.job import Counted
from arena.simulation.agent import Agent
from arena.solvers.aivat.estimator import luck_after
from arena.stats.tally import PER_BIG_BLIND, Tally
from arena.workers.job import Hand, JobTable, Record, Runner, Seating

_FIRST_EXTRA_ID = 2**52  # clear of the ids of scheduled hands
_STREAM = 300  # a coordinate under the hand's seed, apart from those of the cards and the agents
_COUNT, _CARDS, _SAMPLE = range(3)  # coordinates under that

# A range before the flop is wide, and so slow to follow. AIVAT is told which of these parts holds
# the real hand, and follows only that. This is as fair, and leaves a little more noise.
_PARTS = [np.arange(len(COMBOS)) % 4 == part for part in range(4)]


class Played(NamedTuple):
    final: GameState
    seating: Seating
    hand_id: int


@dataclass
class Parting:
    pair: list[Played]  # A's hand, and then B's
    move: int  # the first in which they differ
    seed: int  # of the hands
    unseen: dict[int, NDArray[np.float64] | None]  # as `parting.unseen_hands` gives them
    extra_pairs: list[list["ExtraHand"]] = field(default_factory=list)

    @cached_property
    def decision(self) -> Move:
        return parting.read_move(self.pair[A].final, self.move)

    def seed_for(self, *coordinates: int) -> int:
        return derive_seed(self.seed, _STREAM, self.pair[A].hand_id, *coordinates)


@dataclass
class ExtraHand:
    """Goes as `original` did, up to and including `move`."""

    original: Played
    move: int
    deal: Deal
    seed: int  # of @pro's actions after that, and of the samples that measure the luck
    final: GameState | None = None

    def repeated(self) -> Played | None:
        """The finished hand, unless a bot with dice of its own went another way."""
        assert self.final is not None
        differs_at = parting.first_difference(self.final, self.original.final)
        if differs_at is not None and differs_at <= self.move:
            return None
        return self.original._replace(final=self.final)


@dataclass
class PairedCounted(Counted):
    partings: PartingSums

    def merge(self, other: Counted) -> None:
        assert isinstance(other, PairedCounted)
        super().merge(other)
        self.partings.merge(other.partings)


class PairedJob(AdaptiveJob, AivatJob):
    """Its effort is the mean number of extra deals per parting."""

    units_together = 2

    # Of the chunk that is being played:
    _first_of_pair: dict[int, Played]  # by pair, until its other hand is over
    _partings: list[Parting]
    _extra_hands: dict[int, ExtraHand]  # by hand id

    def __init__(
        self, *arguments: Any, aivat_at_partings: bool, deals_again: bool, **keywords: Any
    ) -> None:
        super().__init__(*arguments, **keywords)
        self.aivat_at_partings, self.deals_again = aivat_at_partings, deals_again
        self.effort = 1 if deals_again else 0
        self._pros = {n for n, config in enumerate(self.configs) if config.type == "pro"} - {A, B}

    @property
    def uses_aivat(self) -> bool:
        return self.aivat_at_partings

    @property
    def wraps_policy_agents(self) -> bool:
        return False

    @property
    def extra_hands(self) -> int:
        return 2 * PartingSums(**self.sums).dealt

    def observe(self, counted: Counted) -> None:
        assert isinstance(counted, PairedCounted)
        sums = PartingSums(**self.sums)
        sums.merge(counted.partings)
        self.sums = asdict(sums)

    def choose_effort(self, games: int, margin: float) -> None:
        if self.deals_again:
            pairs = games * self.schedule.seatings // 2
            sums, bound = PartingSums(**self.sums), self.schedule.big_pot
            self.effort = best_deals(sums, pairs, bound, margin, with_aivat=self.aivat_at_partings)

    def on_seated(self, table: JobTable, seating: Seating, agents: Sequence[Agent]) -> None:
        for number, agent in zip(seating, agents, strict=True):
            if number in self._pros and "act" not in vars(agent):
                self._repeat_known_actions(agent)

    def _repeat_known_actions(self, pro: Agent) -> None:
        act, rng = pro.act, pro.rng

        def repeat_or_act(hand_id: int, state: GameState) -> Coroutine[Any, Any, Action]:
            action = None
            if first := self._first_of_pair.get(hand_id // 2):
                action = parting.repeated_action(first.final, state)
                if action is not None:
                    rng.random()  # as @pro draws once for each decision
            elif extra := self._extra_hands.get(hand_id):
                action = parting.repeated_action(extra.original.final, state, extra.move)
                if action is None:  # both hands get the same draw at like points, so more cancels
                    point = state.to_act or 0, len(state.board), state.raises
                    rng.seed(derive_seed(extra.seed, *point))
            return act(hand_id, state) if action is None else _answer(action)

        object.__setattr__(pro, "act", repeat_or_act)

    def recorder(self, tally: Tally) -> Record:
        count = super().recorder(tally)

        def record(final: GameState, seating: Seating, hand_id: int, seed: int) -> None:
            count(final, seating, hand_id, seed)
            first = self._first_of_pair.pop(hand_id // 2, None)
            if first is None:
                self._first_of_pair[hand_id // 2] = Played(final, seating, hand_id)
            elif (move := parting.first_difference(first.final, final)) is not None:
                second = Played(final, seating, hand_id)
                pair = [first, second] if A in first.seating else [second, first]
                self._partings.append(Parting(pair, move, seed, {}))

        return record

    async def play(self, chunk: Any, runner: Runner) -> PairedCounted:
        self._first_of_pair, self._partings, self._extra_hands = {}, [], {}
        counted = await super().play(chunk.units, runner)
        sums = PartingSums()
        if self.aivat_at_partings or self.deals_again:
            await self._play_extra_hands(chunk.effort, runner)
            self._replace_differences(counted, self.schedule.games_of(chunk.units), sums)
        return PairedCounted(counted.batch, counted.report_cells, sums, hands=counted.hands)

    async def _play_extra_hands(self, effort: float, runner: Runner) -> None:
        hands = [hand for each in self._partings for hand in self._deal_again(each, effort)]

        async def play_session(table: JobTable, session: Iterable[Hand]) -> None:
            for hand in session:
                _, _, hand_id, _ = hand
                extra = self._extra_hands[hand_id]
                extra.final = await table.play_unrecorded(hand, extra.deal)

        await runner.at_tables(repeat(iter(hands), self.play_options.tables), play_session)

    def _deal_again(self, at: Parting, effort: float) -> Iterator[Hand]:
        final, seating, hand_id = at.pair[A]
        if at.decision.seat != seating.index(A):
            return  # an opponent with dice of its own made the difference
        count = int(effort + Rng(at.seed_for(_COUNT)).random())
        if self.sampling.uses_cells(hand_id // self.schedule.seatings):
            count = 0  # the ledger's intervals of the first games rest on sums of single hands
        if count or self.aivat_at_partings:
            pros = [seat for seat, agent in enumerate(seating) if agent in self._pros]
            at.unseen = parting.unseen_hands(final, at.move, pros, ask_pro)
        if not count:
            return
        deals = parting.deal_again(final, at.move, at.unseen, count, at.seed_for(_CARDS))
        for number, deal in enumerate(deals):
            seed = at.seed_for(_SAMPLE, number)
            at.extra_pairs.append([ExtraHand(each, at.move, deal, seed) for each in at.pair])
            for extra in at.extra_pairs[-1]:
                original = extra.original
                extra_id = _FIRST_EXTRA_ID + original.hand_id * (MOST_DEALS + 1) + number
                self._extra_hands[extra_id] = extra
                # The original seed gives the bot the random numbers that led it to the parting.
                yield original.final.opening(), original.seating, extra_id, at.seed

    def _replace_differences(self, counted: Counted, games: range, sums: PartingSums) -> None:
        """Move A's and B's adjusted results by like amounts, to differ as the partings say."""
        leads = np.zeros(len(games))
        for each in self._partings:
            samples = [self._difference(each, each.pair, each.seed)]
            for extra_a, extra_b in each.extra_pairs:
                with_a, with_b = extra_a.repeated(), extra_b.repeated()
                if with_a and with_b:
                    samples.append(self._difference(each, [with_a, with_b], extra_a.seed))
            sums.add_parting(samples, dealt=len(each.extra_pairs))
            game = each.pair[A].hand_id // self.schedule.seatings
            leads[game - games.start] += round(statistics.fmean(samples) * PER_BIG_BLIND)
        adjusted = counted.batch.results[:, :, ADJUSTED]
        shifts = (leads - (adjusted[:, A] - adjusted[:, B])) / 2
        shifts[[self.sampling.uses_cells(game) for game in games]] = 0
        adjusted[:, A] += shifts
        adjusted[:, B] -= shifts

    def _difference(self, at: Parting, pair: list[Played], seed: int) -> float:
        """A's result less B's, in big blinds, without the luck after the parting."""
        return self._result(at, pair[A], A, seed) - self._result(at, pair[B], B, seed)

    def _result(self, at: Parting, played: Played, agent: int, seed: int) -> float:
        final, seat = played.final, played.seating.index(agent)
        weights = at.unseen.get(1 - seat) if self.aivat_at_partings else None
        if weights is not None:
            if at.decision.round is Round.PREFLOP:
                weights = weights * _PARTS[combo_index(*final.hands[1 - seat]) % len(_PARTS)]
            luck = luck_after(final, 1 - seat, ask_pro, seed, at.move, weights)
            return final.profits[seat] / final.big_blind - luck
        # This takes out the luck before the parting too, which is the same in both hands.
        self._scratch.results[:] = 0
        self._scratch.add(final, played.seating, 0, seed, seen=True)
        return float(self._scratch.results[0, agent, ADJUSTED]) / PER_BIG_BLIND

    @cached_property
    def _scratch(self) -> Tally:
        return Tally(len(self.configs), 1, True)


async def _answer(action: Action) -> Action:
    return action
