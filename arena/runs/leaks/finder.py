"""The three stages of a search for leaks, each on deals of its own. `rate` uses it too.

1. Search: try other actions at single decisions, in rounds, and propose some changes.
2. Measure: apply each change at every matching decision. Those that clearly win are the leaks.
3. Together: apply all of those at once.
"""

import math
from dataclasses import asdict
from typing import Any

from arena._util.archive import Arrays
from arena._util.interrupts import uninterrupted
from arena.display.console import note
from arena.runs.leaks.changes import Change
from arena.runs.leaks.decisions import Decision, Did
from arena.runs.leaks.gains import Gains
from arena.runs.leaks.job import AmongOpponents, Chunk, Counts, Findings, LeakJob
from arena.runs.leaks.playing import BOT
from arena.runs.leaks.proposals import propose
from arena.runs.leaks.samples import Samples, Trial
from arena.runs.leaks.search import Search
from arena.runs.resumable import ResumableRun
from arena.runs.setup import Setup
from arena.runs.stretches import Stretches
from arena.stats.standing import Interval, fails_too_often
from arena.workers.chunks import ChunkSizer, in_order
from arena.workers.job import ChunkResult

# Where each step ends, as a share of the hands.
SEARCH_ROUNDS = (0.025, 0.08, 0.12, 0.2, 0.24, 0.35)
STEP_ENDS = (*SEARCH_ROUNDS, 0.79, 1)
MEASURE, TOGETHER, FINISHED = range(len(SEARCH_ROUNDS), len(SEARCH_ROUNDS) + 3)
# Actions before the flop are tried from the first of these rounds. If the bot has a clear leak
# after the flop by then, they wait for the second, when more of its advice is known.
EARLY_PREFLOP_ROUND, LATE_PREFLOP_ROUND = 2, 4
CLEAR = 4  # standard errors

MAX_LEAKS = 10
MAX_CHUNK_HANDS = 5000
STRETCHES_WANTED, LONGEST_STRETCH = 150, 500  # the last stage then has 30
FEWEST_STRETCHES = 40  # with fewer, the last stage has no interval
SLOW_CALL_SECONDS = 0.002
SLOW_CHUNK_SECONDS = 0.05  # a shorter one may only have waited for a core
SLOW_CHUNKS = 4  # a worker's first is often slow, as agents load what they need
CALLS_PER_HAND = 50  # more than a bot that calls every hand down needs


class LeakFinder:
    def __init__(self, setup: Setup, hands: int, flag: str) -> None:
        """`flag` is the one that sets `hands`."""
        self.setup, self.hands, self._flag = setup, hands, flag
        stretch = min(max(hands // STRETCHES_WANTED, 1), LONGEST_STRETCH)
        self.schedule = AmongOpponents(
            len(setup.configs),
            setup.stakes,
            hands,
            setup.seed,
            setup.stretches(Stretches([stretch])),
        )
        self.counts, self.samples = Counts(), Samples()
        self.uncopied: set[int] = set()
        self.changes: list[Change] = []
        self.gains: list[Gains] = []  # of each change
        self.together = Gains()
        self.step = self._blocks_done = 0
        self._search = Search()
        self._has_told_calls = False
        self._slow_chunks = 0  # in a row

    @property
    def is_finished(self) -> bool:
        return self.step == FINISHED

    @property
    def bot_fails(self) -> bool:
        return fails_too_often(self.counts.errors, self.counts.decisions)

    def interval_of(self, index: int) -> Interval | None:
        """The interval of one change's gain, allowing for how many were measured."""
        return self.gains[index].interval(len(self.changes), self._at_risk([index]))

    def interval_together(self) -> Interval | None:
        return self.together.interval(1, self._at_risk(self.leaks()))

    def _at_risk(self, indices: list[int]) -> float:
        goes_all_in = any(self.changes[index].better == Did.ALL_IN for index in indices)
        return self.setup.stakes.max_stack_bb if goes_all_in else 0

    def leaks(self) -> list[int]:
        """The changes that clearly win, as places in `changes`, the largest gain first."""
        if self.bot_fails:
            return []
        intervals = enumerate(map(self.interval_of, range(len(self.changes))))
        winning = [index for index, interval in intervals if interval and interval[0] > 0]
        return sorted(winning, key=lambda index: -self.gains[index].bb_per_hand)[:MAX_LEAKS]

    def _tell_calls(self, reason: str) -> None:
        """Warn, once, of how often the bot will be asked."""
        if not self._has_told_calls:
            self._has_told_calls = True
            calls = CALLS_PER_HAND * (self.hands - self.counts.hands)
            note(
                f"{reason}: finding leaks calls the bot up to about {calls:,} times, "
                f"{CALLS_PER_HAND} for each hand of {self._flag}"
            )

    def play(self, run: ResumableRun[Any]) -> None:
        """Play what is left, as a part of this run."""
        if self.is_finished:
            return
        if self.setup.configs[BOT].is_remote:
            self._tell_calls(f"{self.setup.names[BOT]} is remote")
        job = LeakJob(self.setup.configs, self.setup.play_options, self.schedule)
        most = max(MAX_CHUNK_HANDS // self.schedule.longest_block, 1)
        with run.playing(job, self.hands, self.counts.hands, "hands for leaks") as backend:
            while not self.is_finished:
                sizer, task = ChunkSizer(job, backend.slots, most), self._task()
                cuts = sizer.cut(self._blocks_done, self._end_of_step())
                chunks = (Chunk(blocks, task) for blocks in cuts)
                for played in in_order(backend, chunks):
                    sizer.observe(played)
                    with uninterrupted():
                        self._add(played)
                        run.on_chunk(played, played.result.counts.hands)
                        run.save_if_due()
                with uninterrupted():
                    self._next_step()

    def _end_of_step(self) -> int:
        return math.ceil(STEP_ENDS[self.step] * self.schedule.blocks_covering(self.hands))

    def _task(self) -> Search | list[list[Change]]:
        if self.step < MEASURE:
            return self._search
        if self.step == TOGETHER:
            return [[self.changes[index] for index in self.leaks()]]
        return [[change] for change in self.changes]

    def _add(self, played: ChunkResult[Findings]) -> None:
        found = played.result
        self._blocks_done = played.chunk.blocks.stop
        self.counts.merge(found.counts)
        self.samples.merge(found.samples)
        self.uncopied |= found.uncopied
        totals = [self.together] if self.step == TOGETHER else self.gains
        for total, gains in zip(totals, found.gains, strict=True):
            total.merge(gains)
        is_slow = played.seconds > max(SLOW_CALL_SECONDS * found.counts.calls, SLOW_CHUNK_SECONDS)
        self._slow_chunks = self._slow_chunks + 1 if is_slow else 0
        if self._slow_chunks == SLOW_CHUNKS:
            self._tell_calls("hands are slow here")

    def _next_step(self) -> None:
        self.step += 1
        stack_bb = self.setup.stakes.max_stack_bb
        if self.bot_fails:
            self.step = FINISHED
        elif self.step < MEASURE:
            advice = self._search.postflop_advice
            if self.step == EARLY_PREFLOP_ROUND and not propose(self.samples, stack_bb, CLEAR):
                advice = []
            elif self.step == LATE_PREFLOP_ROUND and advice is None:
                advice = propose(self.samples, stack_bb)
            self._search = Search(self.samples.settled(), advice)
        elif self.step == MEASURE:
            self.changes = propose(self.samples, stack_bb)
            self.gains = [Gains() for _ in self.changes]
            if not self.changes:
                self.step = FINISHED
        elif self.step == TOGETHER and len(self.leaks()) < 2:
            self.step = FINISHED

    def state(self) -> dict[str, Any]:
        return {
            "step": self.step,
            "blocks": self._blocks_done,
            "counts": asdict(self.counts),
            "uncopied": sorted(self.uncopied),
            "settled": sorted(self._search.settled),
            "postflop_advice": self._search.postflop_advice,
            "changes": self.changes,
            "gains": [each.to_json() for each in self.gains],
            "together": self.together.to_json(),
        }

    def restore(self, state: dict[str, Any], arrays: Arrays) -> None:
        self.step, self._blocks_done = state["step"], state["blocks"]
        self.counts, self.uncopied = Counts(**state["counts"]), set(state["uncopied"])
        settled = frozenset(Trial(Decision(*each), did) for each, did in state["settled"])
        advice = state["postflop_advice"]
        self._search = Search(settled, advice and [*map(Change.from_json, advice)])
        self.changes = [*map(Change.from_json, state["changes"])]
        self.gains = [*map(Gains.from_json, state["gains"])]
        self.together = Gains.from_json(state["together"])
        self.samples.restore(arrays)
