"""`leaks`: say what a bot should change, and what each change is worth."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any, Unpack, cast

from arena._util.archive import Arrays
from arena._util.keywords import takes_options
from arena._util.options import checked_options
from arena.agents.loading.field import (
    Field,
    Source,
    files_read_by,
    load_config,
    load_configs,
    with_distinct_names,
)
from arena.errors import InputError
from arena.runs.checkpoint import Checkpoint, CheckpointFormat
from arena.runs.directory import RunKind, open_directory, results_json
from arena.runs.isolating import reader_for
from arena.runs.leaks.finder import FEWEST_STRETCHES, LeakFinder
from arena.runs.leaks.options import (
    DEFAULT_HANDS,
    DEFAULT_HANDS_IF_REMOTE,
    DEFAULT_HANDS_WITH_LEARNER,
    LeakKeywords,
    LeakOptions,
)
from arena.runs.leaks.outcome import result_of
from arena.runs.leaks.result import Leaks
from arena.runs.resumable import ResumableRun, as_it_began
from arena.runs.saved_results import REPORT, RESULT_FILES, RESULTS
from arena.runs.setup import Setup, at_own_table, own_table_of

LEAKS = RunKind(
    "leak-search",
    CheckpointFormat("holdem-arena leak-search checkpoint", 1),
    files={name: RESULT_FILES[name] for name in (RESULTS, REPORT)},
)


@takes_options(LeakOptions)
def leaks(bot: Source, *, against: Field = (), **options: Unpack[LeakKeywords]) -> Leaks:
    """Find the habits that cost a bot most `against` a field, and measure a change to each."""
    with ExitStack() as held:
        return LeakRun(bot, {"against": against, **options}, held).play()


class LeakRun(ResumableRun[Leaks]):
    def __init__(self, bot: Source, given: Mapping[str, Any], held: ExitStack) -> None:
        options = checked_options(LeakOptions, given)
        reader = reader_for(options)
        field = load_configs(cast(Field, options["against"]), reader) or [load_config("@pro")]
        configs = with_distinct_names([load_config(bot, reader), *field])
        options = at_own_table(own_table_of(configs), options, given)
        directory = open_directory(LEAKS, options, files_read_by(configs), held)
        options = as_it_began(options, directory)
        super().__init__(Setup(configs, options["players"], options), directory)

        hands = options["hands"] or _default_hands(self.setup)
        self.finder = LeakFinder(self.setup, hands, "-n")
        schedule = self.finder.schedule
        if schedule.blocks_covering(hands) < FEWEST_STRETCHES:
            raise InputError(
                f"a gain needs at least {FEWEST_STRETCHES} stretches: raise --hands to "
                f"{FEWEST_STRETCHES * schedule.longest_block:,}, or lower --stretch"
            )
        stretch = schedule.longest_block if schedule.stateful else None
        self.begin({"hands": hands, "stretch": stretch, **self.setup.settings()})

    @property
    def done(self) -> int:
        return self.finder.counts.hands

    @property
    def is_finished(self) -> bool:
        return self.finder.is_finished

    def state(self) -> dict[str, Any]:
        return self.finder.state()

    def arrays(self) -> Arrays:
        return self.finder.samples.to_arrays()

    def restore(self, saved: Checkpoint) -> None:
        self.finder.restore(saved.state, saved.arrays)

    def work(self) -> None:
        self.finder.play(self)

    def result(self) -> Leaks:
        return result_of(self.finder, self.failures)

    def pages(self) -> dict[str, str]:
        from arena.runs.leaks.report import render_leaks

        result = self.result()
        saved = result.to_dict() | {"settings": self.recorded_settings()}
        return {
            RESULTS: results_json(LEAKS.name, saved),
            REPORT: render_leaks(result, self.finder, self.settings, self.failures),
        }


def _default_hands(setup: Setup) -> int:
    if any(config.is_remote for config in setup.configs):
        return DEFAULT_HANDS_IF_REMOTE
    return DEFAULT_HANDS_WITH_LEARNER if setup.stateful else DEFAULT_HANDS
