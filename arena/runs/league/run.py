"""`league`: a comparison among strangers, which remembers the matches that it has played."""

import math
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any, Literal, Unpack, overload

from arena._util.files import as_path
from arena._util.interrupts import uninterrupted
from arena._util.keywords import takes_options
from arena._util.options import checked_options, flag_for
from arena._util.scratch import remove_abandoned_scratch
from arena.agents.config import table_sizes_of
from arena.agents.loading.field import Field, files_read_by
from arena.display.console import Progress, note, progress
from arena.errors import InputError
from arena.isolation.fork_server import release_server
from arena.isolation.proxy import isolation_of
from arena.report.failures import Failure, FirstFailures
from arena.runs.chat_requests import ChatRequests
from arena.runs.isolating import bot_logs, long_seed
from arena.runs.league.entries import digest_of, load_entries
from arena.runs.league.entry_search import find_entries
from arena.runs.league.files import (
    open_league_directory,
    protect_entries,
    write_league_files,
)
from arena.runs.league.history import record_standings
from arena.runs.league.job import Match, MatchOutcome, match_schedule
from arena.runs.league.line_ups import LineUps, secret_number
from arena.runs.league.match_queue import MatchQueue
from arena.runs.league.options import LeagueKeywords, LeagueOptions
from arena.runs.league.rankings import LeagueTable
from arena.runs.league.result import EntryCheck, League, Problem, RunoffPlace, TimeUsed
from arena.runs.league.settings import LeagueSettings
from arena.runs.league.shared_table import table_of_most
from arena.runs.league.store import LeagueStore
from arena.runs.league.totals import LineUp, cross_table
from arena.runs.league.versions import EntryVersions
from arena.runs.saved_results import LEAGUE_STORE
from arena.runs.setup import USUAL_PLAYERS, at_own_table
from arena.solvers import generation
from arena.stats import tally
from arena.workers.job import Fault

MAX_MATCHES = 200_000
TRIAL_GAMES = 6
_GROUP = 8  # matches among the same few entries go together, so that their processes stay up


@overload
def league(
    *field: Field, dry_run: Literal[False] = False, **options: Unpack[LeagueKeywords]
) -> League: ...
@overload
def league(
    *field: Field, dry_run: Literal[True], **options: Unpack[LeagueKeywords]
) -> EntryCheck: ...
@takes_options(LeagueOptions)
def league(
    *field: Field, dry_run: bool = False, **options: Unpack[LeagueKeywords]
) -> League | EntryCheck:
    """Rank strangers' bots, each confined. It plays only what `output_dir` does not hold yet."""
    with ExitStack() as held:
        run = LeagueRun(field, {"dry_run": dry_run, **options}, held)
        return run.check() if dry_run else run.play()


class LeagueRun:
    """A match depends only on the seed, the settings and its own entries, which make its key."""

    def __init__(self, field: Field, given: Mapping[str, Any], held: ExitStack) -> None:
        options = checked_options(LeagueOptions, given)
        output_dir = options["output_dir"]
        folder = None if output_dir is None else as_path("the output directory", output_dir)
        found = find_entries(field, folder)
        options = at_own_table(table_of_most(found), options, given)
        self._held, self._chosen = held, LeagueSettings(options)
        self._directory = None if options["dry_run"] else open_league_directory(options, held)
        self._files = self._directory.files if self._directory else None
        self._store = LeagueStore(self._files[LEAGUE_STORE].path if self._files else None)
        held.enter_context(closing(self._store))
        seed = self._store.get("seed") if options["seed"] is None else options["seed"]
        self._seed: int = long_seed() if seed is None else seed
        # Without the settings that are off, so that a later release can add some.
        in_use = {key: value for key, value in self._chosen.by_flag.items() if value}
        self._generation = self._pro_generation()
        held.enter_context(generation.using(self._generation))
        if self._generation > generation.FIRST:
            in_use[generation.SAVED_AS] = self._generation
        self._rules = digest_of([self._seed, in_use])

        limits, stakes = self._chosen.limits, self._chosen.setup.stakes
        if limits.confined:
            remove_abandoned_scratch()
            held.callback(remove_abandoned_scratch)  # of workers that had to be killed
        self._progress: Progress | None = None
        if self._chosen.setup.progress:
            self._progress = held.enter_context(progress("entries loaded", None))
        self._entries = load_entries(found, limits, stakes, folder, self._store, self._progress)
        self._versions = EntryVersions(self._store, self._entries)
        held.callback(self._versions.save, self._entries.configs)  # what they wrote as they closed
        held.callback(release_server)
        if self._directory:
            protect_entries(self._directory, files_read_by(self._entries.configs.values()))

        self._disqualified = dict(self._entries.problems)
        self._recall_disqualifications()
        self._check_table_sizes()
        configs = self._entries.configs
        self._queue = MatchQueue(configs, self._chosen, self._versions, self._disqualify, held)
        self._chat = ChatRequests(self._chosen.setup, list(configs.values()))
        held.enter_context(self._chat.counting(self._directory, goes_on=True))
        hands = 2 * TRIAL_GAMES if options["dry_run"] else self._hands_of_each()
        self._chat.note_estimate(lambda name: hands)
        self._shown_faults: set[str] = set()
        self._hands_played = 0

    def _pro_generation(self) -> int:
        """A league stays with the one that it began with."""
        if self._store.get("seed") is None:
            return generation.LATEST
        return int(self._store.get(generation.SAVED_AS) or generation.FIRST)

    def _recall_disqualifications(self) -> None:
        """An earlier one holds while the rules and the entries at that table are the same."""
        for saved in self._store.all("disqualified"):
            is_current = saved["versions"].items() <= self._versions.by_name.items()
            if is_current and saved["rules"] == self._rules:
                self._disqualified[saved["name"]] = saved["cause"]

    def _check_table_sizes(self) -> None:
        players = self._players()
        for name in self._qualified():
            sizes = table_sizes_of(self._entries.configs[name].build())
            if sizes is not None and players not in sizes:
                self._disqualified[name] = (
                    f"it plays only at tables of {', '.join(map(str, sizes))} seats, and the "
                    f"league's have {players} (--players)"
                )

    def _disqualify(self, name: str, cause: str, line_up: LineUp) -> None:
        self._disqualified[name] = cause
        if len(line_up) > 1:  # those of the trial are reported together
            note(f"{name} is disqualified: {cause}")
        versions = {each: self._versions.by_name[each] for each in line_up}
        saved = {"name": name, "cause": cause, "rules": self._rules, "versions": versions}
        self._store.put("disqualified", {self._key(line_up): saved})

    def _qualified(self) -> list[str]:
        return [name for name in self._entries.configs if name not in self._disqualified]

    def _problems(self) -> list[Problem]:
        return [Problem(name, cause) for name, cause in sorted(self._disqualified.items())]

    def _key(self, line_up: Iterable[str]) -> str:
        return digest_of([self._rules, [(name, self._versions.by_name[name]) for name in line_up]])

    def _players(self) -> int:
        return self._chosen.players or max(min(USUAL_PLAYERS, len(self._qualified())), 2)

    def _hands_of_each(self) -> int:
        """How many hands an entry plays, without its trial and the run-off."""
        players, rivals = self._players(), max(len(self._qualified()) - 1, 0)
        matches = min(self._chosen.line_ups, math.comb(rivals, players - 1))
        seatings = match_schedule(players, self._chosen.setup.stakes, 1, 0, None).seatings
        return matches * seatings * self._chosen.games

    def _bank_seconds(self, players: int) -> float:
        seatings = match_schedule(players, self._chosen.setup.stakes, 1, 0, None).seatings
        return self._chosen.time_bank * self._chosen.games * seatings / 1000

    def check(self) -> EntryCheck:
        """Each entry that is new plays a few hands against a random agent."""
        new = [name for name in self._qualified() if self._trial_of(name) is None]
        configs = self._entries.configs
        unchanged = configs.keys() - new
        self._held.enter_context(bot_logs(list(configs.values()), self._files, unchanged))
        self._play_trials(new)
        warnings = [
            Problem(name, why) for name in self._qualified() if (why := self._trial_of(name))
        ]
        passed = [name for name in self._qualified() if not self._trial_of(name)]
        return EntryCheck(passed, self._problems(), warnings)

    def _play_trials(self, names: list[str]) -> None:
        seed, bank = secret_number(self._seed, "trial"), self._bank_seconds(self._players())
        trials: dict[LineUp, Match] = {}
        for name in names:
            seats = self._queue.numbers[name], self._queue.trial_opponent
            trials[(name,)] = Match(seats, TRIAL_GAMES, seed, bank)
        if self._progress and trials:
            self._progress.restart("entries tried", len(trials))
        for line_up, outcome in self._queue.play(trials):
            assert outcome.record
            errors = outcome.record.counts[0, tally.ERRORS]
            failed = f"it failed {errors:.0f} decisions in {2 * TRIAL_GAMES} hands"
            said = "".join(f"{failed}:\n{fault.traceback}" for fault in outcome.faults)
            self._store.put("trial", {self._key(line_up): said.rstrip()})
            if self._progress:
                self._progress.update(self._progress.done + 1)

    def _trial_of(self, name: str) -> str | None:
        warning: str | None = self._store.get("trial", self._key([name]))
        return warning

    def play(self) -> League:
        self._note_changes()
        try:
            checked = self.check()
            self._new_table()  # which refuses a field that is too small
            for problem in checked.disqualified:
                note(f"{problem.name} is disqualified: {problem.cause}")
            for problem in checked.warnings:
                self._shown_faults.add(problem.name)
                note(f"{problem.name} plays, but {problem.cause}")
            places = None
            while places is None:
                table = self._new_table()
                places = self._complete(table)
        except KeyboardInterrupt:
            if self._directory:
                note("Stopped. The finished matches are saved, and the same command goes on.")
            raise
        with uninterrupted():
            return self._finish(table, places)

    def _note_changes(self) -> None:
        now = self._chosen.by_flag | {"seed": self._seed}
        saved_settings = self._store.get("settings") or self._chosen.by_flag
        before = saved_settings | {"seed": self._store.get("seed")}
        changed = [key for key in now if (before.get(key) or 0) != (now[key] or 0)]
        if changed and before["seed"] is not None:
            flags = ", ".join(map(flag_for, changed))
            note(f"{flags} changed since the last run, so its matches do not count in this one")
        self._store.put("settings", {"": self._chosen.by_flag})
        self._store.put(generation.SAVED_AS, {"": self._generation})
        self._store.put("seed", {"": self._seed})

    def _new_table(self) -> LeagueTable:
        names, configs = self._qualified(), self._entries.configs
        players = self._players()
        if len(names) < players:
            causes = "".join(f"\n  {each.name}: {each.cause}" for each in self._problems())
            raise InputError(
                f"a table needs {players} entries that can play, and there are {len(names)}{causes}"
            )
        line_ups = LineUps(self._seed, players, self._chosen.line_ups)
        each = min(self._chosen.line_ups, math.comb(len(names) - 1, players - 1))
        if (matches := each * len(names) // players) > MAX_MATCHES:
            raise InputError(f"{matches:,} matches are too many to finish; lower --line-ups")
        bots = {name: isolation_of(configs[name]) for name in names}
        stateful = {name for name, bot in bots.items() if bot and bot.profile.stateful}
        folding = {name for name in names if configs[name].type == "folding"}
        return LeagueTable(
            names=names,
            line_ups=line_ups,
            stakes=self._chosen.setup.stakes,
            games=self._chosen.games,
            stretches=self._chosen.stretches,
            stateful=stateful,
            always_folding=folding,
        )

    def _complete(self, table: LeagueTable) -> list[RunoffPlace] | None:
        """Play all that both rankings need. None if that has disqualified an entry."""
        rounds = table.runoff()
        while self._qualified() == table.names:
            try:
                needed = next(rounds)
            except StopIteration as end:
                places: list[RunoffPlace] = end.value
                return places
            missing = []
            for line_up in needed - table.records.keys():
                if record := self._store.match(self._key(line_up)):
                    table.records[line_up] = record
                else:
                    missing.append(line_up)
            self._play_matches(table, missing)
        return None

    def _play_matches(self, table: LeagueTable, line_ups: list[LineUp]) -> None:
        numbers, games = self._queue.numbers, self._chosen.games
        bank, hands = self._bank_seconds(table.players), games * table.schedule.seatings

        def order(line_up: LineUp) -> tuple[list[int], LineUp]:
            return [numbers[name] // _GROUP for name in line_up], line_up

        matches = {}
        for line_up in sorted(line_ups, key=order):
            seats = tuple(numbers[name] for name in line_up)
            matches[line_up] = Match(
                seats, games, secret_number(self._seed, "match", line_up), bank
            )
        if self._progress and matches:
            if not self._hands_played:
                self._progress.restart("hands", None)
            self._progress.total = self._hands_played + hands * len(matches)
        for line_up, outcome in self._queue.play(matches):
            self._keep(table, line_up, outcome)
            self._hands_played += hands
            if self._progress:
                self._progress.update(self._hands_played)

    def _keep(self, table: LeagueTable, line_up: LineUp, outcome: MatchOutcome) -> None:
        assert outcome.record
        if outcome.faults:  # first, so that no stored match lacks them
            self._store.put("failures", {self._key(line_up): _publishable(outcome.faults)})
        self._store.put_match(self._key(line_up), outcome.record)
        table.records[line_up] = outcome.record
        for fault in outcome.faults:
            if fault.agent not in self._shown_faults:
                self._shown_faults.add(fault.agent)
                note(f"{fault.agent} first failed with:\n{fault.traceback.rstrip()}")

    def _finish(self, table: LeagueTable, places: list[RunoffPlace]) -> League:
        failures = self._failures(table)
        agents = [
            replace(line, first_error=failures.in_words(line.name)) if line.errors else line
            for line in table.standings(table.names, table.planned)
        ]
        records = {line_up: table.records[line_up] for line_up in table.planned}
        seatings = len(records) * table.schedule.seatings
        result = League(
            hands=seatings * self._chosen.games,
            agents=agents,
            games=self._chosen.games,
            seatings=seatings,
            seed=self._seed,
            players=table.players,
            line_ups=len(records),
            sampled=table.line_ups.is_sampled(table.names),
            runoff=[place.name for place in places],
            runoff_places=places,
            cross_table=cross_table([line.name for line in agents], records, self._chosen.adjust),
            disqualified=self._problems(),
            hands_played=self._hands_played,
            confinement=self._entries.confinement,
            usage=self._chat.usage(),
            time_used=_time_used(table, self._bank_seconds(table.players)),
            versions=record_standings(self._store, agents, self._versions.by_name),
        )
        if self._directory:
            settings = {
                "players": table.players,
                "line_ups": self._chosen.line_ups,
                generation.SAVED_AS: self._generation,
            } | self._chosen.by_flag
            settings["sandbox"] = bool(settings["sandbox"])
            write_league_files(self._directory, result, settings, failures)
        return result

    def _failures(self, table: LeagueTable) -> FirstFailures:
        """Each entry's failure in the first match that had one, or else in its trial."""
        failures = FirstFailures()
        for name in table.names:
            if warning := self._trial_of(name):
                failures[name] = Failure.for_publishing(warning)
        for line_up in sorted(table.planned, reverse=True):
            if table.records[line_up].counts[:, tally.ERRORS].any():
                saved = self._store.get("failures", self._key(line_up))
                failures.update(FirstFailures.from_json(saved or {}))
        return failures


def _publishable(faults: list[Fault]) -> dict[str, Any]:
    """As it is stored: a later run's environment may not say what was secret in this one."""
    failures = {fault.agent: Failure.for_publishing(fault.traceback) for fault in faults}
    return FirstFailures(failures).to_json()


def _time_used(table: LeagueTable, bank_seconds: float) -> dict[str, TimeUsed]:
    rows: dict[str, list[Any]] = {name: [] for name in table.names}
    for line_up, record in table.records.items():
        for name, row in zip(line_up, record.bank.tolist(), strict=True):
            rows[name].append(row)
    return {
        name: TimeUsed(
            seconds=sum(used for used, _ in matches),
            bank_seconds=bank_seconds * len(matches),
            empty_banks=sum(used >= bank_seconds for used, _ in matches),
            decisions_lost=int(sum(lost for _, lost in matches)),
        )
        for name, matches in rows.items()
    }
