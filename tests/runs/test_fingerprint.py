"""A resumed run goes on only with the bots that began it."""

import shutil

import pytest

from arena import compare, generate, tournament
from arena.errors import InputError

BOT = """
import asyncio, importlib, json, sqlite3
from pathlib import Path
from arena import Agent, Call

HERE = Path(__file__).parent
DATA = HERE / ("w" + str(1) + ".txt")  # no string in the source is its name
{module}

class Bot(Agent):
    def __init__(self):
        {init}

    async def act(self, hand_id, state):
        {act}
        return Call()

    async def close(self):
        {close}
"""
READS = {
    "import": {"module": "DATA.read_text()"},
    "constructor": {"init": "DATA.read_text()"},
    "late": {"act": "hand_id > 10 and DATA.read_text()"},
    "thread": {"act": "await asyncio.to_thread(DATA.read_text)"},
    "for update": {"act": "open(DATA, 'r+').close()"},
}
PLACES = {
    "here": {"workers": 0},
    "worker": {"workers": 1},
    "isolated": {"workers": 1, "isolate": True},
}


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/w1.txt").write_text("0")


def write_bot(tmp_path, **lines):
    parts = dict.fromkeys(("module", "init", "act", "close"), "pass") | lines
    (tmp_path / "bot/bot.py").write_text(BOT.format(**parts))


def play(games, run=compare, bot="bot/bot.py", **options):
    options = {"workers": 0, "seed": 1, "output_dir": "out", "resume": True} | options
    return run(bot, {"type": "calling"}, num_games=games, **options)


@pytest.mark.parametrize(
    ("when", "place"),
    [*((when, "here") for when in READS), ("late", "worker"), ("late", "isolated")],
)
@pytest.mark.slow
def test_a_file_that_the_bot_opens_must_stay_the_same(tmp_path, when, place):
    write_bot(tmp_path, **READS[when])
    play(20, **PLACES[place])
    (tmp_path / "bot/w1.txt").write_text("1")
    with pytest.raises(InputError, match=r"out: the file w1\.txt of Bot has changed$"):
        play(30, **PLACES[place])
    (tmp_path / "bot/w1.txt").write_text("0")
    assert play(30, **PLACES[place] | {"workers": 0}).hands == 60


def test_a_tournament_notices_too_and_remembers_over_several_resumes(tmp_path):
    write_bot(tmp_path, **READS["late"])
    play(2, tournament)
    play(2, tournament)  # nothing is left to play, so nothing is opened
    (tmp_path / "bot/w1.txt").write_text("1")
    with pytest.raises(InputError, match=r"the file w1\.txt of Bot has changed"):
        play(3, tournament)


def test_a_module_with_a_computed_name_counts(tmp_path):
    write_bot(tmp_path, init="importlib.import_module('style' + str(1))")
    (tmp_path / "bot/style1.py").write_text("LOOSE = 1")
    play(5)
    (tmp_path / "bot/style1.py").write_text("LOOSE = 22")
    with pytest.raises(InputError, match=r"the file style1\.py of Bot has changed"):
        play(10)


def test_a_named_file_that_appears_is_a_change(tmp_path):
    write_bot(tmp_path, act="(HERE / 'trained.txt').exists()")
    play(5)
    (tmp_path / "bot/trained.txt").write_text("1")
    with pytest.raises(InputError, match=r"the file trained\.txt of Bot has changed"):
        play(10)


@pytest.mark.parametrize("place", ["here", "isolated"])
@pytest.mark.slow
def test_a_file_that_the_bot_would_find_by_listing_its_folder_is_a_change(tmp_path, place):
    write_bot(tmp_path, act="max(HERE.glob('w*.txt')).read_text()")
    options = PLACES[place] | {"workers": 0, "save_hands": "bot/hands.txt"}
    play(2, **options)
    (tmp_path / "bot/notes.md").write_text("another kind of file")
    assert play(3, **options).hands == 6
    (tmp_path / "bot/w2.txt").write_text("1")
    with pytest.raises(InputError, match=r"the file \*\.txt of Bot has changed$"):
        play(4, **options)


def test_a_bot_may_list_a_folder_that_it_adds_to(tmp_path):
    reads = "[file.read_text() for file in HERE.glob('*.txt')]"
    write_bot(tmp_path, act=f"{reads}; (HERE / f'{{hand_id}}.txt').write_text('1')")
    assert [play(games).hands for games in (2, 3, 4)] == [4, 6, 8]


def test_a_file_that_is_edited_in_mid_run_is_a_change(tmp_path):
    edit = "__import__('os').system(f'echo 1 >> {DATA}')"  # as by another program
    write_bot(tmp_path, act=f"hand_id == 3 and (DATA.read_text(), {edit})")
    play(5)
    with pytest.raises(InputError, match=r"the file w1\.txt of Bot has changed"):
        play(10)


WRITES = {
    "log": {"act": "print(hand_id, file=open('bot.log', 'a'), flush=True)"},
    "cache": {"act": "DATA.write_text(str(int(DATA.read_text()) + 1))"},
    "renamed": {
        "init": "self.old = DATA.read_text()",
        "act": "(HERE / 'new').write_text(self.old + '1'); (HERE / 'new').replace(DATA)",
    },
    "at close": {"init": "self.old = DATA.read_text()", "close": "DATA.write_text(self.old + '1')"},
    "database": {
        "act": "db = sqlite3.connect('seen.db'); db.executescript('pragma synchronous=0; "
        "create table if not exists t (x); insert into t values (1)'); db.close()"
    },
}


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize(
    ("what", "place"),
    [*((what, "here") for what in WRITES), ("at close", "worker"), ("cache", "isolated")],
)
@pytest.mark.slow
def test_what_the_bot_writes_does_not_block_a_resume(tmp_path, what, place):
    write_bot(tmp_path, **WRITES[what])
    play(3, **PLACES[place])
    play(3, output_dir="other")
    assert play(6, **PLACES[place]).hands == 12


def test_a_bot_may_move_with_its_files(tmp_path):
    write_bot(tmp_path, **READS["late"])
    play(20)
    shutil.copytree("bot", "copy")
    (tmp_path / "bot/w1.txt").write_text("1")
    assert play(30, bot="copy/bot.py").hands == 60


def test_a_bots_file_may_name_the_outputs_of_its_own_runs(tmp_path):
    write_bot(tmp_path, module="OUTPUTS = 'out', 'checkpoint.npz', 'results.json', 'hands.ohh'")
    for games in (5, 10):
        assert play(games).hands == 2 * games
        generate("bot/bot.py", "@calling", output="hands.ohh", num_games=1, force=True, workers=0)


@pytest.mark.parametrize(
    "lines", [*READS.values(), {"act": "hand_id > 999 and (HERE / 'w1.txt').read_text()"}]
)
def test_no_output_replaces_a_bots_data(tmp_path, lines):
    write_bot(tmp_path, **lines)
    with pytest.raises(InputError, match=r"w1\.txt: this file is being read"):
        generate("bot/bot.py", "@calling", output="bot/w1.txt", num_games=20, force=True, workers=0)
    assert (tmp_path / "bot/w1.txt").read_text() == "0"


def test_force_still_replaces_a_file_that_no_bot_opens(tmp_path):
    write_bot(tmp_path)
    generate("bot/bot.py", "@calling", output="bot/w1.txt", num_games=20, force=True, workers=0)
    assert (tmp_path / "bot/w1.txt").read_text().count("PokerStars Hand") == 20
