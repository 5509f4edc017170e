import json

import pytest
from support import CONFIGS, FIVE_SIMPLE, run_arena

from arena import InputError, duel
from arena.runs.duel.sequential import FIRST_LOOK

FOLDING, ALL_IN, RANDOM = ({"type": kind} for kind in ("folding", "all_in", "random"))


def test_the_verdict_names_the_better_bot_either_way_round():
    won, lost = duel(ALL_IN, FOLDING, workers=0), duel(FOLDING, ALL_IN, workers=0)
    assert (won.verdict, lost.verdict) == ("a", "b")
    assert (won.difference, lost.difference) == (pytest.approx(1.5), pytest.approx(-1.5))
    assert 0 < won.ci95[0] < 1.5 < won.ci95[1]
    assert won.hands < 1300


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
        (ALL_IN, {"hands": 400, "max_hands": 800}, "choose one"),
        (ALL_IN, {"hands": 100, "gate": "better"}, "needs hands of at least 200"),
        (CONFIGS, {}, "expected one agent, found 8"),
    ],
)
def test_bad_duels_are_refused(a, options, cause):
    with pytest.raises(InputError, match=cause):
        duel(a, FOLDING, **options)


def test_a_duel_of_fixed_length_plays_every_hand_and_has_a_narrower_interval():
    fixed = duel(ALL_IN, FOLDING, hands=4000, workers=0)
    assert (fixed.verdict, fixed.hands, fixed.fixed_length) == ("a", 4000, True)
    even = ("@calling", "@all_in")
    paired, sequential = (
        duel(*even, seed=1, workers=0, **{length: 4000}) for length in ("hands", "max_hands")
    )
    assert paired.difference == sequential.difference and not sequential.fixed_length
    assert sequential.ci95[0] < paired.ci95[0] < paired.ci95[1] < sequential.ci95[1]


@pytest.mark.parametrize(
    ("a", "hands", "gate", "status"),
    [
        ("@all_in", 2000, "passed", 0),
        ("@folding", 2000, "worse", 1),
        ("@all_in", 200, "too_short", 1),
    ],
)
def test_gates_work_at_a_fixed_length(a, hands, gate, status):
    b = "@folding" if a == "@all_in" else "@all_in"
    command = "duel", a, b, "-n", hands, "--gate", "not-worse", "--workers", 0, "--json"
    result = json.loads(run_arena(*command, status=status).stdout)
    assert (result["gate"], result["hands"]) == (gate, hands)


def test_a_fixed_length_cannot_be_raised_after_a_look_at_the_result(tmp_path):
    options = {"output_dir": tmp_path, "workers": 0}
    first = duel(ALL_IN, FOLDING, hands=400, **options)
    assert duel(ALL_IN, FOLDING, hands=400, resume=True, **options) == first
    for length in ("hands", "max_hands"):
        with pytest.raises(InputError, match="hands was 400, and is now"):
            duel(ALL_IN, FOLDING, resume=True, **{length: 800}, **options)
