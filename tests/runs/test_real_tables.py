"""The options of real tables in whole runs."""

import pytest
from support import CONFIGS, FIVE_SIMPLE, arena_json, run_arena

from arena import Agent, Call, InputError, TableRules, compare, duel
from arena.agents import AllInAgent, CallingAgent

OPTIONS = {"big_blind_ante": 10, "straddle": 20, "rake_percent": 5, "rake_cap": 30}
FLAGS = [word for key, value in OPTIONS.items() for word in (f"--{key.replace('_', '-')}", value)]
QUICK = {"seed": 1, "workers": 0}


def test_the_rake_is_all_that_the_field_loses():
    result = arena_json(
        "compare", *FIVE_SIMPLE, "-n", 5, "-s", 1, "--workers", 0, "--check", *FLAGS
    )
    rake = sum(line["rake"] for line in result["agents"])
    assert rake > 1000
    assert sum(line["profit"] for line in result["agents"]) == pytest.approx(-rake)


def test_the_adjusted_result_keeps_the_rake_and_the_ledger_shows_it():
    result = compare(AllInAgent, CallingAgent, num_games=20, rake_percent=5, rake_cap=30, **QUICK)
    assert [line.adjusted_bb_per_hand for line in result.agents] == [-1.5, -1.5]
    assert sum(line.rake for line in result.agents) == 30 * result.hands
    assert "Rake" in str(result)
    assert "Rake" not in str(compare(AllInAgent, CallingAgent, num_games=2, **QUICK))


def test_a_duel_is_played_under_the_options():
    seen = set()

    class Witness(Agent):
        async def act(self, hand_id, state):
            seen.add(state.rules)
            return Call()

    duel(Witness, AllInAgent, against=FIVE_SIMPLE, max_hands=100, **OPTIONS, **QUICK)
    assert seen == {TableRules(small_blind=5, big_blind=10, **OPTIONS)}


def test_generated_hands_with_options_verify(tmp_path):
    path = tmp_path / "hands.ohh"
    run_arena("generate", *FIVE_SIMPLE, "-o", path, "-n", 60, "-s", 1, "--workers", 0, *FLAGS)
    assert arena_json("hands", "verify", path)["valid"] == 60
    assert "Straddle" in path.read_text()


def test_a_run_does_not_resume_under_other_options(tmp_path):
    compare(*FIVE_SIMPLE[:3], num_games=2, output_dir=tmp_path, **QUICK)
    with pytest.raises(InputError, match="straddle was not set, and is now 20"):
        compare(*FIVE_SIMPLE[:3], num_games=4, output_dir=tmp_path, resume=True, straddle=20)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"straddle": 20}, "three or more players"),
        ({"big_blind_ante": 0.015}, "no multiple of chip"),
        ({"rake_cap": 3}, "needs a rake percentage"),
        ({"rake_percent": "5"}, "must be a number"),
    ],
)
def test_an_option_that_cannot_hold_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        compare(AllInAgent, CallingAgent, **options)


@pytest.mark.parametrize("option", ["big_blind_ante", "straddle", "rake_percent"])
def test_an_acpc_bot_refuses_each_option(option):
    field = {"type": "acpc", "command": ["true", "{port}"]}, CONFIGS / "calling.json", AllInAgent
    with pytest.raises(InputError, match="does not support"):
        compare(*field, **{option: OPTIONS[option]})
