"""Solving from a `spot` line, with the ranges that @pro would hold there."""

import pytest
from support import arena_json, run_arena

from arena import InputError, TournamentInfo, parse_cards, solve_spot, spot, spot_line
from arena.cards.ranges import combo_index
from arena.game.spot_text import read_spot_line
from arena.solvers.postflop.pro_ranges import pro_ranges

RIVER = spot("2.5 call check check check check 75%", hands=["7c2d", None], board="Kh8h3c2s9d")


def test_the_ranges_follow_the_actions_and_the_seats():
    # Under the gun opens, and the big blind calls.
    state = spot("2.2 fold fold fold fold call", seats=6, board="Kh8h3c")
    big_blind, opener = pro_ranges(state, state.hands)
    aces, connectors, junk = (combo_index(*parse_cards(each)) for each in ("AsAd", "6s4s", "7c2d"))
    assert opener[aces] > 0.5 > big_blind[aces] and big_blind[connectors] > 0.5 > opener[connectors]
    assert not opener[junk] and 0.1 < (opener > 0).mean() < 0.3
    assert pro_ranges(state, [parse_cards("7c2d")] * 6)[1][junk]


def test_the_command_and_the_function_solve_the_decision_itself():
    printed = arena_json("solve", "spot", spot_line(RIVER), "-i", 20, "--workers", 1)
    solution = solve_spot(RIVER, iterations=20, workers=1)
    assert printed["actions"] == solution.actions and solution.actions[:2] == ["fold", "call"]
    assert printed["oop_value"] == pytest.approx(solution.oop_value)
    assert (printed["player"], printed["to_call"]) == ("ip", RIVER.to_call)
    assert [each["hand"] for each in printed["hands"]] == ["7c2d"]


def test_a_typed_range_replaces_one_of_them():
    solution = solve_spot(RIVER, oop="KK", iterations=50, workers=1)
    assert solution.root.frequencies[0] > 0.95  # nothing beats the top set


def test_a_line_is_read_as_it_was_written():
    info = TournamentInfo((50, 30), 1, 2, 3)
    state = spot("2.5", stacks=[300, 95.5], ante=1, names=['a"b', "c"], tournament=info)
    read = read_spot_line(f"from arena import spot\n{spot_line(state)}")
    assert (read, read.names, read.tournament) == (state, state.names, info)


@pytest.mark.parametrize(
    "line",
    ["2.5 call", "print(1)", "spot(open('x').read())", "spot(**{})", "spot('', 1)", "(" * 500],
)
def test_anything_else_is_refused_and_not_run(line):
    with pytest.raises(InputError):
        read_spot_line(line)


def test_what_does_not_go_with_a_line_is_refused():
    def refusal(*words):
        return run_arena("solve", "spot", *words, status=2).stderr

    assert "leave out --pot" in refusal(spot_line(RIVER), "--pot", 5)
    assert "on the flop, turn or river" in refusal('spot("2.5")')
    with pytest.raises(InputError, match="give both ranges"):
        solve_spot(board="Kh8h3c", pot=10, stack=10)
