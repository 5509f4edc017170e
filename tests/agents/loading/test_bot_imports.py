"""Two versions of a bot have helpers of the same names, and each must get its own."""

import json
import subprocess
import sys
from itertools import product

import pytest

from arena import Agent, InputError, RunError, compare, load_agent, load_field

FOLDING = {"type": "folding"}
WAYS_TO_IMPORT = {
    "a folder on the path": "sys.path.insert(0, LIB); import inner as habit",
    "the end of the path": "LIB in sys.path or sys.path.append(LIB); import inner as habit",
    "a helper's function": "import go_between as habit",
    "by name": "import importlib; habit = importlib.import_module('habit')",
    "a package": "from kit import habit",
    "a bare folder": "import bare; from bare.nested import habit",
}
LAZY_WAYS = ["a package", "a bare folder"]


def write_importer(folder, shoves, way, when="import"):
    lines = dict.fromkeys(["import", "init", "act"], "pass") | {when: WAYS_TO_IMPORT[way]}
    files = {
        "habit.py": f"def shoves(): return {shoves}",
        "lib/inner.py": f"def shoves(): return {shoves}",
        "kit/__init__.py": "",
        "kit/habit.py": "def shoves(): from . import deep; return deep.SHOVES",
        "kit/deep.py": f"SHOVES = {shoves}",
        "bare/nested/habit.py": f"def shoves(): return {shoves}",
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


@pytest.mark.slow
def test_two_versions_never_share_a_helper_however_they_import_it(tmp_path):
    field = [
        write_importer(tmp_path / f"{way} {when} {shoves}", shoves, way, when)
        for way, when in [
            *product(WAYS_TO_IMPORT, ["import", "init"]),
            *product(LAZY_WAYS, ["act"]),
        ]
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


def raises(bot, **options):
    result = compare(bot, FOLDING, num_games=2, seed=1, strict=True, **options)
    return result["Mine"].pfr > 0


CALLER = """
from arena import compare
{before}
from bot import Mine
import habit
for workers in 0, 1:
    result = compare(Mine, "old/bot.py", num_games=2, seed=1, workers=workers, strict=True)
    assert result["Mine"].pfr > 0 and result["Mine (2)"].pfr == 0
import habit as again
assert again is habit and habit.shoves()
"""


@pytest.mark.parametrize(
    ("way", "before"),
    [
        ("a folder on the path", ""),
        ("a bare folder", ""),
        ("a helper's function", 'compare("old/bot.py", "@calling", num_games=1, workers=0)'),
    ],
)
@pytest.mark.slow
def test_the_calling_program_and_a_bot_file_keep_their_own_helpers(tmp_path, way, before):
    write_importer(tmp_path, True, way)
    write_importer(tmp_path / "old", False, way)
    (tmp_path / "run.py").write_text(CALLER.format(before=before))
    subprocess.run([sys.executable, "run.py"], cwd=tmp_path, check=True)


def test_imports_in_threads_take_turns(tmp_path):
    field = [tmp_path / name / "bot.py" for name in ("v1", "v2")]
    for bot, shoves in zip(field, (True, False), strict=True):
        write_importer(bot.parent, shoves, "by name")
        (bot.parent / "slow.py").write_text("import time; time.sleep(0.2); from habit import *")
        bot.write_text("""
import asyncio
from arena import Agent, AllIn, Fold
def think():
    import slow
    return AllIn() if slow.shoves() else Fold()
class Mine(Agent):
    async def act(self, hand_id, state):
        return await asyncio.to_thread(think)
""")
    result = compare(field, num_games=4, seed=1, workers=1, strict=True)
    assert (result["Mine"].pfr, result["Mine (2)"].pfr) == (100, 0)


def test_a_folder_at_the_end_of_the_path_stays_behind_the_bots_own(tmp_path):
    load_agent(write_importer(tmp_path / "v1", False, "by name"))
    bot = write_importer(tmp_path / "v2", True, "a helper's function", "act")
    bot.write_text(f"import sys; sys.path.append({str(tmp_path / 'v1')!r})" + bot.read_text())
    assert raises(bot, workers=0)


def test_open_and_close_can_pickle_a_helpers_objects(tmp_path):
    field = [write_importer(tmp_path / name, name == "v1", "by name") for name in ("v1", "v2")]
    for bot in field:
        bot.write_text(f"""{bot.read_text()}
    async def open(self):
        import pickle
        assert pickle.loads(pickle.dumps(habit.shoves)) is habit.shoves
    close = open
""")
    assert compare(field, num_games=1, workers=0)["Mine"].pfr == 100


def test_a_helper_that_is_edited_between_loads_is_imported_afresh(tmp_path):
    bot = write_importer(tmp_path, False, "a folder on the path")
    bot.write_text(bot.read_text() + "habit.shoves\n")
    (tmp_path / "lib/inner.py").write_text("")
    with pytest.raises(InputError, match="no attribute 'shoves'"):
        load_agent(bot)
    for shoves in False, True:
        (tmp_path / "lib/inner.py").write_text(f"def shoves(): return {shoves}")
        assert raises(bot, workers=0) == shoves


@pytest.mark.slow
def test_what_a_loaded_bot_defines_reaches_the_workers(tmp_path):
    class Wrapper(Agent):
        name = "Mine"

        def __init__(self, inner):
            self.inner = inner

        async def act(self, hand_id, state):
            return await self.inner.act(hand_id, state)

    meek = load_agent(write_importer(tmp_path / "v1", False, "a package", "act"))
    bold = load_agent(write_importer(tmp_path / "v2", True, "a folder on the path"))
    assert not raises(type(meek), workers=1)
    meek.spare = bold.act.__globals__["habit"].shoves
    result = compare(Wrapper(bold), meek, num_games=2, seed=1, workers=1, strict=True)
    assert (result["Mine"].pfr, result["Mine (2)"].pfr) == (100, 0)


@pytest.mark.slow
def test_a_replaced_version_never_plays_with_the_new_helper(tmp_path):
    bot = write_importer(tmp_path, False, "a package")
    old = type(load_agent(bot))
    bot.write_text(bot.read_text().replace("AllIn() if", "AllIn() if not"))
    assert raises(bot, workers=0) and not raises(old, workers=1)
    (tmp_path / "kit/deep.py").write_text("SHOVES = 1")
    assert not raises(bot, workers=0)
    with pytest.raises(RunError, match=r"deep\.py has changed"):
        raises(old, workers=1)


@pytest.mark.slow
def test_a_bot_in_a_package_gets_that_version_of_it(tmp_path, monkeypatch):
    for name in "v1", "v2":
        write_importer(tmp_path / name, name == "v1", "a package").rename(
            tmp_path / name / "kit/bot.py"
        )
    monkeypatch.syspath_prepend(tmp_path / "v2")
    for workers in 0, 1:
        assert raises(tmp_path / "v1/kit/bot.py", workers=workers)
        assert not raises(tmp_path / "v2/kit/bot.py", workers=workers)


def test_a_bot_named_by_its_module_is_imported_afresh_once_edited(tmp_path):
    config = tmp_path / "bot.json"
    config.write_text('{"type": "python", "name": "Mine", "class": "bot:Mine"}')
    for shoves in False, True:
        write_importer(tmp_path, shoves, "a package")
        assert raises(config, workers=0) == shoves


@pytest.mark.slow
def test_the_callers_other_modules_are_no_part_of_a_bot(tmp_path):
    write_importer(tmp_path, True, "a package")
    (tmp_path / "plots.py").write_text("")
    (tmp_path / "run.py").write_text("""
import importlib, pathlib, plots
from arena import compare
for text in "", "EDITED = True":
    pathlib.Path("plots.py").write_text(text)
    compare("bot.py", "@calling", num_games=1, output_dir="out", resume=True, workers=0)
assert importlib.reload(plots).EDITED
""")
    subprocess.run([sys.executable, "run.py"], cwd=tmp_path, check=True)
