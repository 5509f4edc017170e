"""`tune`: search a bot's parameters, and measure what the result gains."""

import json
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack, cast

from arena._util.archive import Arrays
from arena._util.interrupts import uninterrupted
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
from arena.display.console import note
from arena.display.markdown import markdown_page
from arena.errors import InputError, RunError
from arena.runs.checkpoint import Checkpoint, CheckpointFormat
from arena.runs.directory import RunKind, open_directory, results_json
from arena.runs.resumable import ResumableRun, as_it_began
from arena.runs.saved_results import MARKDOWN, REPORT, RESULT_FILES, RESULTS, kind_of_run_in
from arena.runs.schedule import AmongField
from arena.runs.scoring.aivat_choice import obstacle_to_aivat
from arena.runs.setup import USUAL_PLAYERS, Setup, at_own_table, own_table_of
from arena.runs.stretches import Stretches
from arena.runs.tuning.budget import TEST_SHARE, share_out
from arena.runs.tuning.findings import Findings
from arena.runs.tuning.job import BOT, CandidateJob, Played, TolerantBackend
from arena.runs.tuning.options import TuneKeywords, TuneOptions
from arena.runs.tuning.parameters import Ranges, read_parameters, variant_of
from arena.runs.tuning.ranges import as_typed
from arena.runs.tuning.result import Tuning, in_words
from arena.runs.tuning.stage import Stage
from arena.runs.tuning.stages import Stages
from arena.runs.tuning.tuned_config import NoConfigError, tuned_config
from arena.stats.sampling import ENOUGH_STRETCHES
from arena.workers.backends import Backend
from arena.workers.chunks import ChunkSizer, in_order

TUNED = "tuned.json"
USUAL_OPPONENT = "@pro"
MAX_CHUNK_GAMES = 20_000
SHOWN_FAILURES = 3  # as they happen; the result has them all

# The default stretch, if the bot is stateful and if only opponents are. It is shortened, down to
# SHORTEST_STRETCH, until the final test has enough of them.
OWN_STRETCH, OPPONENTS_STRETCH, SHORTEST_STRETCH = 500, 100, 10


def _is_beside_a_tuning(path: Path) -> bool:
    return kind_of_run_in(path.parent) == TUNING.name


TUNING: RunKind = RunKind(
    "tuning",
    CheckpointFormat("holdem-arena tuning checkpoint", 1),
    files=RESULT_FILES | {TUNED: _is_beside_a_tuning},
)


@takes_options(TuneOptions)
def tune(
    bot: Source, param: Ranges, *, against: Field = (), **options: Unpack[TuneKeywords]
) -> Tuning:
    """Search a bot's constructor arguments, or its config's keys, for the values that win most.

    `param` may be a dict. A tuple is a range and a list holds choices:
    `{"open_at": (0.3, 0.7), "rate": (0.001, 1, "log"), "style": ["tight", "loose"]}`.
    """
    with ExitStack() as held:
        return TuneRun(bot, {"param": param, "against": against, **options}, held).play()


class TuneRun(ResumableRun[Tuning]):
    def __init__(self, bot: Source, given: Mapping[str, Any], held: ExitStack) -> None:
        options = checked_options(TuneOptions, given)
        own = load_config(bot)
        self._parameters = read_parameters(options["param"], own)
        field = load_configs(cast(Field, options["against"])) or load_configs(USUAL_OPPONENT)
        configs = with_distinct_names([own, *field])
        options = at_own_table(own_table_of(configs), options, given)
        directory = open_directory(TUNING, options, files_read_by(configs), held)
        options = as_it_began(options, directory)
        players = options["players"] or min(USUAL_PLAYERS, len(configs))
        super().__init__(Setup(configs, players, options), directory)

        setup, max_hands = self.setup, options["max_hands"]
        self.schedule = schedule = _schedule(setup, max_hands)
        block_hands = schedule.longest_block * schedule.seatings
        budget = share_out(max_hands, block_hands, self._parameters, schedule.stateful)
        self._stages = Stages(self._parameters, budget, setup.seed)
        self._findings = Findings(self._stages, schedule, setup)
        self._adjust = options["adjust"]
        self._aivat_agents = _aivat_agents(setup, options)
        self._shown_failures: set[str] = set()
        self.begin(
            {
                "param": "; ".join(f"{each.name}: {each.range}" for each in self._parameters),
                "max_hands": max_hands,
                "adjust": self._adjust,
                "aivat": bool(self._aivat_agents),
                "stretch": schedule.longest_block if schedule.stateful else None,
                **setup.settings(),
            }
        )

    @property
    def done(self) -> int:
        """Nothing before the first check is passed, so that a mended bot needs no --force."""
        return self._stages.hands if self._stages.finished else 0

    @property
    def is_finished(self) -> bool:
        return self._stages.current is None

    def state(self) -> dict[str, Any]:
        return self._stages.to_json()

    def arrays(self) -> Arrays:
        return {}

    def restore(self, saved: Checkpoint) -> None:
        self._stages.restore(saved.state)

    def work(self) -> None:
        setup, stages = self.setup, self._stages
        if self.is_finished:
            return
        self._announce()
        job = CandidateJob(
            setup.configs,
            setup.play_options,
            self.schedule,
            self._parameters,
            self._adjust,
            self._aivat_agents,
        )
        passed = sum(stage.done * stage.block_hands for stage in stages.begun)
        with self.playing(job, stages.budget.hands, passed) as workers:
            backend = TolerantBackend(workers, setup.names[BOT])
            most = max(MAX_CHUNK_GAMES // self.schedule.longest_block, 1)
            sizer = ChunkSizer(job, backend.slots, most)
            while stage := stages.current:
                self._play(stage, backend, sizer)
                with uninterrupted():
                    self._report_failures(stage)
                    stages.advance()

    def _announce(self) -> None:
        for each in self._parameters:
            start = as_typed(each.start)
            if each.start not in each.range:
                note(f"{each.name} is {start} now, outside {each.range}; gains count from {start}")
            elif self.setup.progress:
                note(f"tuning {each.name} ({each.range}) from {start}")

    def _play(self, stage: Stage, backend: Backend, sizer: ChunkSizer) -> None:
        if self.progress:
            self.progress.detail = stage.purpose
            if stage.purpose == "round":
                number = len(self._stages.rounds) + 1
                self.progress.detail = f"round {number} of {self._stages.budget.rounds}"
        bot_name = self.setup.names[BOT]
        for played in in_order(backend, stage.chunks(sizer, backend.slots)):
            if isinstance(played.result, Played):
                sizer.observe(played)
            own = [fault for fault in played.faults if fault.agent == bot_name]
            others = [fault for fault in played.faults if fault.agent != bot_name]
            with uninterrupted():
                before = stage.done
                stage.add(played.chunk, played.result, own)
                hands = (stage.done - before) * stage.block_hands
                self.on_chunk(replace(played, faults=others), hands)
                self.save_if_due()

    def _report_failures(self, stage: Stage) -> None:
        for candidate in stage.candidates:
            cause, shown = candidate.failure, self._shown_failures
            if cause is None:
                continue
            if stage.purpose == "first check":
                raise RunError(f"{self.setup.names[BOT]} fails with its starting values: {cause}")
            if cause not in shown and len(shown) < SHOWN_FAILURES:
                shown.add(cause)
                values = in_words(self._findings.in_full(candidate.values))
                note(f"a candidate failed with {values}: {cause}")

    def _tuned_config(self, folder: Path | None) -> dict[str, Any]:
        values = self._stages.best_values()
        return tuned_config(variant_of(self.setup.configs[BOT], self._parameters, values), folder)

    def result(self) -> Tuning:
        config, warnings = None, []
        if self.is_finished:
            try:
                config = self._tuned_config(None)
            except NoConfigError as error:
                warnings.append(f"There is no config of the tuned bot: {error}.")
        return self._findings.tuning(config, warnings, self.failures)

    def pages(self) -> dict[str, str]:
        from arena.runs.tuning.report import TITLE, render_html

        assert self.directory is not None
        result, recorded = self.result(), self.recorded_settings()
        shown = {key: value for key, value in recorded.items() if key not in ("field", "param")}
        pages = {
            RESULTS: results_json(TUNING.name, result.to_dict() | {"settings": recorded}),
            MARKDOWN: markdown_page(TITLE, result._summary(), shown),
            REPORT: render_html(result, self._stages, shown),
        }
        if result.config is not None:
            config = self._tuned_config(self.directory.files.path)
            pages[TUNED] = json.dumps(config, indent=2) + "\n"
        return pages

    def wrap_up(self) -> None:
        super().wrap_up()
        if self.directory and self.is_finished and self.result().config is None:
            self.directory.files[TUNED].path.unlink(missing_ok=True)  # that of the run it replaced


def _aivat_agents(setup: Setup, options: TuneOptions) -> list[int]:
    """Only @pro's stated range is known to be right, and a search would exploit a wrong one."""
    pros = [number for number, config in enumerate(setup.configs) if config.type == "pro"]
    obstacle = obstacle_to_aivat(setup, options["adjust"]) if pros else "needs @pro as an opponent"
    if options["aivat"] and obstacle:
        raise InputError(f"--aivat {obstacle}")
    return [] if obstacle or options["aivat"] is False else pros


def _schedule(setup: Setup, max_hands: int) -> AmongField:
    def with_stretches(stretches: Stretches | None) -> AmongField:
        return AmongField(len(setup.configs), setup.stakes, setup.seed, stretches)

    test_games = int(max_hands * TEST_SHARE / 2) // with_stretches(None).seatings
    usual = OWN_STRETCH if BOT in setup.stateful else OPPONENTS_STRETCH
    length = min(usual, max(test_games // ENOUGH_STRETCHES, SHORTEST_STRETCH))
    return with_stretches(setup.stretches(Stretches([length])))
