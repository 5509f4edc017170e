"""A report opens on the user's bot, never on a shipped one in its place."""

import re

import pytest
from support.bot_sources import bot, write

from arena import compare, duel, tournament


@pytest.mark.parametrize(
    ("run", "length"), [(compare, {"num_games": 2}), (duel, {"max_hands": 100})]
)
def test_a_shipped_python_bot_is_not_taken_for_the_users(run, length, tmp_path):
    mine = write(tmp_path, {"mine.py": bot("return Fold()")}) / "mine.py"
    run("@tight_aggressive", mine, output_dir=tmp_path / "out", seed=1, workers=0, **length)
    page = (tmp_path / "out" / "report.html").read_text()
    tabs = re.findall(r'role="tab".*?<bdi>(.*?)</bdi>', page, re.S)
    assert tabs[int(re.search(r'"firstPanel":(\d+)', page)[1])] == "MyBot"


def test_the_tournament_page_marks_the_users_bot(tmp_path):
    mine = write(tmp_path, {"mine.py": bot("return Fold()")}) / "mine.py"
    tournament("@tight_aggressive", mine, num_games=9, output_dir=tmp_path, seed=1, workers=0)
    page = (tmp_path / "report.html").read_text()
    marked = re.findall(r'<tr class="subject first">.*?<bdi>(.*?)</bdi>', page, re.S)
    assert [re.sub("<wbr>", "", name) for name in marked] == ["MyBot", "MyBot"]
    assert page.count('class="subject') == 2 and "ranks 2 of 2" in page
