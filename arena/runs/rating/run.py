"""`rate`: how good one bot is, against @pro and against a best response."""

from contextlib import ExitStack
from os import PathLike
from typing import Any

from arena._util.interrupts import uninterrupted
from arena._util.numbers import whole_number
from arena._util.outputs import OutputDirectory
from arena.agents.loading.field import Source, load_config, with_distinct_names
from arena.display.console import note
from arena.errors import InputError
from arena.report import sentences
from arena.report.failures import Failure
from arena.runs.directory import (
    REPORT,
    RESULT_FILES,
    RESULTS,
    check_flags,
    open_directory,
    write_results,
)
from arena.runs.exploit.run import ExploitRun
from arena.runs.rating.job import BOT, PRO, AivatRatingJob, Observations, Observed, RatingJob
from arena.runs.rating.report import TABLES, render_rating
from arena.runs.rating.result import Rating, TableRating, shipped_scale
from arena.runs.results import Comparison
from arena.runs.run import Run
from arena.runs.schedule import AmongCopies, Deals
from arena.runs.scoring.aivat_choice import FEW_HANDS, REMOTE
from arena.runs.scoring.job import TallyJob, whole_games
from arena.runs.scoring.run import ScoredRun
from arena.runs.setup import Setup
from arena.runs.stretches import Stretches
from arena.stats.sampling import ENOUGH_STRETCHES

DEFAULT_HANDS = 60_000
HANDS_PER_EXPLOIT_HAND, PROBES = 40, 120
LONGEST_STRETCH = 500  # by default; it is shortened until each table has ENOUGH_STRETCHES
DIFFERENCES_LISTED = 4


def rate(
    agent: Source,
    hands: int = DEFAULT_HANDS,
    *,
    exploit_hands: int | None = None,
    aivat: bool | None = None,
    output_dir: str | PathLike[str] | None = None,
    force: bool = False,
    stretch: int | None = None,
    act_timeout: float | None = 30,
    seed: int | None = None,
    workers: int | None = None,
    concurrency: int | None = None,
    progress: bool = False,
) -> Rating:
    """Play `hands` against one @pro, and as many among five. Options are those of `arena rate`."""
    options = {"stretch": stretch, "act_timeout": act_timeout, "seed": seed, "workers": workers}
    options |= {"concurrency": concurrency, "progress": progress}
    return RateRun(agent, hands, exploit_hands, aivat, output_dir, force, options).play()


class RateRun(Run[Rating]):
    def __init__(
        self,
        agent: Source,
        hands: int,
        exploit_hands: int | None,
        aivat: bool | None,
        output_dir: str | PathLike[str] | None,
        force: bool,
        options: dict[str, Any],
    ) -> None:
        check_flags(output_dir, force)
        hands = whole_number("--hands", hands, 12, 10**9)
        configs = with_distinct_names([load_config(agent), load_config("@pro")])
        hidden = {"hide_cards": True}
        super().__init__(Setup(configs, (2, 2), options | hidden))
        options = options | {"seed": self.setup.seed}
        if not self.setup.stateful:
            options["stretch"] = None  # that it has no effect has been said
        setups = [self.setup]
        try:
            setups.append(Setup(configs, (6, 6), options | hidden))
        except InputError as error:  # a bot made for two seats still gets the rest of its rating
            note(f"leaving out six-max: {error}")
        if exploit_hands is None:  # probing would cost a paid bot several times its other calls
            remote = configs[BOT].type in REMOTE
            exploit_hands = 0 if remote else max(hands // HANDS_PER_EXPLOIT_HAND, 4)
        self._exploit = None
        if whole_number("--exploit-hands", exploit_hands, 0):
            shape = max(exploit_hands, 4), True, None, "preflop", 100, PROBES
            self._exploit = ExploitRun(configs[BOT], *shape, options)
        with ExitStack() as held:
            inputs, files = self.inputs, {name: RESULT_FILES[name] for name in (RESULTS, REPORT)}
            self._directory = open_directory(output_dir, force, inputs, files)
            if self._directory:
                held.enter_context(self._directory)
            self._tables = []
            for setup, table in zip(setups, TABLES, strict=False):
                path = self._directory.path / table if self._directory else None
                if folder := open_directory(path, force, inputs):
                    held.enter_context(folder)
                heads_up = setup is self.setup
                self._tables.append(_TableRun(setup, hands, folder, aivat if heads_up else False))
            self._outputs = held.pop_all()
        self._is_over = False

    def work(self) -> None:
        for part in (*self._tables, self._exploit):
            if part:
                part._blamed = self._blamed
                part.play()
        self._is_over = True

    def result(self) -> Rating:
        heads_up, six_max = (*(table.rating() for table in self._tables), None)[:2]
        exploit, seen = self._exploit.result() if self._exploit else None, Observations()
        for table in self._tables:
            seen.merge(table.observations)
        return Rating(
            name=self.setup.names[BOT],
            seed=self.setup.seed,
            heads_up=heads_up,
            six_max=six_max,
            exploit=exploit if exploit and exploit.hands else None,
            seconds_per_decision=seen.seconds / seen.decisions if seen.decisions else None,
            slowest_decision=seen.slowest if seen.decisions else None,
            errors=sum(table.errors for table in (heads_up, six_max) if table),
            scale=shipped_scale(),
            partial=not self._is_over,
        )

    def wrap_up(self) -> None:
        with self._outputs, uninterrupted():
            if self._directory and (rating := self.result()).heads_up:
                write_results(self._directory, rating.to_dict())
                self._directory[REPORT].write(render_rating(rating, self._failure()).encode())

    def _failure(self) -> Failure | None:
        """The bot's first failure, in the first part of the run that had one."""
        name = self.setup.names[BOT]
        for part in (*self._tables, self._exploit):
            if part and name in part.failures:
                return part.failures[name]
        return None


class _TableRun(ScoredRun[Comparison]):
    """The bot in every seat in turn, with @pro in all the others."""

    def __init__(
        self, setup: Setup, hands: int, directory: OutputDirectory | None, aivat: bool | None
    ) -> None:
        players = setup.stakes.max_players
        self.title = "Heads-up against @pro" if players == 2 else "Among five @pro"
        self.games = games = -(-hands // players)
        length = min(max(games // ENOUGH_STRETCHES, 1), LONGEST_STRETCH)
        stretches = setup.stretches(Stretches([length]))
        schedule = AmongCopies(2, setup.stakes, games, setup.seed, stretches, Deals.ROTATION)
        super().__init__(setup, schedule, directory, True, aivat, hands <= FEW_HANDS)
        self.observations = Observations()

    def _new_job(self, *arguments: Any, **options: Any) -> TallyJob:
        if self.aivat:
            return AivatRatingJob(*arguments, known=[PRO], **options)
        return RatingJob(*arguments, **options)

    def _subjects(self) -> list[str]:
        return [self.setup.names[BOT]]

    def work(self) -> None:
        with self._scoring(self.games * self.schedule.seatings) as backend:
            for counted in whole_games(self.job, backend, 0, self._on_chunk):
                assert isinstance(counted, Observed)
                with uninterrupted():
                    self._count(counted)
                    self.observations.merge(counted.observations)

    def result(self) -> Comparison:
        return Comparison(**self._result_fields(), partial=self.totals.games != self.games)

    def rating(self) -> TableRating | None:
        if not self.totals.games:
            return None
        result, habits = self.result(), self.observations.habits
        line = result[self.setup.names[BOT]]
        return TableRating(
            bb_per_hand=line.rate,
            ci95=line.interval,
            hands=line.hands,
            real_bb_per_hand=line.bb_per_hand,
            aivat=self.aivat,
            errors=line.errors,
            corrections=line.corrections,
            ranked=line.ranked,
            preflop_agreement=habits.agreement,
            preflop_differences=habits.differences(DIFFERENCES_LISTED),
            remarks=sentences.about_one(line, result),
        )
