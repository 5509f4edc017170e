"""tuned.json plays from any directory, with the values that were tested."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

from arena import Agent, Call, InputError, load_agent, tune
from arena.agents import RandomAgent

QUICK = {"against": "@folding", "max_hands": 200, "seed": 1, "workers": 0, "output_dir": "runs/a"}
GIT_ROLES = ("AUTHOR", "COMMITTER")
READER = """
from pathlib import Path
from arena import Agent, Call
{imports}

class Reader(Agent):
    def __init__(self, x=0.5, sizes=(1, 2), table="data/table.txt"):
        self.x, self.sizes = x, sizes
        self.text = Path(table).read_text() if table.endswith("mine.txt") else ""

    async def act(self, hand_id, state):
        return Call()
"""


@pytest.fixture
def from_elsewhere(project, tmp_path, monkeypatch):
    def load(folder=project):
        monkeypatch.chdir(tmp_path)
        return load_agent(folder / "runs" / "a" / "tuned.json")

    return load


def test_it_moves_with_its_project(project, tmp_path, from_elsewhere):
    result = tune("bots.py:Stealer(count=4)", "peak=0:1", **QUICK)
    assert json.loads((project / "runs/a/tuned.json").read_text()) == {
        "type": "python",
        "name": "Stealer tuned",
        "class": "../../bots.py:Stealer",
        "params": {"count": 4, **result.params},
    }
    assert from_elsewhere().peak == load_agent(result.config).peak == result.params["peak"]
    assert from_elsewhere(shutil.move(project, tmp_path / "moved")).peak == result.params["peak"]


def test_files_that_the_bot_names_and_tuples_stay_what_they_were(project, from_elsewhere):
    (project / "reader.py").write_text(READER.format(imports=""))
    (project / "mine.txt").write_text("read")
    bot = {"type": "python", "class": "reader.py:Reader(table='mine.txt')", "files": ["mine.txt"]}
    result = tune(bot, "sizes.1=3:9", **QUICK)
    agent = from_elsewhere()
    assert (agent.text, agent.sizes) == ("read", (1, result.params["sizes.1"]))


def test_a_bot_in_a_package_keeps_its_relative_imports(project, from_elsewhere):
    (package := project / "tuned_package").mkdir()
    (package / "__init__.py").write_text("")
    (package / "helper.py").write_text("")
    (package / "reader.py").write_text(READER.format(imports="from . import helper"))
    result = tune({"type": "python", "class": "tuned_package.reader:Reader"}, "x=0:1", **QUICK)
    assert from_elsewhere().x == result.params["x"]


@pytest.mark.parametrize(
    "bot",
    ["@random", RandomAgent, RandomAgent(percent_call=(0.1,))],
    ids=["config", "class", "instance"],
)
def test_a_shipped_kind_as_a_config_a_class_or_an_instance(bot, from_elsewhere):
    result = tune(bot, {"percent_fold.1": (0.6, 0.9)}, **QUICK)
    agent = from_elsewhere()
    assert agent.percent_fold == (0.25, result.params["percent_fold.1"], 0.5)
    assert (agent.percent_call == (0.1,)) == isinstance(bot, Agent)


@pytest.mark.parametrize("guard", ['if __name__ == "__main__":', "if True:"])
@pytest.mark.slow
def test_a_scripts_own_class_has_a_config_unless_loading_it_would_tune_again(guard, project):
    call = f"print(arena.tune(Reader, 'x=0:1', **{QUICK | {'workers': 1}}))"
    script = f"{READER.format(imports='import arena')}\n{guard}\n    {call}\n"
    (project / "script.py").write_text(script)
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, check=True)
    if "main" in guard:
        assert load_agent("runs/a/tuned.json").name == "Reader tuned"
    else:
        assert "There is no config" in done.stdout and not (project / "runs/a/tuned.json").exists()


@pytest.mark.slow
def test_an_earlier_runs_config_never_stays_beside_a_new_result(project):
    class Local(Agent):
        def __init__(self, x=0.5):
            pass

        async def act(self, hand_id, state):
            return Call()

    tune("bots.py:Stealer", "peak=0:1", **QUICK)
    again = tune("bots.py:Stealer", "peak=0:1", **QUICK | {"seed": 2})
    assert load_agent("runs/a/tuned.json").peak == again.params["peak"]
    assert tune(Local, "x=0:1", **QUICK).config is None
    assert not (project / "runs/a/tuned.json").exists()


@pytest.mark.slow
def test_a_users_own_file_and_the_config_being_tuned_are_not_replaced(project):
    tune("bots.py:Stealer", "peak=0:1", **QUICK)
    with pytest.raises(InputError, match="this file is being read"):
        tune("runs/a/tuned.json", "peak=0:1", **QUICK)
    (project / "tuned.json").write_text("mine")
    with pytest.raises(InputError, match=r"tuned\.json already exists"):
        tune("bots.py:Stealer", "peak=0:1", **QUICK | {"output_dir": "."})


@pytest.mark.slow
def test_the_guide_goes_as_it_says_and_its_gate_stops_a_worse_bot(project):
    guide = (ROOT / "docs" / "guides" / "tuning.md").read_text()
    bot = project / "my_bot.py"
    bot.write_text(re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1])
    *_, tuning, _, commit, gate = re.findall(r"```sh\n(.*?)```", guide, re.DOTALL)

    def run(script):
        author = {f"GIT_{role}_{key}": "test" for role in GIT_ROLES for key in ("NAME", "EMAIL")}
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment = os.environ | author | {"PATH": path}
        return subprocess.run(["bash", "-ec", script], env=environment, capture_output=True)

    done = run(f"git init\n{tuning.replace('200k', '20k')}{commit}{gate}")
    assert done.returncode == 0 and b"The gate passes" in b" ".join(done.stdout.split())
    bot.write_text(bot.read_text().replace("equity > needed", "equity < needed"))
    done = run(gate.splitlines()[-1])
    assert done.returncode == 1 and b"is worse by more" in b" ".join(done.stdout.split())
