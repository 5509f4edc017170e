"""A folder of submissions: every Python file is seated, or named with the reason."""

import os
from pathlib import Path

import pytest
from support import run_arena

from arena import InputError, compare, load_field
from arena.agents.loading.field import load_configs, namesake_files

ACT = "\n    async def act(self, hand_id, state): return None\n"
BOT = f"from arena import Agent\nclass MyBot(Agent):{ACT}"
NEVER_RUN = "\nraise SystemExit('this script must not run')"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def test_a_bot_is_found_however_its_base_is_written(tmp_path):
    bots = {
        "Spaced": f"from arena import Agent\nclass Spaced (Agent):{ACT}",
        "Aliased": f"from arena import Agent as Player\nclass Aliased(Player):{ACT}",
        "Assigned": "import arena.agents as a\nBase = a.CallingAgent\nclass Assigned(Base): pass",
        "Indented": "from arena.agents import *\nif True:\n  class Indented(AllInAgent): pass",
        "Relayed": "import relay as r\nclass Relayed(r.Caller): pass",
        "Starred": "from relay import *\nclass Starred(Caller): pass",
        "Computed": f"import arena\nclass Computed(getattr(arena, 'Agent')):{ACT}",
        "Zoë": f"\ufefffrom arena import Agent\r\nclass Zoë(\r\n  Agent,\r\n):{ACT}",
    }
    write(tmp_path, {f"{name}.py": text for name, text in bots.items()})
    write(tmp_path, {"relay.py": "from arena.agents import CallingAgent as Caller"})
    assert [agent.name for agent in load_field(tmp_path)] == sorted(bots)


def test_every_other_script_is_named_with_its_reason_and_not_run(tmp_path, caplog):
    scripts = {
        "train.py": ("class Agent: pass\nclass Deep(Agent): pass" + NEVER_RUN, "no class there"),
        "forgot.py": (f"class Bob:{ACT}{NEVER_RUN}", "write `class Bob(Agent)`"),
        "old.py": ("print 'hello'", "not valid Python"),
        "typo.py": (BOT.replace("def act", "def action"), "with an `async def act`"),
    }
    write(tmp_path, {"bot.py": BOT} | {name: text for name, (text, _) in scripts.items()})
    os.mkfifo(tmp_path / "pipe.py")
    assert len(load_field(tmp_path)) == 1
    for name, (_, reason) in (scripts | {"pipe.py": ("", "not a regular file")}).items():
        assert any(name in line and reason in line for line in caplog.messages), name


def test_all_broken_files_of_a_field_are_reported_at_once(tmp_path):
    broken = {"a.py": BOT + "def (", "b.py": "import absent\n" + BOT, "c.json": "{"}
    write(tmp_path, {f"one/{name}": broken[name] for name in ("a.py", "b.py")})
    write(tmp_path, {"one/good.py": BOT, "two/c.json": broken["c.json"]})
    (tmp_path / "one" / "wide.py").write_text(BOT, "utf-16")
    (tmp_path / "one" / "z.py").symlink_to("gone")
    with pytest.raises(InputError) as caught:
        load_field(tmp_path / "one", tmp_path / "two", "@nobody")
    causes = ["6 problems", "SyntaxError", "absent", "as UTF-8", "no such", "JSON", "@nobody"]
    lines = str(caught.value).splitlines()
    assert all(cause in line for cause, line in zip(causes, lines, strict=True))


def test_namesakes_are_told_apart_by_their_files(tmp_path):
    write(tmp_path, {"v1/bot.py": BOT, "v2/bot.py": BOT})
    field = [tmp_path / "v1", f"{tmp_path}/v2/bot.py:MyBot", "@calling", "@calling"]
    assert namesake_files(load_configs(field)) == {"MyBot": "v1/bot.py", "MyBot (2)": "v2/bot.py"}


MOVER = """
import os
from arena import Agent, Call
os.chdir(os.path.dirname(__file__))
class Mover(Agent):
    def __init__(self): self.level = open("level.txt").read()
    async def act(self, hand_id, state):
        assert open("level.txt").read() == "3"
        os.chdir(os.getcwd())
        return Call()
"""


def test_a_bot_that_changes_directory_moves_no_other_path(tmp_path, monkeypatch):
    write(tmp_path, {"bot/mover.py": MOVER, "bot/level.txt": "3", "other.py": BOT})
    monkeypatch.chdir(tmp_path)
    mover, _ = load_field("bot/mover.py", "other.py")
    assert (mover.level, Path.cwd()) == ("3", tmp_path)
    for workers in (0, 1):
        options = {"num_games": 2, "workers": workers, "strict": True, "output_dir": "out"}
        compare("bot/mover.py", "@calling", **options)
        assert Path.cwd() == tmp_path
    assert (tmp_path / "out" / "results.json").exists()


def test_a_bot_that_changes_directory_cannot_redirect_an_output(tmp_path):
    write(tmp_path, {"bot/mover.py": MOVER, "bot/level.txt": "3", "bot/new.ohh": "mine"})
    run_arena("generate", "bot/mover.py", "-o", "new.ohh", "--force", "-n", 1, cwd=tmp_path)
    assert (tmp_path / "bot" / "new.ohh").read_text() == "mine"
    assert "ohh" in (tmp_path / "new.ohh").read_text()
