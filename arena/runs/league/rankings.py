"""A league's rankings, worked out from whichever matches have been played."""

import math
from collections.abc import Collection, Generator
from dataclasses import dataclass, field

from arena.game.stakes import Stakes
from arena.runs.league.job import match_schedule
from arena.runs.league.line_ups import LineUps
from arena.runs.league.result import RunoffPlace
from arena.runs.league.totals import LineUp, MatchRecord, MatchSampling, standings
from arena.runs.stretches import Stretches
from arena.stats.standing import Standing


@dataclass
class LeagueTable:
    names: list[str]
    line_ups: LineUps
    stakes: Stakes
    games: int
    stretches: Stretches
    stateful: Collection[str]
    always_folding: Collection[str]
    records: dict[LineUp, MatchRecord] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.players = self.line_ups.players
        self.schedule = match_schedule(self.players, self.stakes, self.games, 0, None)
        self.planned = self.line_ups.of_field(self.names)

    def standings(self, names: list[str], line_ups: Collection[LineUp]) -> list[Standing]:
        folding = [number for number, name in enumerate(names) if name in self.always_folding]
        has_learner = any(name in self.stateful for name in names)

        def sampling(columns: int) -> MatchSampling:
            return MatchSampling(
                columns=columns,
                stratified=len(line_ups) == math.comb(len(names), self.players),
                longest_stretch=self.stretches.longest_in if has_learner else None,
                big_pot=self.schedule.big_pot,
                never_at_risk=range(len(names)) if len(folding) >= len(names) - 1 else folding,
            )

        records = {line_up: self.records[line_up] for line_up in line_ups}
        return standings(names, records, self.games, sampling)

    def runoff(self) -> Generator[set[LineUp], None, list[RunoffPlace]]:
        """Drop the last and count again without its tables, until one table is left.

        Before each round it yields the line-ups that must be in `records`. It returns best first.
        """
        names, line_ups, places = list(self.names), self.planned, []
        while True:
            yield line_ups
            lines = self.standings(names, line_ups)
            is_final = len(names) == self.players
            for rank in reversed(range(0 if is_final else len(lines) - 1, len(lines))):
                line = lines[rank]
                has_one_above = rank > 0 and line.ranked
                apart = has_one_above and lines[rank - 1].name not in line.not_separated_from
                places.append(RunoffPlace(line.name, len(names), line.rate, line.interval, apart))
            if is_final:
                return places[::-1]
            names.remove(last := lines[-1].name)
            line_ups = {line_up for line_up in line_ups if last not in line_up}
            if self.line_ups.is_sampled(self.names):
                line_ups = self.line_ups.topped_up(names, line_ups)
