import json

import numpy as np
import pytest
from support import CONFIGS, FIVE_SIMPLE, run_arena

from arena import InputError, duel
from arena.runs.duel.sequential import FIRST_LOOK, ConfidenceSequence

FOLDING, ALL_IN, RANDOM = ({"type": kind} for kind in ("folding", "all_in", "random"))


def test_the_verdict_names_the_better_bot_either_way_round():
    won, lost = duel(ALL_IN, FOLDING, workers=0), duel(FOLDING, ALL_IN, workers=0)
    assert (won.verdict, lost.verdict) == ("a", "b")
    assert (won.difference, lost.difference) == (pytest.approx(1.5), pytest.approx(-1.5))
    assert 0 < won.ci95[0] < 1.5 < won.ci95[1]
    assert won.hands == 1618


@pytest.mark.parametrize(
    ("against", "seatings"), [((), 2), (FIVE_SIMPLE[3], 4), (FIVE_SIMPLE[1:], 12)]
)
def test_twins_share_cards_and_every_random_stream_so_they_differ_by_nothing(against, seatings):
    result = duel(RANDOM, RANDOM, against=against, max_hands=1201, seed=1, workers=0)
    assert (result.verdict, result.difference, result.hands) == ("undecided", 0, 1200)
    assert (result.seatings, result.b, result.partial) == (seatings, "random (2)", False)
    assert result.ci95[0] < 0 < result.ci95[1]


def test_it_stops_at_the_same_hand_on_any_workers():
    bots = RANDOM | {"percent_fold": [0.2, 0.25, 0.4]}, RANDOM
    alone, pooled = (duel(*bots, against=FIVE_SIMPLE, seed=2, workers=n) for n in (0, 2))
    assert alone == pooled
    assert alone.verdict == "a"
    assert alone.games > FIRST_LOOK


def test_watching_the_interval_all_the_time_rarely_gives_a_false_verdict():
    rng, ours, naive = np.random.default_rng(1), 0, 0
    for _ in range(100):
        games = rng.choice([0.0, 1, -1, 60, -60], (60, 100), p=[0.5, 0.2, 0.2, 0.05, 0.05])
        sequence, wrong = ConfidenceSequence(bound=60), False
        for batch in games:
            sequence.add(batch)
            wrong |= not sequence.interval[0] < 0 < sequence.interval[1]
        ours += wrong
        naive += any(games.sum(1).cumsum() ** 2 > 1.96**2 * (games**2).sum(1).cumsum())
    assert ours <= 0.05 * 100 < naive / 3


def test_the_command_says_it_in_a_sentence_and_can_gate(tmp_path):
    folding, all_in = CONFIGS / "folding.json", CONFIGS / "all_in.json"
    gate = "-s", 1, "--workers", 0, "--gate"
    said = run_arena("duel", folding, all_in, *gate, "not-worse", "-o", tmp_path, status=1).stdout
    assert "AllIn is better than Folding by 1.5 big blinds per hand" in said
    assert json.loads((tmp_path / "results.json").read_text())["verdict"] == "b"
    assert "AllIn is better" in (tmp_path / "report.html").read_text()
    even = "duel", folding, folding, "--max-hands", 400, *gate
    assert "Undecided after 400 hands" in run_arena(*even, "better", status=1).stdout
    assert "too short" in " ".join(run_arena(*even, "not-worse", status=1).stdout.split())


def test_a_duel_too_short_for_a_verdict_says_so_and_cannot_pass_a_gate():
    short = "duel", "@folding", "@all_in", "--max-hands", 198, "--workers", 0
    assert "a verdict needs at least 200" in " ".join(run_arena(*short).stdout.split())
    assert "at least 200" in run_arena(*short, "--gate", "not-worse", status=2).stderr


@pytest.mark.parametrize(
    ("a", "options", "cause"),
    [
        (ALL_IN, {"players": 3}, "only 2 seats can be filled"),
        (ALL_IN, {"max_hands": 1}, "max_hands"),
        (CONFIGS, {}, "expected one agent, found 8"),
    ],
)
def test_bad_duels_are_refused(a, options, cause):
    with pytest.raises(InputError, match=cause):
        duel(a, FOLDING, **options)
