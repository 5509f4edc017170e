"""Reading and building an MIT Pokerbots folder, and the table that commands then play."""

import json
import pickle
import shutil
from pathlib import Path

import pytest
from support import arena_json, run_arena
from support.play_table import open_table
from support.pokerbots import STAKES, compiled_bot, python_bot

from arena import InputError, compare, load_agent, read_hands
from arena.agents.loading.field import load_config

needs_compiler = pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")


@pytest.mark.slow
def test_a_rating_is_at_the_bots_own_table_and_without_the_scale(tmp_path):
    bot, saved = python_bot(tmp_path / "mine"), tmp_path / "rating"
    played = run_arena("rate", bot, "-n", 40, "--no-aivat", "--workers", 0, "-o", saved)
    table = "heads-up, 50 bb, blinds 5/10, no raise cap"
    assert f"mine against @pro, at its own table ({table})" in " ".join(played.stdout.split())
    for text in (played.stdout, (saved / "report.html").read_text()):
        assert "@calling" not in text
    rating = json.loads((saved / "results.json").read_text())
    assert (rating["own_table"], rating["scale"], rating["six_max"]) == (table, [], None)
    assert (rating["heads_up"]["hands"], rating["errors"]) == (40, 0)


@pytest.mark.parametrize(
    "command",
    [
        ["compare", "@random", "@calling", "-n", 2],
        ["compare", "@random", "-n", 2, "--isolate"],
        ["duel", "@calling", "--against", "@random", "--against", "@all_in", "--max-hands", 800],
    ],
)
@pytest.mark.slow
def test_commands_default_to_its_table(tmp_path, command):
    name, *rest = command
    played = run_arena(name, python_bot(tmp_path / "mine"), *rest, "--strict", "--workers", 1)
    assert "written for: heads-up, 50 bb, blinds 5/10, no raise cap" in played.stderr


@pytest.mark.slow
def test_a_flag_is_kept_and_one_that_it_cannot_play_is_refused_with_those_that_it_can(tmp_path):
    bot, file = python_bot(tmp_path / "mine"), tmp_path / "hands.ohh"
    run_arena("generate", bot, "@random", "-n", 4, "--max-raises", 3, "-o", file, "--workers", 0)
    tables = {(hand.state.starting_stacks, hand.state.max_raises) for hand in read_hands(file)}
    assert tables == {((500, 500), 3)}
    for flag in (["--big-blind", 20], ["--ante", 1], ["-p", 3], ["--max-stack-bb", 60]):
        message = run_arena("compare", bot, "@calling", "@random", *flag, status=2).stderr
    flags = message[message.index("--players") : message.index(", without")].split()
    assert arena_json("compare", bot, "@calling", "-n", 1, "--workers", 0, *flags)["hands"] == 2


@pytest.mark.parametrize(
    "skeleton",
    [
        "STARTING_STACK = 2_50  # was 400\r\nBIG_BLIND: int = 5\r\nSMALL_BLIND = 2\r\n",
        "# BIG_BLIND = 2\nSTARTING_STACK = 250\nBIG_BLIND = 5\nSMALL_BLIND = 2\nx = BIG_BLIND - 1",
        "static final int STARTING_STACK = 250;\nint BIG_BLIND      = 5;\nint SMALL_BLIND=2;",
        "#define STARTING_STACK 250\n#define BIG_BLIND 5\n#define SMALL_BLIND 2",
    ],
)
def test_the_stakes_come_from_the_skeleton(tmp_path, skeleton):
    bot = python_bot(tmp_path, skeleton=skeleton, before="BIG_BLIND = 99\n")
    assert load_config(bot).own_table()[:4] == (2, 250, 2, 5)
    assert load_config(bot / "commands.json").own_table()[:4] == (2, 250, 2, 5)


def test_a_config_gives_the_stakes_that_cannot_be_read(tmp_path, caplog):
    bot = python_bot(tmp_path / "quiet", skeleton="")
    assert load_config(bot).own_table()[:4] == (2, 400, 1, 2)
    assert "quiet does not state all its stakes" in caplog.text
    bot = python_bot(tmp_path / "unclear", skeleton=STAKES + "STARTING_STACK = 200")
    with pytest.raises(InputError, match="sets STARTING_STACK to both 200 and 500"):
        load_config(bot)
    config = tmp_path / "deep.json"
    config.write_text(json.dumps({"type": "pokerbots", "folder": "unclear", "stack": 200}))
    assert (load_config(config).name, load_config(config).own_table().stack) == ("deep", 200)


@pytest.mark.parametrize(
    ("sign", "name"),
    [
        ("AssignAction = 0", "Blotto hold'em (2021)"),
        ("case BID_ACTION_TYPE:", "Auction hold'em (2024)"),
        ("bool bountyHits;", "Bounty hold'em (2025)"),
        ("Action::Type::DISCARD", "Toss hold'em (2026)"),
        ("RedrawAction = 0", "Redraw hold'em"),
    ],
)
def test_another_game_is_refused_by_name(tmp_path, sign, name):
    with pytest.raises(InputError) as refusal:
        load_agent(python_bot(tmp_path, skeleton=STAKES + sign))
    assert f"written for {name}" in str(refusal.value)


@pytest.mark.parametrize(
    ("sign", "name"),
    [
        ("if letter == 'U': pass", "Swap hold'em"),
        ("def proceed_street(self):\n new_street = 3", "River of Blood"),
        ("def proceed_street(self):\n if self.street == 5: return\n new_street = 3", None),
    ],
)
def test_a_game_that_includes_holdem_is_played_plain_and_named(tmp_path, caplog, sign, name):
    load_agent(python_bot(tmp_path, skeleton=STAKES + sign))
    assert name in caplog.text if name else not caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"build": [], "run": ["a"],}', "commands.json: not valid JSON at line 1"),
        ('{"build": [], "run": "python3 player.py"}', "two lists of words"),
        ('{"build": [], "run": []}', "two lists of words"),
        ('{"build": ["no-such-compiler"], "run": ["a"]}', "its build cannot run no-such-compiler"),
        ('{"build": ["sh", "-c", "echo no boost; exit 3"], "run": ["a"]}', "status 3.*\nno boost"),
    ],
)
def test_bad_commands_are_refused_with_the_cause(tmp_path, text, cause):
    (python_bot(tmp_path) / "commands.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_agent(tmp_path)


def test_an_agents_config_may_still_be_called_commands_json(tmp_path):
    (tmp_path / "commands.json").write_text('{"type": "calling"}')
    assert load_config(tmp_path).type == "calling"


@needs_compiler
@pytest.mark.parametrize("flags", [[], ["--isolate"]])
@pytest.mark.slow
def test_it_is_built_once_in_a_copy_that_is_then_removed(tmp_path, monkeypatch, flags):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    bot = compiled_bot(tmp_path / "mine", f"echo >> {tmp_path}/builds; ! ls build/* || exit 1")
    (bot / "build").mkdir()
    (bot / "build" / "CMakeCache.txt").write_text("from a build in another folder")
    before = sorted(bot.rglob("*"))
    arguments = bot, "@random", "-n", 8, "--stretch", 2, "--workers", 2, "--strict", *flags
    assert arena_json("compare", *arguments, timeout=120)["hands"] == 16
    assert (tmp_path / "builds").read_text() == "\n"
    assert sorted(bot.rglob("*")) == before
    assert not list(scratch.glob("arena-*"))


def test_a_build_that_only_claims_success_is_quoted(tmp_path):
    bot = python_bot(tmp_path, build=["sh", "-c", "echo it went wrong; rm player.py"])
    failed = run_arena("compare", bot, "@calling", "--workers", 0, status=1)
    assert "The build's output ended with:\nit went wrong" in failed.stderr


def test_a_resume_notices_an_edit_but_not_the_results_in_the_folder(tmp_path):
    bot = python_bot(tmp_path)
    options = {"workers": 0, "output_dir": bot / "results", "stretch": 2}
    compare(bot, "@calling", num_games=2, **options)
    assert compare(bot, "@calling", num_games=4, resume=True, **options).hands == 8
    (bot / "player.py").write_text("# another version\n" + (bot / "player.py").read_text())
    with pytest.raises(InputError, match=r"player\.py of .* has changed"):
        compare(bot, "@calling", num_games=6, resume=True, **options)


def test_a_worker_that_cannot_reach_the_build_makes_its_own(tmp_path):
    config = load_config(python_bot(tmp_path / "bot", build=["sh", "-c", f"pwd >> {tmp_path}/log"]))
    sent = pickle.dumps(config)
    shutil.rmtree(Path((tmp_path / "log").read_text().strip()).parent)
    assert compare(pickle.loads(sent), "@calling", num_games=1, workers=0, strict=True).hands == 2
    assert len(set((tmp_path / "log").read_text().split())) == 2


@pytest.mark.slow
def test_a_person_can_play_it(tmp_path):
    with open_table(python_bot(tmp_path / "mine"), "-s", 1, cwd=tmp_path) as table:
        assert table.at_turn()["choices"]
        table.next_hand()
        table.call_down()
    assert "heads-up, 50 bb" in (tmp_path / "stderr").read_text()
    assert "fail" not in (tmp_path / "stderr").read_text()
