"""`duel`: play two agents on the same cards until it is clear which is better."""

import math
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any, Unpack, cast

import numpy as np

from arena._util.archive import Arrays
from arena._util.interrupts import uninterrupted
from arena._util.keywords import takes_options
from arena._util.numbers import whole_number
from arena._util.options import checked_options
from arena.agents.loading.field import (
    Field,
    Source,
    files_read_by,
    is_shipped,
    load_config,
    load_configs,
    with_distinct_names,
)
from arena.errors import InputError
from arena.runs.checkpoint import Checkpoint, CheckpointFormat, found_under, named_under
from arena.runs.directory import RunKind, open_directory
from arena.runs.duel.adaptive_job import ADJUSTED, HANDS, REAL, A, AdaptiveJob, B
from arena.runs.duel.differences import Differences
from arena.runs.duel.fixed_length import PairedInterval
from arena.runs.duel.method import Method, choose_method
from arena.runs.duel.options import (
    DEFAULT_MARGIN,
    DEFAULT_MAX_HANDS,
    NOT_WORSE_MAX_HANDS,
    DuelKeywords,
    DuelOptions,
)
from arena.runs.duel.result import Duel, GateOutcome, Verdict, how_to_lengthen, length_flag
from arena.runs.duel.sequential import FIRST_LOOK, ConfidenceSequence, next_look
from arena.runs.isolating import reader_for
from arena.runs.resumable import as_it_began
from arena.runs.schedule import MAX_HANDS, Deals, EverySeating, SameOpponents, Schedule
from arena.runs.scoring.job import Counted
from arena.runs.scoring.run import ScoredRun
from arena.runs.setup import USUAL_PLAYERS, Setup, at_own_table, own_table_of
from arena.runs.stretches import Stretches
from arena.stats.intervals import Array
from arena.stats.sampling import ENOUGH_STRETCHES, INSTANCE_SWING
from arena.stats.standing import MOST_FAILURES, fails_too_often
from arena.stats.tally import PER_BIG_BLIND

DUEL = RunKind("duel", CheckpointFormat("holdem-arena duel checkpoint", 1), may_grow="max_hands")

# A rare deal may cost a bot its stack in every seat. If the sequence's bound is this share of that
# loss, even such a bot gets a false verdict less than 5% of the time.
SHARE_OF_WORST_DEAL = 0.71

# The default stretch, if A or B is stateful and if only opponents are. It is shortened, down to
# SHORTEST_STRETCH, until --max-hands holds STRETCHES_WANTED.
OWN_STRETCH, OPPONENTS_STRETCH = 500, 100
SHORTEST_STRETCH, STRETCHES_WANTED = 50, 60


@takes_options(DuelOptions)
def duel(a: Source, b: Source, *, against: Field = (), **options: Unpack[DuelKeywords]) -> Duel:
    """Play two agents on the same cards until it is clear which is better.

    They play head to head, or each takes the same seats `against` a field.
    """
    with ExitStack() as held:
        return DuelRun(a, b, {"against": against, **options}, held).play()


class DuelRun(ScoredRun[Duel]):
    """Its observation is A's rate less B's, over one block of games."""

    title = "Duel"

    def __init__(self, a: Source, b: Source, given: Mapping[str, Any], held: ExitStack) -> None:
        options = checked_options(DuelOptions, given)
        self._gate, self._margin = options["gate"], _margin_of(options)
        reader = reader_for(options)
        field = load_configs(cast(Field, options["against"]), reader)
        configs = with_distinct_names([load_config(a, reader), load_config(b, reader), *field])
        options = at_own_table(own_table_of(configs), options, given)
        players = _table_size(options["players"], opponents=len(field))
        directory = open_directory(DUEL, options, files_read_by(configs), held)
        options = as_it_began(options, directory)
        saved = directory.saved if directory else None

        setup = Setup(configs, players, options)
        self._fixed_length = options["hands"] is not None
        hands, flag = _length_of(options), length_flag(self._fixed_length)
        if saved and options["aivat"] in (None, saved.settings["aivat"]):
            self._method = Method(**saved.state["method"])
        else:
            self._method = choose_method(setup, options, hands)
        schedule = _schedule(setup, options, saved)
        aivat_agents, new_job = self._method.aivat_agents, self._method.new_job()
        super().__init__(setup, directory, schedule, options, aivat_agents, new_job)
        job = self.scorer.job
        self._adaptive = job if isinstance(job, AdaptiveJob) else None

        self._block = schedule.longest_block
        self._first_look = FIRST_LOOK
        if schedule.stateful:
            self._first_look = max(ENOUGH_STRETCHES, math.ceil(FIRST_LOOK / self._block))
        self.min_hands = self._first_look * self._block * schedule.seatings
        if self._gate and hands < self.min_hands:
            raise InputError(
                f"--gate needs {flag} of at least {self.min_hands:,}: no verdict is given before "
                f"that. {how_to_lengthen(self._fixed_length, schedule.stateful)}"
            )
        self._adjusted, self._real = self._new_differences(), self._new_differences()
        self._has_stopped = False  # at a look, before its last hand

        own_settings = {
            "max_hands": hands,
            "hands": options["hands"],  # it may not grow, or the length would not be fixed
            "gate": self._gate,
            "margin": self._margin,
            "extra_hands": options["extra_hands"],
        }
        self.begin(own_settings | self.scorer.settings())
        self.open_saved_hands(options, held)

    def _new_differences(self) -> Differences:
        schedule, stack = self.schedule, self.schedule.stakes.max_stack_bb
        # How far one big blind that A wins moves an observation. Against a field, A plays half of
        # the hands. Head to head, what it wins B also loses.
        per_big_blind = 2 / (self._block * schedule.seatings)
        odd_instance = INSTANCE_SWING * self._block if schedule.stateful else 0
        if self._fixed_length:
            return PairedInterval(max(stack, odd_instance) * per_big_blind, schedule.stateful)
        swing = max(schedule.big_pot, SHARE_OF_WORST_DEAL * stack * schedule.players, odd_instance)
        return ConfidenceSequence(swing * per_big_blind, schedule.stateful)

    @property
    def _differences(self) -> Differences:
        return self._real if self.scorer.misstated_ranges() else self._adjusted

    @property
    def is_finished(self) -> bool:
        return self._has_stopped or self.done == self.schedule.games

    def state(self) -> dict[str, Any]:
        state = {"method": asdict(self._method), "has_stopped": self._has_stopped}
        if self._adaptive:
            state |= {"effort": self._adaptive.effort, "sums": self._adaptive.sums}
        return state

    def arrays(self) -> Arrays:
        adjusted = named_under("adjusted.", self._adjusted.to_arrays())
        return self.scorer.to_arrays() | adjusted | named_under("real.", self._real.to_arrays())

    def restore(self, saved: Checkpoint) -> None:
        if saved.done != self.schedule.games and not self.schedule.starts_block(saved.done):
            return  # its only stretch was cut short, and is played again
        self.scorer.restore(saved.arrays)
        self._adjusted.restore(found_under("adjusted.", saved.arrays))
        self._real.restore(found_under("real.", saved.arrays))
        self._has_stopped = saved.state["has_stopped"]
        if self._adaptive:
            self._adaptive.effort, self._adaptive.sums = saved.state["effort"], saved.state["sums"]

    def subjects(self) -> list[str]:
        both = self.setup.configs[A], self.setup.configs[B]
        return [str(config.name) for config in sorted(both, key=is_shipped)]

    def _next_look(self, block: int) -> int:
        return next_look(block, self._first_look)

    def work(self) -> None:
        if self.is_finished:
            return
        look = self._next_look(self._adjusted.count)
        total = self.settings["hands"] if self._fixed_length else None
        with self.scoring(total, self._next_look) as batches:
            for counted in batches:
                with uninterrupted():
                    self.scorer.add(counted)
                    self._observe(counted.batch.results)
                    self._adapt(counted)
                    if self._adjusted.count == look:
                        look = self._next_look(look)
                        self._has_stopped = self._can_stop()
                    self.save_if_due()
                if self._has_stopped:
                    break

    def _observe(self, results: Array) -> None:
        starts = np.arange(0, len(results), self._block)
        hands = np.add.reduceat(results[:, A, HANDS], starts)
        for differences, column in ((self._adjusted, ADJUSTED), (self._real, REAL)):
            lead = np.add.reduceat(results[:, A, column] - results[:, B, column], starts)
            differences.add(lead / (hands * PER_BIG_BLIND))

    def _adapt(self, counted: Counted) -> None:
        if not self._adaptive:
            return
        self._adaptive.observe(counted)
        if self.done == self._adaptive.next_pause(self.done - 1):
            low, high = self._adjusted.interval
            self._adaptive.choose_effort(self.done, (high - low) / 2)

    def _can_stop(self) -> bool:
        if self._is_sure_to_fail(A) or self._is_sure_to_fail(B):
            return True
        if self.progress:
            low, high = self._differences.interval
            self.progress.detail = f"difference between {low:+.3f} and {high:+.3f}"
        return not self._fixed_length and self._side_of(-(self._margin or 0)) != 0

    def _is_sure_to_fail(self, agent: int) -> bool:
        """Whether its share of failed decisions is over the limit by three standard errors."""
        errors, decisions = self.scorer.totals.errors(agent), self.scorer.totals.decisions(agent)
        return fails_too_often(errors - 3 * math.sqrt(MOST_FAILURES * decisions), decisions)

    def _side_of(self, limit: float) -> int:
        """1 if the difference is shown to be above the limit, -1 if below it, and otherwise 0."""
        if self._differences.count < self._first_look:
            return 0
        low, high = self._differences.interval
        if low > limit:
            return 1
        return -1 if high < limit else 0

    def result(self) -> Duel:
        comparison = self.scorer.comparison(
            self.failures, partial=not self.is_finished, usage=self.chat.usage()
        )
        a, b = self.setup.names[A], self.setup.names[B]
        has_figures = self.done > 0 and comparison[a].ranked and comparison[b].ranked
        has_interval = not self.schedule.stateful or self._differences.count >= self._first_look
        verdict: Verdict = "undecided"
        gate: GateOutcome | None = None
        if has_figures and self.is_finished:
            verdict = _VERDICTS[self._side_of(0)]
            if self._margin is not None:
                gate = _GATE_OUTCOMES[self._side_of(-self._margin)]
        return Duel(
            **vars(comparison),
            a=a,
            b=b,
            verdict=verdict,
            difference=self._differences.mean if has_figures else None,
            ci95=self._differences.interval if has_figures and has_interval else None,
            fixed_length=self._fixed_length,
            extra_hands=self._adaptive.extra_hands if self._adaptive else 0,
            min_hands=self.min_hands,
            gate=gate,
            margin=self._margin,
            hands_needed=self._hands_needed() if gate == "too_short" else None,
        )

    def _hands_needed(self) -> int | None:
        """To two digits, the hands after which the interval would clear the gate's limit."""
        per_block = self._block * self.schedule.seatings
        blocks = self._differences.count_needed(-(self._margin or 0), most=MAX_HANDS // per_block)
        if blocks is None:
            return None
        step = 10 ** (len(str(blocks * per_block)) - 2)
        return int(math.ceil(blocks * per_block / step) * step)


_VERDICTS: dict[int, Verdict] = {1: "a", -1: "b", 0: "undecided"}
_GATE_OUTCOMES: dict[int, GateOutcome] = {1: "passed", -1: "worse", 0: "too_short"}


def _margin_of(options: DuelOptions) -> float | None:
    """By how much A may be worse and pass the gate, or None without a gate."""
    if options["gate"] == "not-worse":
        return DEFAULT_MARGIN if options["margin"] is None else options["margin"]
    if options["margin"] is not None:
        raise InputError('--margin is only for the --gate "not-worse"')
    return 0 if options["gate"] else None


def _length_of(options: DuelOptions) -> int:
    """The most hands that the duel plays."""
    if options["hands"] is not None and options["max_hands"] is not None:
        raise InputError("--hands fixes the length and --max-hands only limits it: choose one")
    usual = NOT_WORSE_MAX_HANDS if options["gate"] == "not-worse" else DEFAULT_MAX_HANDS
    return options["hands"] or options["max_hands"] or usual


def _table_size(players: int | None, opponents: int) -> int:
    most = 1 + opponents if opponents else 2
    if players is None:
        return min(USUAL_PLAYERS, most)
    if players > most:
        raise InputError(
            f"--players is {players}, but only {most} seats can be filled; "
            "name more opponents with --against"
        )
    return players


def _schedule(setup: Setup, options: DuelOptions, saved: Checkpoint | None) -> Schedule:
    """As many whole blocks as fit, all of one length, so that the observations are alike."""
    agents = len(setup.configs)
    kind = SameOpponents if agents > 2 else EverySeating
    deals = Deals.chosen(options["deals"], setup.stakes.max_players).among_rotations()

    def one_game(stretches: Stretches | None) -> Schedule:
        return kind(
            agents, setup.stakes, games=1, seed=setup.seed, stretches=stretches, deals=deals
        )

    seatings = one_game(None).seatings
    flag = length_flag(fixed_length=options["hands"] is not None)
    games = whole_number(flag, _length_of(options), seatings) // seatings
    if saved and saved.settings["stretch"]:
        length = saved.settings["stretch"]
    else:
        usual = OWN_STRETCH if A in setup.stateful or B in setup.stateful else OPPONENTS_STRETCH
        length = min(usual, max(games // STRETCHES_WANTED, SHORTEST_STRETCH))
    schedule = one_game(setup.stretches(Stretches([length])))
    if games > schedule.longest_block:
        games -= games % schedule.longest_block
    schedule.games = games
    return schedule
