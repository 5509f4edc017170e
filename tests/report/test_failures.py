"""Every page says why a bot failed to act."""

import html
import json
import re
import sqlite3
import traceback
from contextlib import closing

import pytest
from support.bot_sources import bot, write

from arena import InputError, compare, duel, league, rate, tournament
from arena.report.failures import MAX_CHARACTERS, Failure, publishable

LINE = 'return json.loads("<b>")'
BROKEN = bot(LINE, "import json")
EXCEPTION = "json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)"
SHOWN = [EXCEPTION, "broken.py, line 6, in act", LINE]
QUICK = {"workers": 0, "seed": 1}


def shown(folder):
    page = (folder / "report.html").read_text()
    found = re.findall(r'class="(?:exception|place muted|code)">([^<]*)</', page)
    return [html.unescape(text) for text in found]


@pytest.fixture
def broken(tmp_path):
    return write(tmp_path / "entries", {"broken.py": BROKEN}) / "broken.py"


@pytest.mark.parametrize("run", [compare, tournament])
def test_the_cause_is_shown_and_outlasts_a_resume(run, broken, tmp_path):
    for resume in (False, True):  # the second plays nothing
        run(broken, "@calling", num_games=3, output_dir=tmp_path / "out", resume=resume, **QUICK)
        assert shown(tmp_path / "out") == SHOWN


@pytest.mark.parametrize("run", [compare, duel, league, tournament])
@pytest.mark.slow
def test_a_page_gives_the_cause_once(run, broken, tmp_path):
    length = "max_hands" if run is duel else "num_games"
    result = run(broken, "@calling", output_dir=tmp_path / "out", **{length: 4}, **QUICK)
    assert "JSONDecodeError" in str(result)
    assert (tmp_path / "out" / "report.html").read_text().count("JSONDecodeError") == 1


def test_a_duel_and_a_rating_show_the_cause(broken, tmp_path):
    duel(broken, "@calling", max_hands=200, output_dir=tmp_path / "duel", **QUICK)
    rate(broken, 12, exploit_hands=0, aivat=False, output_dir=tmp_path / "rate", **QUICK)
    for folder in ("duel", "rate", "rate/heads-up", "rate/six-max"):
        assert shown(tmp_path / folder) == SHOWN


@pytest.mark.slow
def test_a_league_shows_stored_causes_without_the_organisers_paths_or_secrets(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("ORGANISERS_KEY", "sk-0123/456789")
    reads = 'return Path(__file__).with_name("odds.csv").read_text()'
    quotes = 'raise ValueError("987654/3210-ks"[::-1] + " " + "long " * 5000)'  # spells the key
    entries = {
        "quotes.py": bot(f"if 'reads' in state.names:\n    {quotes}\nreturn Call()"),
        "reads.py": bot(reads, "from pathlib import Path"),
        "unloadable.py": bot(top=f"from pathlib import Path\n{reads.removeprefix('return ')}"),
    }
    folder, out = write(tmp_path / "spring term", entries), tmp_path / "out"
    options = {"num_games": 3, "players": 2, "output_dir": out, **QUICK}
    league(folder, "@calling", **options)
    first = shown(out)
    monkeypatch.delenv("ORGANISERS_KEY")
    again = league(folder, "@calling", **options)
    missing = "FileNotFoundError: [Errno 2] No such file or directory: 'odds.csv'"
    cut = ("ValueError: [hidden] " + "long " * 100)[:MAX_CHARACTERS] + "…"
    assert (again.hands_played, shown(out)) == (0, first)
    assert set(first) == {
        *(missing, "reads.py, line 6, in act", reads),
        *(cut, "quotes.py, line 7, in act", quotes),
    }
    for name in ("report.html", "results.md"):
        text = (out / name).read_text()
        assert "spring term" not in text and "sk-0123" not in text and str(tmp_path) not in text
    assert (
        "directory: &#39;odds.csv&#39; (unloadable.py, line 3)" in (out / "report.html").read_text()
    )

    # An earlier release stored only the failures of an entry's trial.
    with closing(sqlite3.connect(out / "league.sqlite")) as database, database:
        database.execute("DELETE FROM kept WHERE kind = 'failures'")
    league(folder, "@calling", **options)
    assert shown(out) == [missing, "reads.py, line 6, in act", reads]
    assert "did not save the cause" in (out / "report.html").read_text()


def chained():
    try:
        json.loads("")
    except ValueError as error:
        raise KeyError("two") from error


def grouped():
    try:
        chained()
    except KeyError as error:
        raise ExceptionGroup("tasks", [error]) from None


def recursive():
    recursive()


@pytest.mark.parametrize(
    ("function", "exception", "code"),
    [
        (chained, "KeyError: 'two'", 'raise KeyError("two") from error'),
        (grouped, "KeyError: 'two'", 'raise KeyError("two") from error'),
        (recursive, "RecursionError: maximum recursion depth exceeded", "recursive()"),
    ],
)
def test_each_shape_of_traceback_is_read(function, exception, code):
    with pytest.raises(Exception) as raised:
        function()
    failure = Failure.of("".join(traceback.format_exception(raised.value)))
    assert (failure.exception, failure.code) == (exception, code)


@pytest.mark.parametrize("link", ["__cause__", "__context__"])
def test_an_error_of_the_arenas_is_named_plainly_and_without_its_chain(link):
    with pytest.raises(KeyError) as raised:
        chained()
    last = InputError("no such card")  # without frames, as the arena's own are left out
    setattr(last, link, raised.value)
    failure = Failure.of("".join(traceback.format_exception(last)))
    assert failure.exception == "InputError: no such card"
    assert failure.code == 'raise KeyError("two") from error'


def test_a_failure_without_frames_keeps_all_its_lines():
    assert Failure.of("BotError: one\ntwo\n") == Failure("BotError: one\ntwo")


@pytest.mark.parametrize(
    ("text", "published"),
    [
        ("cannot open /srv/league/bob/net.pt: gone", "cannot open net.pt: gone"),
        ("No such file: '/srv/my league/net.pt'", "No such file: 'net.pt'"),
        ("no reply from https://me:pw@bots.example/act?k=1", "no reply from [address]"),
        ("for /: 'int' and 'str', 1/2/3 or data/a/b", "for /: 'int' and 'str', 1/2/3 or data/a/b"),
    ],
)
def test_publishable(text, published):
    assert publishable(text) == published
