"""A league's line-ups, intervals and run-off, on made-up matches whose true rates are known."""

from collections import Counter

import numpy as np
import pytest

from arena.game.stakes import Stakes
from arena.runs.league.line_ups import LineUps
from arena.runs.league.rankings import LeagueTable
from arena.runs.league.totals import MatchRecord, cross_table
from arena.runs.stretches import GROWING
from arena.stats import tally
from arena.stats.running_totals import Batch, RunningTotals

GAMES = 40


def record(line_up, edge, noise, rng):
    """`edge(a, b)` is what a wins from b per hand."""
    rates = np.array([sum(edge(a, b) for b in line_up if b != a) for a in line_up])
    profits = (rates + noise * rng.normal(size=(GAMES, len(line_up)))) * tally.PER_BIG_BLIND
    counts = np.zeros((len(line_up), tally.COLUMNS))
    counts[:, [tally.HANDS, tally.BIG_POTS, tally.ANSWERS]] = GAMES
    results = np.stack([np.ones_like(profits), profits, profits], axis=-1)
    corrections = RunningTotals(len(line_up)).to_arrays()["corrections"]
    batch = Batch(counts, results, corrections, np.zeros(0), 0)
    return MatchRecord.of(batch, int, np.zeros((len(line_up), 2)))


def new_table(names, players, most, seed=1):
    stakes = Stakes(min_players=2, max_players=2)
    return LeagueTable(list(names), LineUps(seed, players, most), stakes, GAMES, GROWING, (), ())


def run_off(table, edge):
    rounds, rng = table.runoff(), np.random.default_rng(1)
    try:
        while True:
            for line_up in sorted(next(rounds) - table.records.keys()):
                table.records[line_up] = record(line_up, edge, 0.01, rng)
    except StopIteration as end:
        return end.value


def test_fleecing_the_weakest_leads_the_winnings_but_not_the_run_off():
    wins = {("fleecer", "weak"): 9, ("solid", "weak"): 1, ("solid", "fleecer"): 1}
    table = new_table(["fleecer", "solid", "weak"], 2, 200)
    places = run_off(table, lambda a, b: wins.get((a, b)) or -wins[b, a])
    assert table.standings(table.names, table.planned)[0].name == "fleecer"
    assert [(place.name, place.entries) for place in places] == [
        ("solid", 2),
        ("fleecer", 2),
        ("weak", 3),
    ]
    row = cross_table(table.names, table.records, adjusted=True)["fleecer"]
    assert row == pytest.approx({"solid": -1, "weak": 9}, abs=0.01)


def test_an_entry_that_never_acted_is_not_separated_in_the_run_off():
    table = new_table(["broken", "one", "two"], 2, 200)
    for line_up in table.planned:
        table.records[line_up] = record(line_up, lambda a, b: 0, 1, np.random.default_rng(1))
        if line_up[0] == "broken":
            table.records[line_up].counts[0, [tally.ANSWERS, tally.ERRORS]] = 0, GAMES
    last = run_off(table, None)[-1]
    assert (last.name, last.separated) == ("broken", False)


def test_a_sampled_run_off_plays_the_tables_that_its_late_rounds_lack():
    table = new_table(map(str, range(14)), 3, 6)
    places = run_off(table, lambda a, b: np.sign(int(a) - int(b)) * 3.0 ** -min(int(a), int(b)))
    assert sorted(place.name for place in places) == sorted(table.names)
    assert tuple(sorted(place.name for place in places[:3])) in table.records
    assert len(table.planned) < len(table.records) < 364 / 2


@pytest.mark.parametrize(("entries", "players"), [(30, 3), (100, 6), (300, 2)])
def test_a_sample_is_balanced_and_a_late_entry_needs_only_its_own_line_ups(entries, players):
    line_ups, names = LineUps(5, players, 24), [f"bot{n}" for n in range(entries)]
    before, after = line_ups.of_field(names), line_ups.of_field([*names, "late"])
    tables = Counter(name for line_up in after for name in line_up)
    assert 18 <= min(tables.values()) <= max(tables.values()) == 24
    assert all("late" in line_up for line_up in after - before)


@pytest.mark.parametrize("most", [200, 6], ids=["all", "sampled"])
def test_intervals_cover_the_rate_against_the_whole_field(most):
    rng, names = np.random.default_rng(2), [*map(str, range(12))]
    edges = np.triu(rng.normal(size=(12, 12)), 1)
    edges, covered = edges - edges.T, []
    for seed in range(25):
        table = new_table(names, 2, most, seed)
        for line_up in sorted(table.planned):
            table.records[line_up] = record(line_up, lambda a, b: edges[int(a), int(b)], 1, rng)
        for line in table.standings(names, table.planned):
            covered.append(line.ci95[0] < edges[int(line.name)].sum() / 11 < line.ci95[1])
    assert 0.92 <= np.mean(covered) <= (0.98 if most == 200 else 1)
