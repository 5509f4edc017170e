"""The job of `leaks`: try other actions at single decisions, or follow some advice throughout."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from functools import partial

from arena.agents.config import AgentConfig
from arena.cards.rng import Rng
from arena.cards.stream import derive_seed
from arena.game.records import Correction
from arena.runs.dealt_hands import LINE_UPS
from arena.runs.leaks.changes import Advice, Change
from arena.runs.leaks.gains import Gains, HandPair, NotedHand
from arena.runs.leaks.learners import Learner
from arena.runs.leaks.playing import BOT, Dealer, Played, Player, first_change
from arena.runs.leaks.samples import Samples, in_units
from arena.runs.leaks.search import Search, Searcher
from arena.runs.schedule import Schedule
from arena.stats.luck import Luck
from arena.workers.job import Hand, Job, JobTable, PlayOptions, Runner, Seating

# These decide from the state alone, so a replay need not ask them about the turns that it repeats.
WITHOUT_MEMORY = ("pro", "pro_v1", "pro_deep", "blueprint", "chat")


class AmongOpponents(Schedule):
    """One hand a game. Agent 0 moves on a seat with each block, among opponents drawn for it."""

    def group(self, game: int, index: int) -> list[Seating]:
        block, wanted = self.block_of(game), self.players - 1
        others = list(range(1, self.agents))
        if len(others) > 1:
            Rng(derive_seed(self.seed, LINE_UPS, block)).shuffle(others)
        seated = (others * math.ceil(wanted / len(others)))[:wanted]
        seated.insert(block % self.players, BOT)
        return [tuple(seated)]


@dataclass(frozen=True)
class Chunk:
    blocks: range
    task: Search | Sequence[Sequence[Change]]  # the second is advice, each measured by itself

    def __len__(self) -> int:
        return len(self.blocks)


@dataclass
class Counts:
    hands: int = 0  # that were dealt
    plays: int = 0  # of those hands, replays included
    calls: int = 0  # of the bot's `act`, in all plays
    # Of the bot's usual play:
    decisions: int = 0
    errors: int = 0
    corrections: int = 0

    def add(self, dealer: Dealer) -> None:
        self.hands += 1
        self.plays += dealer.plays
        self.calls += dealer.calls
        for move in dealer.usual.final.actions:
            if move.seat == dealer.seat:
                self.decisions += 1
                if move.correction is Correction.ERROR:
                    self.errors += 1
                elif move.correction:
                    self.corrections += 1

    def merge(self, other: "Counts") -> None:
        for each in fields(self):
            setattr(self, each.name, getattr(self, each.name) + getattr(other, each.name))


@dataclass
class Findings:
    gains: list[Gains]  # of each advice
    samples: Samples = field(default_factory=Samples)
    counts: Counts = field(default_factory=Counts)
    uncopied: set[int] = field(default_factory=set)  # learners whose replays a spare played


class LeakJob(Job[Findings]):
    seats_stand_ins = True

    def __init__(
        self, configs: Sequence[AgentConfig], play_options: PlayOptions, schedule: Schedule
    ) -> None:
        super().__init__(configs, play_options)
        self.schedule = schedule
        self._remember = [
            config.type not in WITHOUT_MEMORY or bool(config.isolation) for config in configs
        ]

    async def play(self, chunk: Chunk, runner: Runner) -> Findings:
        if isinstance(chunk.task, Search):
            found = Findings([])
            play_session = partial(self._search, found, Searcher(chunk.task, found.samples))
        else:
            found = Findings([Gains() for _ in chunk.task])
            measure = self._measure_with_learners if self.schedule.stateful else self._measure
            play_session = partial(measure, found, [*map(Advice, chunk.task)])
        sessions = self.schedule.sessions(chunk.blocks, self.play_options.tables)
        await runner.at_tables(sessions, play_session)
        return found

    def _players(self, table: JobTable, seating: Seating) -> list[Player]:
        """Those that are stateful are new instances."""
        agents = zip(seating, table.agents_for(seating), strict=True)
        return [Player(agent, self._remember[number]) for number, agent in agents]

    async def _search(
        self, found: Findings, searcher: Searcher, table: JobTable, hands: Iterable[Hand]
    ) -> None:
        luck, players, learners = Luck(), list[Player](), dict[int, Learner]()
        for hand in hands:
            seating = hand[1]
            if not learners:  # they keep their seats for the whole session
                players = self._players(table, seating)
                learners = {
                    seat: Learner(table.runner, number, self.configs[number], players[seat].agent)
                    for seat, number in enumerate(seating)
                    if players[seat].agent.stateful
                }
            for seat, learner in learners.items():
                learner.start_hand()
                if learner.spare:
                    found.uncopied.add(seating[seat])
            dealer = Dealer(table, luck, hand)
            await searcher.try_other_actions(dealer, players, learners)
            found.counts.add(dealer)

    async def _measure(
        self, found: Findings, advice: list[Advice], table: JobTable, hands: Iterable[Hand]
    ) -> None:
        """A hand is played again only if the advice changes it."""
        luck = Luck()
        for hand in hands:
            dealer = Dealer(table, luck, hand)
            stand_ins = dealer.stand_ins(self._players(table, hand[1]))
            await dealer.play_as_usual(stand_ins)
            for each, gains in zip(advice, found.gains, strict=True):
                gain = 0
                if branch := first_change(each, dealer.choices):
                    gain = _compare(dealer, await dealer.play(stand_ins, each, branch), gains)
                gains.add(gain, hands=1)
            found.counts.add(dealer)

    async def _measure_with_learners(
        self, found: Findings, advice: list[Advice], table: JobTable, hands: Iterable[Hand]
    ) -> None:
        """Each advice has its own learners, who play the whole stretch and may adapt to it."""
        stretch, luck = list(hands), Luck()
        seating = stretch[0][1]
        usual_players = self._players(table, seating)
        advised_players = [self._players(table, seating) for _ in advice]
        totals = [0] * len(advice)
        for hand in stretch:
            dealer = Dealer(table, luck, hand)
            await dealer.play_as_usual(dealer.stand_ins(usual_players))
            for index, players in enumerate(advised_players):
                changed = await dealer.play(dealer.stand_ins(players), advice[index])
                totals[index] += _compare(dealer, changed, found.gains[index])
            found.counts.add(dealer)
        for gains, total in zip(found.gains, totals, strict=True):
            gains.add(total, len(stretch))


def _compare(dealer: Dealer, changed: Played, gains: Gains) -> int:
    """The gain in one hand. If a change made it, the hand is counted and may become an example."""
    usual, turn, seat = dealer.usual, changed.first_change, dealer.seat
    gain = in_units(changed.worth - usual.worth)
    if turn is None:
        return gain
    gains.changed += 1
    if gain > 0 and gains.wants(dealer.hand_id):
        won_more = changed.final.profits[seat] > usual.final.profits[seat]
        # Learners with other histories may have played the start of the hand otherwise.
        before, after = usual.final.actions, changed.final.actions
        if won_more and before[:turn] == after[:turn] and before[turn] != after[turn]:
            notes = {at: text for at, text in usual.notes.items() if at < turn}
            hands = (
                NotedHand(usual.final, usual.notes),
                NotedHand(changed.final, notes | dict(changed.notes)),
            )
            gains.offer(HandPair(dealer.hand_id, seat, turn, *hands))
    return gain
