"""`duel`: play two agents on the same cards until it is clear which is better."""

from os import PathLike
from pathlib import Path
from typing import Literal, Unpack

from arena._util.interrupts import uninterrupted
from arena.agents.loading.field import Field, Source, load_config, load_configs, with_distinct_names
from arena.errors import InputError
from arena.matches.results import Duel
from arena.matches.schedule import STRETCH, EverySeating, SameOpponents
from arena.matches.tally_job import whole_games
from arena.runs.scored import CHECKPOINT, ScoredRun
from arena.runs.setup import RunOptions, Setup, at_least
from arena.stats.sequential import FIRST_LOOK, ConfidenceSequence, next_look
from arena.stats.tally import PER_BIG_BLIND


def duel(
    a: Source,
    b: Source,
    *,
    against: Field = (),
    players: int | None = None,
    max_hands: int = 1_000_000,
    adjust: bool = True,
    output_dir: str | PathLike[str] | None = None,
    **options: Unpack[RunOptions],
) -> Duel:
    """Head to head, or each in the same seats `against` a field. It stops once it has a verdict."""
    return DuelRun(a, b, against, players, max_hands, adjust, output_dir, options).play()


class DuelRun(ScoredRun[Duel]):
    title = "Duel"

    def __init__(
        self,
        a: Source,
        b: Source,
        against: Field,
        players: int | None,
        max_hands: int,
        adjust: bool,
        directory: str | PathLike[str] | None,
        options: RunOptions,
    ) -> None:
        if directory is not None and (Path(directory) / CHECKPOINT).is_file():
            raise InputError(f"{directory} holds a comparison; give the duel another directory")
        field = load_configs(against)
        configs = with_distinct_names([load_config(a), load_config(b), *field])
        most = 1 + max(len(field), 1)
        players = min(3, most) if players is None else at_least(2, "--players", players)
        if players > most:
            raise InputError(
                f"--players is {players}, but only {most} seats can be filled; "
                "name more opponents with --against"
            )
        setup = Setup(configs, (players, players), options)
        kind = SameOpponents if field else EverySeating
        schedule = kind(len(configs), setup.stakes, 1, setup.seed, setup.stateful)
        max_hands = at_least(schedule.seatings, "--max-hands", max_hands)
        schedule.games = max_hands // schedule.seatings
        schedule.first_stretch = STRETCH  # or the first look would judge a learner by its warm-up
        super().__init__(setup, schedule, directory, adjust)
        self.settings = {"max_hands": max_hands, "adjust": adjust} | setup.settings()
        self.sequence = ConfidenceSequence(setup.stakes.max_stack_bb / (schedule.seatings / 2))
        self.hands_for_a_verdict = FIRST_LOOK * schedule.seatings
        self.verdict: Literal["a", "b", "undecided"] = "undecided"

    def _subjects(self) -> list[str]:
        return self.setup.names[:2]

    def _next_stop(self, block: int) -> int:
        return self.schedule.blocks_covering(next_look(self.schedule.games_before(block)))

    def work(self) -> None:
        look = self._next_stop(0)
        with self._scoring(None) as backend:
            for batch in whole_games(self.job, backend, 0, self._on_chunk, self._next_stop):
                with uninterrupted():
                    self._count(batch)
                    hands, profit = batch.results[:, 0, 0], batch.results[:, :2, 2]
                    self.sequence.add((profit[:, 0] - profit[:, 1]) / (hands * PER_BIG_BLIND))
                if self.book.games == self.schedule.games_before(look):
                    look = self._next_stop(look)
                    if self._decide():
                        return

    def _decide(self) -> bool:
        low, high = self.sequence.interval
        if self._progress:
            self._progress.detail = f"difference between {low:+.3f} and {high:+.3f}"
        if self.book.games >= FIRST_LOOK and (low > 0 or high < 0):
            self.verdict = "a" if low > 0 else "b"
        return self.verdict != "undecided"

    def result(self) -> Duel:
        return Duel(
            **self._result_fields(),
            partial=self.verdict == "undecided" and self.book.games != self.schedule.games,
            a=self.setup.names[0],
            b=self.setup.names[1],
            verdict=self.verdict,
            difference=self.sequence.mean if self.sequence.count else None,
            ci95=self.sequence.interval if self.sequence.count else None,
        )
