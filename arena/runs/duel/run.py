"""`duel`: play two agents on the same cards until it is clear which is better."""

from contextlib import ExitStack
from os import PathLike
from typing import Literal, Unpack

import numpy as np

from arena._util.interrupts import uninterrupted
from arena._util.numbers import whole_number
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
from arena.report.sentences import longer_duel
from arena.runs.directory import (
    CHECKPOINT,
    open_directory,
)
from arena.runs.duel.sequential import FIRST_LOOK, ConfidenceSequence, next_look
from arena.runs.isolating import reader_for
from arena.runs.results import Duel
from arena.runs.saving import HandsToSave, SavingRun
from arena.runs.schedule import Deals, EverySeating, SameOpponents, Schedule
from arena.runs.scoring.aivat_choice import FEW_HANDS
from arena.runs.scoring.job import whole_games
from arena.runs.setup import USUAL_PLAYERS, IsolatedRunOptions, Setup
from arena.runs.stretches import Stretches
from arena.stats.intervals import Array
from arena.stats.sampling import ENOUGH_STRETCHES, INSTANCE_SWING
from arena.stats.tally import PER_BIG_BLIND

# The default stretch, if A or B is stateful and if only opponents are. It is shortened, down to
# SHORTEST_STRETCH, until --max-hands holds STRETCHES_WANTED.
OWN_STRETCH, OPPONENTS_STRETCH = 500, 100
SHORTEST_STRETCH, STRETCHES_WANTED = 50, 60


def duel(
    a: Source,
    b: Source,
    *,
    against: Field = (),
    players: int | None = None,
    max_hands: int = 1_000_000,
    deals: str | None = None,
    adjust: bool = True,
    aivat: bool | None = None,
    output_dir: str | PathLike[str] | None = None,
    force: bool = False,
    save_hands: str | PathLike[str] | None = None,
    format: str | None = None,
    **options: Unpack[IsolatedRunOptions],
) -> Duel:
    """Head to head, or each in the same seats `against` a field. It stops once it has a verdict."""
    hands = HandsToSave(save_hands, format)
    return DuelRun(
        a, b, against, players, max_hands, deals, adjust, aivat, output_dir, force, options, hands
    ).play()


class DuelRun(SavingRun[Duel]):
    """Its observation is A's adjusted rate less B's, over one block of games."""

    title = "Duel"

    def __init__(
        self,
        a: Source,
        b: Source,
        against: Field,
        players: int | None,
        max_hands: int,
        deals: str | None,
        adjust: bool,
        aivat: bool | None,
        output_dir: str | PathLike[str] | None,
        force: bool,
        options: IsolatedRunOptions,
        hands: HandsToSave,
        needs_verdict: bool = False,
    ) -> None:
        hands.check(output_dir, force)
        reader = reader_for(options)
        field = load_configs(against, reader)
        configs = with_distinct_names([load_config(a, reader), load_config(b, reader), *field])
        most = 1 + max(len(field), 1)
        players = (
            min(USUAL_PLAYERS, most) if players is None else whole_number("--players", players, 2)
        )
        if players > most:
            raise InputError(
                f"--players is {players}, but only {most} seats can be filled; "
                "name more opponents with --against"
            )
        setup = Setup(configs, (players, players), options, may_isolate=True)
        max_hands = whole_number("--max-hands", max_hands)
        schedule = _schedule(setup, max_hands, Deals.chosen(deals, players).among_rotations())
        with ExitStack() as on_failure:
            if directory := open_directory(output_dir, force, files_read_by(configs)):
                on_failure.enter_context(directory)
                if (directory.path / CHECKPOINT).is_file():
                    raise InputError(f"{output_dir} holds a comparison; name another directory")
            super().__init__(setup, schedule, directory, adjust, aivat, max_hands <= FEW_HANDS)
            self._set_up_test(max_hands, bool(field))
            if needs_verdict and max_hands < self.min_hands:
                raise InputError(
                    f"--gate needs --max-hands of at least {self.min_hands:,}: "
                    f"no verdict is given before that. {longer_duel(schedule.stateful)}"
                )
            self._open_hands(hands, force)
            on_failure.pop_all()

    def _set_up_test(self, max_hands: int, has_field: bool) -> None:
        schedule = self.schedule
        self.settings = {"max_hands": max_hands} | self.settings
        self._block = block = schedule.longest_block
        self._first_look = FIRST_LOOK
        swing = schedule.big_pot
        if schedule.stateful:
            self._first_look = max(ENOUGH_STRETCHES, -(-FIRST_LOOK // block))
            swing = max(swing, INSTANCE_SWING * block)
        self.min_hands = self._first_look * block * schedule.seatings
        self._hands_per_block = block * schedule.seatings // (1 + has_field)  # of A, and of B
        # Head to head, what A wins counts twice: B loses it.
        bound = swing * (1 if has_field else 2) / self._hands_per_block
        self.sequence = ConfidenceSequence(bound, is_guess=schedule.stateful)
        self.verdict: Literal["a", "b", "undecided"] = "undecided"
        self._is_over = False

    def _subjects(self) -> list[str]:
        return [str(config.name) for config in sorted(self.setup.configs[:2], key=is_shipped)]

    def _next_look(self, block: int) -> int:
        return next_look(block, self._first_look)

    def work(self) -> None:
        look = self._next_look(0)
        with self._scoring(None) as backend:
            for counted in whole_games(self.job, backend, 0, self._on_chunk, self._next_look):
                with uninterrupted():
                    self._count(counted)
                    self._observe(counted.batch.results)
                if self.totals.games == self.schedule.games_before(look):
                    look = self._next_look(look)
                    if self._decide():
                        break
        self._is_over = True

    def _observe(self, results: Array) -> None:
        lead = results[:, 0, 2] - results[:, 1, 2]
        starts = np.arange(0, len(lead), self._block)
        hands = np.add.reduceat(results[:, 0, 0], starts)
        self.sequence.add(np.add.reduceat(lead, starts) / (hands * PER_BIG_BLIND))

    def _decide(self) -> bool:
        if self.totals.never_answered()[:2].any():
            return True
        low, high = self.sequence.interval
        if self._progress:
            self._progress.detail = f"difference between {low:+.3f} and {high:+.3f}"
        if self.sequence.count >= self._first_look and (low > 0 or high < 0):
            self.verdict = "a" if low > 0 else "b"
        return self.verdict != "undecided"

    def result(self) -> Duel:
        sequence = self.sequence
        has_interval = sequence.count >= (self._first_look if self.schedule.stateful else 1)
        return Duel(
            **self._result_fields(),
            partial=self.verdict == "undecided" and not self._is_over,
            a=self.setup.names[0],
            b=self.setup.names[1],
            verdict=self.verdict,
            difference=sequence.mean if sequence.count else None,
            ci95=sequence.interval if has_interval else None,
            min_hands=self.min_hands,
        )


def _schedule(setup: Setup, max_hands: int, deals: Deals) -> Schedule:
    """As many whole blocks as fit, all of one length, so that the observations are alike."""
    agents = len(setup.configs)
    kind = SameOpponents if agents > 2 else EverySeating
    seatings = kind(agents, setup.stakes, 1, setup.seed, None, deals).seatings
    games = whole_number("--max-hands", max_hands, seatings) // seatings
    usual = OWN_STRETCH if {0, 1} & set(setup.stateful) else OPPONENTS_STRETCH
    length = min(usual, max(games // STRETCHES_WANTED, SHORTEST_STRETCH))
    schedule = kind(
        agents, setup.stakes, 1, setup.seed, setup.stretches(Stretches([length])), deals
    )
    schedule.games = games - games % schedule.longest_block or games
    return schedule
