"""Planted leaks are found, and noise, blinds and repeated deals are not taken for leaks."""

import json

import anyio
import numpy as np
import pytest
from support import CONFIGS, arena_json, table
from support.report_samples import collected, leaky_field, page_data, recorded, save, scripted

from arena import AllIn, Fold, HoldemSimulation, compare, load_agent
from arena.stats import cell_collector as collector
from arena.stats.example_hands import unpack_example
from arena.stats.intervals import critical_t
from arena.stats.leaks import find_leaks
from arena.stats.report_cells import ReportCells


def heads_up(configs, count):
    agents = [load_agent(config) for config in configs]

    async def play():
        tables = [table([200, 200], dealer=dealer) for dealer in (0, 1)]
        runs = (HoldemSimulation(tables[n % 2], agents, seed=n) for n in range(count))
        return [(await each.run(), (0, 1)) for each in runs]

    return anyio.run(play)


def clear_leaks(insights, agent):
    return [leak for leak in find_leaks(insights, agent) if leak.clear]


@pytest.mark.parametrize(
    ("leak", "action", "strengths"),
    [
        ("calls", "Calls", {"no pair"}),
        ("folds", "Folds", {"a straight or better", "two pair or trips"}),
    ],
)
def test_a_planted_leak_comes_first_with_hands_that_show_it(tmp_path, leak, action, strengths):
    insights = collected(enumerate(heads_up(leaky_field(tmp_path, leak), 8000)), 2)
    top = clear_leaks(insights, 0)[0]
    assert (top.spot.street, top.spot.faced) == ("River", "facing a big bet")
    assert top.spot.action == action and top.spot.strength in strengths
    assert len(top.examples) == 3
    for example in top.examples:
        move = unpack_example(insights.hands[example.hand]).state.moves[example.move]
        assert (move.seat, move.round, f"{move.kind}s") == (0, "river", action.lower())
    assert top.spot not in [leak.spot for leak in find_leaks(insights, 1)]


def test_giving_up_the_blinds_with_bad_cards_is_no_leak():
    hands = heads_up([CONFIGS / "folding.json", CONFIGS / "all_in.json"], 4000)
    leaks = clear_leaks(collected(enumerate(hands), 2), 0)
    assert {leak.spot.action for leak in leaks} == {"Folds"}
    strengths = {leak.spot.strength for leak in leaks}
    assert "a premium hand" in strengths and "a weak hand" not in strengths


def test_replaying_a_few_deals_is_no_evidence():
    def shoves(deals, repeats):
        cards = [f"A{a}K{k}" for a in "cdhs" for k in "cdhs"]
        rivals = [f"{rank}h{rank}s" for rank in "89TJQ"]
        states = [
            scripted(["7s2d", mine], "3c4d9cJdQc", [AllIn()]) for mine in (cards + rivals)[:deals]
        ]
        return collected(enumerate((state, (0, 1)) for state in states * repeats), 2, adjust=False)

    assert not find_leaks(shoves(3, 120), 0)
    assert find_leaks(shoves(21, 1), 0)


def test_one_hidden_card_leaves_the_luck_in_every_hand_of_a_file(tmp_path):
    beaten = scripted(["AsAd", "7s2d"], "2c7d9hJs3s", [AllIn()])

    def earned_by_aces(states):
        save(recorded([(state, (0, 1)) for state in states], "ab"), tmp_path / "report.html", "")
        grids = page_data((tmp_path / "report.html").read_text())["grids"]
        return next(grid[0]["earned"] for grid in grids if grid[0])

    assert earned_by_aces([beaten, beaten]) > 0
    assert earned_by_aces([beaten, beaten.seen_by(0)]) == -100


def test_strength_is_left_out_for_a_player_whose_cards_are_seldom_seen():
    shoves = [
        (scripted(["7s2d", "AhKh"], "3c4d9cJdQc", [AllIn()]).seen_by(1), (0, 1)) for _ in range(60)
    ]
    shoves.append((scripted(["7s2d", "AhKh"], "3c4d9cJdQc", [Fold()]), (0, 1)))
    (leak,) = clear_leaks(collected(enumerate(shoves), 2), 0)
    assert (leak.spot.strength, leak.times, leak.cost) == (None, 60, 60 * 99.5)


def test_noise_alone_rarely_makes_a_clear_leak():
    """Agents with 96 break-even spots each, from coin flips to 19-to-1 shots."""
    rng, agents = np.random.default_rng(0), 200
    numbers = [
        street << 12 | place << 9 | faced << 6 | held << 3 | 1
        for street in (1, 2, 3)
        for place in (6, 7)
        for faced in (2, 3, 4, 5)
        for held in range(4)
    ]
    fooled = 0
    for _ in range(agents):
        odds = rng.choice([1, 2, 4, 9, 19], (len(numbers), 1))
        counts = rng.poisson(rng.choice([2, 4, 8, 30, 200], odds.shape), (len(numbers), 16))
        wins = rng.binomial(counts, 1 / (odds + 1))
        cells = np.zeros((len(numbers), collector.WIDTH), np.int64)
        cells[:, collector.KEY] = np.array(numbers) << 3 | collector.SPOT
        cells[:, collector.COUNT] = counts.sum(1)
        cells[:, collector.UPSIDE] = (counts * (odds + 1)).sum(1) * 10_000
        cells[:, collector.SUMS : collector.RANKS] = (wins * (odds + 1) - counts) * 10_000
        insights = ReportCells(1)
        insights.restore(insights.to_arrays() | {"cells": cells})
        fooled += bool(clear_leaks(insights, 0))
    assert fooled <= 0.025 * agents


@pytest.mark.parametrize(("tests", "tabled"), [(1, 2.131), (5, 2.947), (50, 4.073), (500, 5.239)])
def test_the_bar_is_students_t_for_fifteen_degrees(tests, tabled):
    assert critical_t(0.025 / tests, 15) == pytest.approx(tabled, rel=0.005)


def test_the_list_is_in_json_too_and_says_what_it_cannot_see(tmp_path):
    field, hands = ("@calling", "@pot_control"), tmp_path / "hands.ohh"
    compare(*field, num_games=400, seed=1, workers=0, output_dir=tmp_path, save_hands=hands)
    of_run = json.loads((tmp_path / "results.json").read_text())["leaks"]
    stats = "hands", "stats", hands, "--workers", 0, "--html", tmp_path / "hands.html"
    for leaks, page in ((of_run, "report.html"), (arena_json(*stats)["leaks"], "hands.html")):
        first = leaks["agents"]["Calling"][0]
        assert (first["played"], first["better"], first["clear"]) == ("call", "fold", True)
        assert 0 < first["ci95"][0] < first["gain_bb_per_hand"] and first["times"] >= 30
        assert "missed bluffs" in leaks["cannot_see"]
        assert "missed bluffs" in (tmp_path / page).read_text()
