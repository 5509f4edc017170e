"""Bots as people really write them: in several files, wrapping others, and still being edited."""

import json
from itertools import product

import numpy as np
import pytest
from support import run_arena

from arena import Agent, AllIn, Call, RunError, compare, duel, load_agent, load_field
from arena.agents.loading import load_config

FOLDING = {"type": "folding"}
BOT = """
from arena import Agent, AllIn, Call, Fold
class Mine(Agent):
    async def act(self, hand_id, state):
        import habit
        return AllIn() if habit.SHOVES else Fold()
"""


def write_bot(folder, shoves):
    folder.mkdir(exist_ok=True)
    (folder / "habit.py").write_text(f"SHOVES = {shoves}")
    (folder / "bot.py").write_text(BOT)
    return folder / "bot.py"


def test_an_import_inside_act_finds_the_bots_own_neighbour(tmp_path):
    shover, folder = write_bot(tmp_path / "v1", True), write_bot(tmp_path / "v2", False)
    (tmp_path / "v1" / "statistics.py").write_text("raise SystemExit('not the standard one')")
    assert compare(shover, folder, num_games=5, workers=1, strict=True)["Mine"].bb_per_hand == 0.75


def test_a_run_plays_the_version_that_it_loaded_or_stops(tmp_path):
    config = load_config(bot := write_bot(tmp_path, True))
    bot.write_text("def (")
    assert compare(config, FOLDING, num_games=5, workers=1)["Mine"].bb_per_hand == 0.75
    write_bot(tmp_path, False)
    with pytest.raises(RunError, match=r"habit\.py has changed"):
        compare(config, FOLDING, num_games=5, workers=1)
    assert compare(bot, FOLDING, num_games=5, workers=0)["Mine"].vpip == 0


def test_a_directory_gives_heirs_too_and_runs_no_other_script(tmp_path):
    write_bot(tmp_path, True)
    (tmp_path / "heir.py").write_text("from bot import Mine\nclass Heir(Mine): pass")
    (tmp_path / "train.py").write_text("class Net(dict): pass\nraise SystemExit")
    assert [agent.name for agent in load_field(tmp_path)] == ["Mine", "Heir"]


def test_a_wrapped_agent_is_seeded_too():
    class Wrapper(Agent):
        def __init__(self):
            self.inner = [load_agent({"type": "random"})]

        async def act(self, hand_id, state):
            return await self.inner[0].act(hand_id, state)

    result = duel(Wrapper, {"type": "random"}, max_hands=200, seed=1, workers=0)
    assert result.difference == 0


def test_a_duel_does_not_judge_a_learner_by_its_warm_up():
    class Learner(Agent):
        stateful = True

        async def act(self, hand_id, state):
            return AllIn() if hand_id // 2 % 500 >= 100 else Call()

    assert duel(Learner, FOLDING, workers=0).games == 500


def test_what_a_bot_prints_at_exit_stays_out_of_json(tmp_path):
    bot = write_bot(tmp_path, True)
    bot.write_text("import atexit; atexit.register(print, 'bye')" + BOT)
    done = run_arena("compare", bot, "@folding", "-n", 2, "--workers", 0, "--json")
    assert json.loads(done.stdout)["hands"] == 4
    assert done.stderr.endswith("bye\n")


def test_odd_values_are_saved_and_changed_ones_refused(tmp_path):
    (tmp_path / "odd.py").write_text(BOT.partition("    async")[0] + ODD)
    params = {"big": 10**30, "weights": np.ones(3)}
    odd = {"type": "python", "class": f"{tmp_path}/odd.py:Mine", "params": params}
    options = {"num_games": 2, "big_blind": np.int64(10), "output_dir": tmp_path, "workers": 0}
    assert "Mine" in compare(odd, FOLDING, **options)
    assert str(10**30) in (tmp_path / "results.json").read_text()
    params["weights"][0] = 2
    with pytest.raises(ValueError, match="the config of Mine has changed"):
        compare(odd, FOLDING, resume=True, **options)


ODD = """
    def __init__(self, big, weights): pass
    async def act(self, hand_id, state): return Call()
"""


def test_resume_notices_what_a_class_closes_over(tmp_path):
    habits = {"shoves": True}

    def choose():
        return AllIn() if habits["shoves"] else Call()

    class Mine(Agent):
        async def act(self, hand_id, state):
            return choose()

    options = {"num_games": 2, "output_dir": tmp_path, "workers": 0, "resume": True}
    assert compare(Mine, FOLDING, **options) == compare(Mine, FOLDING, **options)
    habits["shoves"] = False
    with pytest.raises(ValueError, match="the code of Mine has changed"):
        compare(Mine, FOLDING, **options)


WAYS_TO_IMPORT = {
    "a folder on the path": "sys.path.insert(0, LIB); import inner as habit",
    "the end of the path": "LIB in sys.path or sys.path.append(LIB); import inner as habit",
    "a helper's function": "import go_between as habit",
    "by name": "import importlib; habit = importlib.import_module('habit')",
    "a package": "from kit import habit",
}


def write_importer(folder, shoves, way, when="import"):
    lines = dict.fromkeys(["import", "init", "act"], "pass") | {when: WAYS_TO_IMPORT[way]}
    files = {
        "habit.py": f"def shoves(): return {shoves}",
        "lib/inner.py": f"def shoves(): return {shoves}",
        "kit/__init__.py": "",
        "kit/habit.py": "def shoves(): from . import deep; return deep.SHOVES",
        "kit/deep.py": f"SHOVES = {shoves}",
        "go_between.py": "def shoves(): import habit; return habit.shoves()",
        "bot.py": f"""
import pathlib, sys
from arena import Agent, AllIn, Fold
LIB = str(pathlib.Path(__file__).parent / "lib")
{lines["import"]}
class Mine(Agent):
    def __init__(self):
        global habit
        {lines["init"]}
    async def act(self, hand_id, state):
        global habit
        {lines["act"]}
        return AllIn() if habit.shoves() else Fold()
""",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / "bot.py"


def test_two_versions_never_share_a_helper_however_they_import_it(tmp_path):
    field = [
        write_importer(tmp_path / f"{way} {when} {shoves}", shoves, way, when)
        for way, when in [*product(WAYS_TO_IMPORT, ["import", "init"]), ("a package", "act")]
        for shoves in (True, False)
    ]
    for workers in (0, 1):
        result = compare(field, players=2, num_games=1, seed=1, workers=workers, strict=True)
        raised = [result[agent.name].pfr > 0 for agent in load_field(field)]
        assert raised == [True, False] * (len(field) // 2)


@pytest.mark.parametrize("changed", ["lib/inner.py", "weights.txt"])
def test_resume_notices_a_changed_helper_or_weights(tmp_path, changed):
    bot = write_importer(tmp_path, True, "a folder on the path")
    bot.write_text(bot.read_text().replace("__init__(self)", "__init__(self, weights)"))
    (tmp_path / "weights.txt").write_text("1")
    config = {"type": "python", "class": "bot.py:Mine", "params": {"weights": "weights.txt"}}
    (tmp_path / "bot.json").write_text(json.dumps(config))
    options = {"num_games": 2, "output_dir": tmp_path / "out", "workers": 0, "resume": True}
    compare(tmp_path / "bot.json", FOLDING, **options)
    (tmp_path / changed).write_text("def shoves(): return 0")
    with pytest.raises(ValueError, match=f"{changed.rpartition('/')[2]} of bot has changed"):
        compare(tmp_path / "bot.json", FOLDING, **options)


def test_changes_to_a_loaded_agent_reach_the_run_and_its_checkpoint(tmp_path):
    agent = load_agent({"type": "random", "percent_fold": [0], "percent_call": [1]})
    options = {"seed": 1, "num_games": 5, "output_dir": tmp_path, "workers": 0, "resume": True}
    assert compare(agent, FOLDING, **options)["random"].vpip > 0
    agent.percent_fold = [1]
    assert compare(agent, FOLDING, num_games=5, workers=1)["random"].vpip == 0
    with pytest.raises(ValueError, match="attributes of random has changed"):
        compare(agent, FOLDING, **options)


def test_a_directory_says_which_bots_it_leaves_out_and_skips_its_own_results(tmp_path, caplog):
    write_bot(tmp_path, True)
    for name in "ab":
        (tmp_path / f"{name}.json").write_text(json.dumps(FOLDING))
    compare(tmp_path, num_games=1, output_dir=tmp_path, workers=0)
    assert "bot.py' is not seated" in caplog.text
    caplog.clear()
    (tmp_path / "b.json").write_text('{"type": "python", "class": "bot.py:Mine"}')
    assert [agent.name for agent in load_field(tmp_path)] == ["a", "b"]
    assert not caplog.text
