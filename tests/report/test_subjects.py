"""A report opens on the user's bot, never on a shipped one in its place."""

import re

import pytest
from support.bot_sources import bot, write

from arena import compare, duel


@pytest.mark.parametrize(
    ("run", "length"), [(compare, {"num_games": 2}), (duel, {"max_hands": 100})]
)
def test_a_shipped_python_bot_is_not_taken_for_the_users(run, length, tmp_path):
    mine = write(tmp_path, {"mine.py": bot("return Fold()")}) / "mine.py"
    run("@tight_aggressive", mine, output_dir=tmp_path / "out", seed=1, workers=0, **length)
    page = (tmp_path / "out" / "report.html").read_text()
    tabs = re.findall(r'role="tab".*?<bdi>(.*?)</bdi>', page, re.S)
    assert tabs[int(re.search(r'"firstPanel":(\d+)', page)[1])] == "MyBot"
