"""Going on with a finished run, and with one that an older release saved."""

import json
import shutil

import pytest
from support import FIVE_SIMPLE, SAVED

from arena import InputError, compare

LEARNER = """
from arena import Agent, Call, Fold

class Learner(Agent):
    stateful, decisions = True, 0

    async def act(self, hand_id, state):
        self.decisions += 1
        return Fold() if state.to_call and self.decisions % 7 == 0 else Call()
"""


def saved(folder):
    return json.loads((folder / "results.json").read_text())


@pytest.fixture
def learner(tmp_path):
    (tmp_path / "learner.py").write_text(LEARNER)
    return tmp_path / "learner.py"


@pytest.mark.parametrize(("stateful", "first"), [(False, 7), (True, 100), (True, 70), (True, 20)])
def test_an_extended_run_equals_one_that_long(tmp_path, learner, stateful, first):
    field = FIVE_SIMPLE[3], learner if stateful else FIVE_SIMPLE[1]
    compare(field, num_games=first, seed=5, output_dir=tmp_path / "steps", workers=0)
    options = {"num_games": 530, "workers": 0}
    extended = compare(field, output_dir=tmp_path / "steps", resume=True, **options)
    assert extended == compare(field, seed=5, output_dir=tmp_path / "whole", **options)
    assert extended.agents[0].ci95 is not None
    for name in ("results.json", "report.html"):
        assert (tmp_path / "steps" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"num_games": 5}, "num_games was 10, and is now 5"),
        ({"deals": "fresh"}, "deals was lineup, and is now fresh"),
        ({"stretch": 3}, "stretch was 5, and is now 3"),
    ],
)
def test_a_shorter_run_or_other_dealing_is_refused(tmp_path, learner, change, cause):
    options = {"num_games": 10, "stretch": 5, "output_dir": tmp_path / "out", "workers": 0}
    compare(learner, "@calling", **options)
    with pytest.raises(InputError, match=cause):
        compare(learner, "@calling", resume=True, **options | change)


def test_a_changed_time_out_is_recorded_with_the_game_it_began_at(tmp_path):
    options = {"output_dir": tmp_path, "resume": True, "workers": 0}
    compare("@calling", "@random", num_games=4, **options)
    compare("@calling", "@random", num_games=4, act_timeout=9, **options)
    assert saved(tmp_path)["settings"]["act_timeout"] == 30
    compare("@calling", "@random", num_games=6, act_timeout=9, **options)
    assert saved(tmp_path)["settings"]["act_timeout"] == [
        {"from_game": 0, "seconds": 30},
        {"from_game": 4, "seconds": 9},
    ]


def test_a_flag_that_the_old_file_does_not_know_is_compared_with_what_it_meant(tmp_path):
    shutil.copy(SAVED / "checkpoint-v1.npz", tmp_path / "checkpoint.npz")
    field = {"type": "random"}, {"type": "calling"}
    with pytest.raises(InputError, match="deals was lineup, and is now fresh"):
        compare(field, num_games=40, output_dir=tmp_path, resume=True, deals="fresh")


def test_a_released_run_of_four_seats_and_a_learner_goes_on_under_its_own_dealing(
    tmp_path, learner
):
    shutil.copy(SAVED / "checkpoint-v1-four-seats.npz", tmp_path / "checkpoint.npz")
    field = learner, {"type": "random"}, {"type": "calling"}, {"type": "all_in"}
    now = compare(field, num_games=130, players=4, output_dir=tmp_path, resume=True, workers=0)
    then = json.loads((SAVED / "results-v1-four-seats.json").read_text())
    assert now.deals == "lineup"
    for old in then["agents"]:
        assert now[old["name"]].profit == old["profit"]
        assert now[old["name"]].adjusted_bb_per_hand == old["adjusted_bb_per_hand"]


def test_a_released_run_of_the_shipped_cfr_agent_goes_on_with_its_config_of_then(tmp_path, capsys):
    shutil.copy(SAVED / "checkpoint-v1-cfr.npz", tmp_path / "checkpoint.npz")
    for games in 11, 12:
        compare("@cfr", "@calling", num_games=games, output_dir=tmp_path, resume=True, workers=0)
        assert "today's search" in capsys.readouterr().err
    assert saved(tmp_path)["games"] == 12
    assert '"pro"' not in json.dumps(saved(tmp_path)["settings"])


def test_a_run_saved_in_version_2_is_extended_to_the_result_of_a_whole_one(tmp_path, learner):
    shutil.copy(SAVED / "checkpoint-v2.npz", tmp_path / "checkpoint.npz")
    field, options = (learner, "@random"), {"num_games": 120, "workers": 0}
    extended = compare(field, output_dir=tmp_path, resume=True, **options)
    assert extended == compare(field, seed=5, hide_cards=False, **options)
