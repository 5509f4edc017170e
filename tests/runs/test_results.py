"""Every result prints as its table, displays as HTML, and converts to a dict and a data frame."""

import json

import anyio
import pytest

import arena
from arena.agents import AllInAgent

QUICK = {"seed": 1, "workers": 0}
BOT = {"type": "calling", "name": "<b>Mine"}
RESULTS = {
    "compare": lambda: arena.compare(BOT, "@all_in", num_games=5, **QUICK),
    "duel": lambda: arena.duel(BOT, "@all_in", max_hands=10, **QUICK),
    "rate": lambda: arena.rate(BOT, 12, exploit_hands=0, aivat=False, **QUICK),
    "leaks": lambda: arena.leaks(BOT, against="@folding", hands=500, **QUICK),
    "exploit": lambda: arena.exploit(BOT, 4, probes=1, **QUICK),
    "tournament": lambda: arena.tournament(BOT, "@all_in", num_games=2, **QUICK),
    "tune": lambda: arena.tune(
        BOT | {"type": "random"}, "percent_fold.0=0:1", against="@all_in", max_hands=200, **QUICK
    ),
    "league": lambda: arena.league(BOT, "@all_in", num_games=2, **QUICK),
    "dry run": lambda: arena.league(BOT, "@all_in", dry_run=True, **QUICK),
    "generate": lambda: arena.generate(BOT, output="<b>Mine.ohh", num_games=2, **QUICK),
    "sit-and-go": lambda: anyio.run(arena.Tournament([arena.load_agent(BOT), AllInAgent()]).run),
}


@pytest.mark.parametrize("run", RESULTS.values(), ids=RESULTS)
def test_a_result_fits_pythons_habits(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run()
    assert len(repr(result)) < 120 and "<b>Mine" in str(result)
    assert "&lt;b&gt;Mine" in result._repr_html_() and "<b>Mine" not in result._repr_html_()
    assert json.loads(json.dumps(result.to_dict()))
    assert len(result.to_frame()) >= 1


def test_a_ledgers_frame_has_a_row_for_each_agent():
    result = RESULTS["compare"]()
    frame = result.to_frame().set_index("name")
    assert list(frame.index) == list(result)
    assert frame.loc["AllIn", "bb_per_hand"] == result["AllIn"].bb_per_hand
