"""`compare`: rank a field over every seating."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any, Unpack

from arena._util.archive import Arrays
from arena._util.interrupts import uninterrupted
from arena._util.keywords import takes_options
from arena._util.options import checked_options
from arena.agents.loading.field import Field, files_read_by, load_configs, users_bots
from arena.display.console import note
from arena.runs.checkpoint import Checkpoint, CheckpointFormat, found_under, named_under
from arena.runs.compare import migration
from arena.runs.compare.options import CompareOptions
from arena.runs.directory import RunKind, open_directory
from arena.runs.isolating import reader_for
from arena.runs.resumable import as_it_began
from arena.runs.schedule import Deals, EverySeating, SampledSeatings, Schedule
from arena.runs.scoring.aivat_choice import choose_aivat
from arena.runs.scoring.result import Comparison
from arena.runs.scoring.run import ScoredRun
from arena.runs.setup import USUAL_PLAYERS, Setup, at_own_table, own_table_of, table_size
from arena.runs.stretches import GROWING, Stretches

CHECKPOINT_FORMAT = CheckpointFormat("holdem-arena compare checkpoint", 2, migration.upgrade)
COMPARISON = RunKind("comparison", CHECKPOINT_FORMAT, may_grow="num_games")
_BEFORE_LAST_STRETCH = "earlier_"  # how the names of those arrays begin in a checkpoint


@takes_options(CompareOptions)
def compare(*field: Field, **options: Unpack[CompareOptions]) -> Comparison:
    """Play every ordered seating of the field, and rank its agents.

    The field is any mix of `Agent` classes and instances, configs, files and directories.
    """
    with ExitStack() as held:
        return CompareRun(field, options, held).play()


class CompareRun(ScoredRun[Comparison]):
    title = "Comparison"

    def __init__(self, field: Field, given: Mapping[str, Any], held: ExitStack) -> None:
        options = checked_options(CompareOptions, given)
        self.games = options["num_games"]
        configs = load_configs(field, reader_for(options))
        options = at_own_table(own_table_of(configs), options, given)
        players = table_size(options["players"], len(configs), USUAL_PLAYERS, "comparison")
        directory = open_directory(COMPARISON, options, files_read_by(configs), held)
        options = as_it_began(options, directory)
        saved = directory.saved if directory else None
        if saved:
            configs = migration.field_as_it_began(configs, saved, self.games)
            if options["aivat"] is None:
                options["aivat"] = saved.settings["aivat"]

        setup = Setup(configs, players, options)
        if saved and not setup.stateful:
            saved.settings["stretch"] = None  # it made no difference
        aivat_agents = choose_aivat(setup, options["aivat"], options["adjust"], few_hands=False)
        super().__init__(setup, directory, _schedule(setup, options, saved), options, aivat_agents)
        # If the run's end cuts a stretch short, a longer run goes on from the games before it.
        self._before_last_stretch: Arrays = {}
        length = {"num_games": self.games, "seatings": options["seatings"]}
        self.begin(length | self.scorer.settings())
        self.open_saved_hands(options, held)

    @property
    def is_finished(self) -> bool:
        return self.done == self.games

    def state(self) -> dict[str, Any]:
        return self.saved.state if self.saved else {}

    def arrays(self) -> Arrays:
        earlier = named_under(_BEFORE_LAST_STRETCH, self._before_last_stretch)
        return self.scorer.to_arrays() | earlier

    def restore(self, saved: Checkpoint) -> None:
        earlier = found_under(_BEFORE_LAST_STRETCH, saved.arrays)
        if saved.done == self.games:
            self.scorer.restore(saved.arrays)
            self._before_last_stretch = earlier
        elif self.schedule.starts_block(saved.done):
            self.scorer.restore(saved.arrays)
        else:  # the instances that played that stretch are gone, so it is played again, whole
            if earlier:
                self.scorer.restore(earlier)
            again = saved.done - self.done
            note(f"playing the last {again:,} games again, as the run ended within a stretch")

    def work(self) -> None:
        schedule = self.schedule
        last_block = schedule.block_of(self.games)  # the one that the run's end cuts short, if any
        is_cut_short = not schedule.starts_block(self.games)

        def next_stop(block: int) -> int:
            return last_block if block < last_block else last_block + 1

        with self.scoring(self.games * schedule.seatings, next_stop) as batches:
            for counted in batches:
                with uninterrupted():
                    is_last = is_cut_short and self.done == schedule.games_before(last_block)
                    if is_last and self.directory:
                        self._before_last_stretch = self.scorer.to_arrays()
                    self.scorer.add(counted)
                    self.save_if_due()

    def result(self) -> Comparison:
        return self.scorer.comparison(
            self.failures, partial=not self.is_finished, usage=self.chat.usage()
        )

    def subjects(self) -> list[str]:
        return users_bots(self.setup.configs)


def _schedule(setup: Setup, options: CompareOptions, saved: Checkpoint | None) -> Schedule:
    stretches = GROWING
    if saved and (lengths := saved.settings["stretch"]):
        stretches = Stretches(lengths if isinstance(lengths, list) else [lengths])
    deals = Deals.chosen(options["deals"], setup.stakes.max_players)
    if options["seatings"] is None:
        return EverySeating(
            agents=len(setup.configs),
            stakes=setup.stakes,
            games=options["num_games"],
            seed=setup.seed,
            stretches=setup.stretches(stretches),
            deals=deals,
        )
    schedule = SampledSeatings(
        agents=len(setup.configs),
        stakes=setup.stakes,
        games=options["num_games"],
        seed=setup.seed,
        stretches=setup.stretches(stretches),
        deals=deals.among_rotations(),  # the only orderings of a sampled line-up
        seatings=options["seatings"],
    )
    if saved and not saved.state["reorders_repeats"]:
        schedule.reorders_repeats = False
    if schedule.seatings != options["seatings"]:
        note(f"playing {schedule.seatings} seatings, so that each line-up goes round every seat")
    return schedule
