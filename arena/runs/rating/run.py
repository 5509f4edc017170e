"""`rate`: how good one bot is, against @pro and against a best response."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any, Unpack, cast

from arena._util.archive import Arrays
from arena._util.interrupts import uninterrupted
from arena._util.keywords import takes_options
from arena._util.options import checked_options, options_among
from arena.agents.loading.field import Source, files_read_by, load_config, with_distinct_names
from arena.agents.pypokerengine.agent import PyPokerEngineAgent
from arena.display.console import note
from arena.errors import InputError
from arena.report.failures import FirstFailures
from arena.runs.checkpoint import Checkpoint, CheckpointFormat, found_under, named_under
from arena.runs.directory import RunKind, open_directory, results_json
from arena.runs.exploit.best_response import BestResponseMatch
from arena.runs.exploit.options import ExploitOptions
from arena.runs.leaks.finder import LeakFinder
from arena.runs.leaks.options import MAX_HANDS, MIN_HANDS
from arena.runs.leaks.outcome import result_of
from arena.runs.rating.figures import HEADS_UP, SIX_MAX, shipped_scale, table_name
from arena.runs.rating.job import BOT, Observations
from arena.runs.rating.options import DEFAULT_HANDS, RateKeywords, RateOptions
from arena.runs.rating.result import Rating
from arena.runs.rating.setups import setups_for, table_sizes, unusual_stakes
from arena.runs.rating.table import RatedTable
from arena.runs.resumable import ResumableRun, as_it_began
from arena.runs.saved_results import REPORT, RESULT_FILES, RESULTS
from arena.runs.scoring.aivat_choice import FEW_HANDS, choose_aivat
from arena.runs.scoring.job import whole_games
from arena.runs.setup import at_own_table
from arena.solvers import generation
from arena.workers.job import ChunkResult

KIND = "rating"
CHECKPOINT_FORMAT = CheckpointFormat("holdem-arena rating checkpoint", 1)

HANDS_PER_EXPLOIT_HAND, FEWEST_EXPLOIT_HANDS, PROBES = 40, 4, 120
LEAK_HANDS_PER_HAND, LEAK_HANDS_PER_HAND_OF_LEARNER = 2.5, 0.5
FEWEST_LEAK_HANDS = 1000  # unless they are asked for
# Probing and replaying call `act` more often than both tables do, so a bot beyond these gets
# neither unless it is asked for.
SLOW_DECISION_SECONDS = 0.002
MOST_WAITS_PER_DECISION = 0.1
_EXPLOIT, _LEAKS = "exploit.", "leaks."  # how the names of those arrays begin in a checkpoint


@takes_options(RateOptions)
def rate(agent: Source, hands: int = DEFAULT_HANDS, **options: Unpack[RateKeywords]) -> Rating:
    """Say how good one bot is: against one @pro, among five, and against a best response."""
    with ExitStack() as held:
        return RateRun(agent, {"hands": hands, **options}, held).play()


class RateRun(ResumableRun[Rating]):
    def __init__(self, agent: Source, given: Mapping[str, Any], held: ExitStack) -> None:
        options = checked_options(RateOptions, given)
        configs = with_distinct_names([load_config(agent), load_config("@pro")])
        options = at_own_table(configs[BOT].own_table(), options, given)
        directory = open_directory(_run_kind(options), options, files_read_by(configs), held)
        self._options = options = as_it_began(options, directory)
        setups = setups_for(configs, options)
        super().__init__(next(iter(setups.values())), directory)

        hands, aivat_agents = options["hands"], []
        if HEADS_UP in setups:
            few_hands = hands <= FEW_HANDS
            chosen = choose_aivat(setups[HEADS_UP], options["aivat"], True, few_hands)
            aivat_agents = [agent for agent in chosen if agent != BOT]
        elif options["aivat"] or options["exploit_hands"]:
            raise InputError("--aivat and --exploit-hands are for a bot that plays heads-up")
        self._tables = {
            name: RatedTable(
                setup, hands, aivat_agents if name == HEADS_UP else [], directory is not None
            )
            for name, setup in setups.items()
        }
        self._best_response = self._new_best_response() if HEADS_UP in setups else None
        self._finder = self._new_finder()
        self._has_waited = configs[BOT].is_remote
        self._is_over = False
        self.begin(
            {
                "hands": hands,
                "exploit_hands": options["exploit_hands"],
                "leak_hands": options["leak_hands"],
                "aivat": bool(aivat_agents),
                "seed": self.setup.seed,
                "stretch": options["stretch"],
                "players": options["players"],
                **self.setup.stakes.settings(),
            }
        )

    def _new_finder(self) -> LeakFinder | None:
        """At the first table that the bot can play."""
        hands = self._options["leak_hands"]
        if hands is None:
            factor = LEAK_HANDS_PER_HAND_OF_LEARNER if self.setup.stateful else LEAK_HANDS_PER_HAND
            hands = min(int(factor * self._options["hands"]), MAX_HANDS)
            if hands < FEWEST_LEAK_HANDS:
                return None
        if 0 < hands < MIN_HANDS:
            raise InputError(f"--leak-hands must be 0, or at least {MIN_HANDS}, not {hands}")
        return LeakFinder(self.setup, hands, "--leak-hands") if hands else None

    def _new_best_response(self) -> BestResponseMatch | None:
        hands = self._options["exploit_hands"]
        if hands == 0:
            return None
        if hands is None:
            hands = self._options["hands"] // HANDS_PER_EXPLOIT_HAND
        own = {"hands": max(hands, FEWEST_EXPLOIT_HANDS), "bets": True, "probes": PROBES}
        table = {**self.setup.stakes.table, "stack": self.setup.stakes.max_stack_bb}
        options = options_among(ExploitOptions, {**self._options, **own, **table})
        with_antes_and_rake = cast(ExploitOptions, {**table, **options})
        return BestResponseMatch(self.setup.configs[BOT], with_antes_and_rake)

    @property
    def done(self) -> int:
        games = sum(table.scorer.games for table in self._tables.values())
        if self._finder:
            games += self._finder.counts.hands
        return games + self._best_response.totals.games if self._best_response else games

    @property
    def is_finished(self) -> bool:
        return self._is_over

    def state(self) -> dict[str, Any]:
        return {
            "has_waited": self._has_waited,
            "leaks": self._finder.state() if self._finder else None,
            "table_failures": {
                name: each.failures.to_json() for name, each in self._tables.items()
            },
        }

    def arrays(self) -> Arrays:
        arrays: dict[str, Any] = {}
        for name, table in self._tables.items():
            arrays |= named_under(f"{name}.", table.to_arrays())
        if self._best_response:
            arrays |= named_under(_EXPLOIT, self._best_response.totals.to_arrays())
        if self._finder:
            arrays |= named_under(_LEAKS, self._finder.samples.to_arrays())
        return arrays

    def restore(self, saved: Checkpoint) -> None:
        self._has_waited = saved.state["has_waited"]
        for name, table in self._tables.items():
            table.restore(found_under(f"{name}.", saved.arrays))
            table.failures = FirstFailures.from_json(saved.state["table_failures"][name])
        if self._best_response:
            self._best_response.totals.restore(found_under(_EXPLOIT, saved.arrays))
        if self._finder and (state := saved.state.get("leaks")):
            self._finder.restore(state, found_under(_LEAKS, saved.arrays))

    def hands_of(self, agent: int) -> float:
        return sum(table.scorer.schedule.hands_of(agent) for table in self._tables.values())

    def work(self) -> None:
        for name, table in self._tables.items():
            if not table.is_finished:
                self._play_table(table, unit=f"{name} hands")
        if self._finder and self._should_find_leaks(self._finder):
            self._finder.play(self)
        match = self._best_response
        if match and not match.is_finished and self._should_play(match):
            self._play_best_response(match)
        self._is_over = True

    def _play_table(self, table: RatedTable, unit: str) -> None:
        def on_chunk(played: ChunkResult[Any], hands: int) -> None:
            table.failures.add(played.faults)
            self._has_waited |= played.overlapped
            self.on_chunk(played, hands)

        scorer = table.scorer
        total = table.games * scorer.schedule.seatings
        with self.playing(scorer.job, total, scorer.hands, unit) as backend:
            for counted in whole_games(scorer.job, backend, scorer.games, on_chunk):
                with uninterrupted():
                    table.add(counted)
                    self.save_if_due()

    def _should_find_leaks(self, finder: LeakFinder) -> bool:
        first_table = next(iter(self._tables.values())).rating()
        if first_table is None or not first_table.ranked:
            return False
        if self._options["leak_hands"] is not None or finder.counts.hands:
            return True
        return self._can_be_asked_often("the search for leaks")

    def _should_play(self, match: BestResponseMatch) -> bool:
        heads_up = self._tables[HEADS_UP].rating()
        if heads_up is None or not heads_up.ranked:
            return False
        if self._options["exploit_hands"] is not None or not match.probed:
            return True
        if isinstance(self.setup.configs[BOT].build(), PyPokerEngineAgent):
            note("leaving out the best response, whose probes each replay a hand for this bot")
            return False
        return self._can_be_asked_often("the best response")

    def _can_be_asked_often(self, by: str) -> bool:
        seen = self._observations()
        waits = self._has_waited or seen.waits > MOST_WAITS_PER_DECISION * seen.decisions
        if waits or seen.seconds > SLOW_DECISION_SECONDS * seen.decisions:
            reason = "waits as it decides" if waits else "is slow"
            note(f"leaving out {by}, which calls `act` very often: the bot {reason}")
            return False
        return True

    def _play_best_response(self, match: BestResponseMatch) -> None:
        def on_chunk(played: ChunkResult[Any], hands: int) -> None:
            match.raise_own_fault(played)
            self.on_chunk(played, hands)

        games = match.totals.games
        unit = "hands against a best response"
        with self.playing(match.job, 2 * match.games, 2 * games, unit) as backend:
            for counted in whole_games(match.job, backend, games, on_chunk):
                with uninterrupted():
                    match.totals.add_batch(counted.batch)
                    self.save_if_due()

    def _observations(self) -> Observations:
        seen = Observations()
        for table in self._tables.values():
            seen.merge(table.observations)
        return seen

    def result(self) -> Rating:
        ratings = {name: table.rating() for name, table in self._tables.items()}
        match, finder, seen = self._best_response, self._finder, self._observations()
        own_table, pro_generation = unusual_stakes(self.setup), self.settings[generation.SAVED_AS]
        others = [rating for name, rating in ratings.items() if name not in (HEADS_UP, SIX_MAX)]
        has_scale = not own_table and not others and pro_generation == generation.LATEST
        return Rating(
            name=self.setup.names[BOT],
            seed=self.setup.seed,
            heads_up=ratings.get(HEADS_UP),
            six_max=ratings.get(SIX_MAX),
            other_table=others[0] if others else None,
            players=self._options["players"],
            leaks=result_of(finder, self.failures) if finder and finder.counts.hands else None,
            exploit=match.result(self.failures) if match and match.totals.games else None,
            seconds_per_decision=seen.seconds / seen.decisions if seen.decisions else None,
            slowest_decision=seen.slowest if seen.decisions else None,
            errors=sum(rating.errors for rating in ratings.values() if rating),
            scale=shipped_scale() if has_scale else [],
            own_table=own_table,
            pro_generation=pro_generation,
            usage=self.chat.usage(),
            partial=not self._is_over,
        )

    def pages(self) -> dict[str, str]:
        from arena.runs.rating.report import render_rating

        rating, recorded = self.result(), self.recorded_settings()
        pages = {
            RESULTS: results_json(KIND, rating.to_dict()),
            REPORT: render_rating(rating, self._finder, self.failures.get(rating.name)),
        }
        for folder, table in self._tables.items():
            if table.scorer.games:
                pages |= {f"{folder}/{name}": text for name, text in table.pages(recorded).items()}
        return pages


def _run_kind(options: RateOptions) -> RunKind:
    """Each table's own results are in a folder of its name."""
    files = {name: RESULT_FILES[name] for name in (RESULTS, REPORT)}
    for seats in table_sizes(options):
        files |= {f"{table_name(seats)}/{name}": kind for name, kind in RESULT_FILES.items()}
    return RunKind(KIND, CHECKPOINT_FORMAT, files=files)
