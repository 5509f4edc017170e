"""`duel`: play two agents on the same cards until it is clear which is better."""

import math
from collections.abc import Mapping
from contextlib import ExitStack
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
from arena.runs.duel.options import DEFAULT_MARGIN, DuelKeywords, DuelOptions
from arena.runs.duel.result import Duel, GateOutcome, Verdict, how_to_lengthen
from arena.runs.duel.sequential import FIRST_LOOK, ConfidenceSequence, next_look
from arena.runs.isolating import reader_for
from arena.runs.resumable import as_it_began
from arena.runs.schedule import MAX_HANDS, Deals, EverySeating, SameOpponents, Schedule
from arena.runs.scoring.aivat_choice import FEW_HANDS, choose_aivat
from arena.runs.scoring.run import ScoredRun
from arena.runs.setup import USUAL_PLAYERS, Setup, at_own_table, own_table_of
from arena.runs.stretches import Stretches
from arena.stats.intervals import Array
from arena.stats.sampling import ENOUGH_STRETCHES, INSTANCE_SWING
from arena.stats.standing import MOST_FAILURES, fails_too_often
from arena.stats.tally import PER_BIG_BLIND

DUEL = RunKind("duel", CheckpointFormat("holdem-arena duel checkpoint", 1), may_grow="max_hands")
A, B = 0, 1  # the numbers of the two agents
_HANDS, _REAL, _ADJUSTED = range(3)  # what a tally has for each game and agent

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

        setup, max_hands = Setup(configs, players, options), options["max_hands"]
        if saved and options["aivat"] is None:
            aivat_agents = saved.state["aivat_agents"]
        else:
            few_hands = max_hands <= FEW_HANDS
            aivat_agents = choose_aivat(setup, options["aivat"], options["adjust"], few_hands)
        super().__init__(setup, directory, _schedule(setup, options, saved), options, aivat_agents)
        self._set_up_test()
        if self._gate and max_hands < self.min_hands:
            raise InputError(
                f"--gate needs --max-hands of at least {self.min_hands:,}: "
                f"no verdict is given before that. {how_to_lengthen(self.schedule.stateful)}"
            )
        limits = {"max_hands": max_hands, "gate": self._gate, "margin": self._margin}
        self.begin(limits | self.scorer.settings())
        self.open_saved_hands(options, held)

    def _set_up_test(self) -> None:
        schedule = self.schedule
        self._block = schedule.longest_block
        self._first_look = FIRST_LOOK
        swing = schedule.big_pot
        if schedule.stateful:
            self._first_look = max(ENOUGH_STRETCHES, math.ceil(FIRST_LOOK / self._block))
            swing = max(swing, INSTANCE_SWING * self._block)
        hands_per_block = self._block * schedule.seatings
        self.min_hands = self._first_look * hands_per_block
        # Against a field, A plays half of the hands. Head to head, what it wins B also loses.
        bound = 2 * swing / hands_per_block
        self._adjusted = ConfidenceSequence(bound, is_guess=schedule.stateful)
        self._real = ConfidenceSequence(bound, is_guess=schedule.stateful)
        self._has_stopped = False  # at a look, before --max-hands

    @property
    def _sequence(self) -> ConfidenceSequence:
        return self._real if self.scorer.misstated_ranges() else self._adjusted

    @property
    def is_finished(self) -> bool:
        return self._has_stopped or self.done == self.schedule.games

    def state(self) -> dict[str, Any]:
        return {"aivat_agents": self.scorer.job.aivat_agents, "has_stopped": self._has_stopped}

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

    def subjects(self) -> list[str]:
        both = self.setup.configs[A], self.setup.configs[B]
        return [str(config.name) for config in sorted(both, key=is_shipped)]

    def _next_look(self, block: int) -> int:
        return next_look(block, self._first_look)

    def work(self) -> None:
        if self.is_finished:
            return
        look = self._next_look(self._adjusted.count)
        with self.scoring(None, self._next_look) as batches:
            for counted in batches:
                with uninterrupted():
                    self.scorer.add(counted)
                    self._observe(counted.batch.results)
                    if self._adjusted.count == look:
                        look = self._next_look(look)
                        self._has_stopped = self._can_stop()
                    self.save_if_due()
                if self._has_stopped:
                    break

    def _observe(self, results: Array) -> None:
        starts = np.arange(0, len(results), self._block)
        hands = np.add.reduceat(results[:, A, _HANDS], starts)
        for sequence, column in ((self._adjusted, _ADJUSTED), (self._real, _REAL)):
            lead = np.add.reduceat(results[:, A, column] - results[:, B, column], starts)
            sequence.add(lead / (hands * PER_BIG_BLIND))

    def _can_stop(self) -> bool:
        if self._is_sure_to_fail(A) or self._is_sure_to_fail(B):
            return True
        if self.progress:
            low, high = self._sequence.interval
            self.progress.detail = f"difference between {low:+.3f} and {high:+.3f}"
        return self._side_of(-(self._margin or 0)) != 0

    def _is_sure_to_fail(self, agent: int) -> bool:
        """Whether its share of failed decisions is over the limit by three standard errors."""
        errors, decisions = self.scorer.totals.errors(agent), self.scorer.totals.decisions(agent)
        return fails_too_often(errors - 3 * math.sqrt(MOST_FAILURES * decisions), decisions)

    def _side_of(self, limit: float) -> int:
        """1 if the difference is shown to be above the limit, -1 if below it, and otherwise 0."""
        if self._sequence.count < self._first_look:
            return 0
        low, high = self._sequence.interval
        if low > limit:
            return 1
        return -1 if high < limit else 0

    def result(self) -> Duel:
        comparison = self.scorer.comparison(
            self.failures, partial=not self.is_finished, usage=self.chat.usage()
        )
        a, b = self.setup.names[A], self.setup.names[B]
        has_figures = self.done > 0 and comparison[a].ranked and comparison[b].ranked
        has_interval = not self.schedule.stateful or self._sequence.count >= self._first_look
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
            difference=self._sequence.mean if has_figures else None,
            ci95=self._sequence.interval if has_figures and has_interval else None,
            min_hands=self.min_hands,
            gate=gate,
            margin=self._margin,
            hands_needed=self._hands_needed() if gate == "too_short" else None,
        )

    def _hands_needed(self) -> int | None:
        """To two digits, the hands after which the interval would clear the gate's limit."""
        per_block = self._block * self.schedule.seatings
        distance = abs(self._sequence.mean + (self._margin or 0))
        blocks = self._sequence.count_needed(distance, most=MAX_HANDS // per_block)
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
    games = whole_number("--max-hands", options["max_hands"], seatings) // seatings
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
