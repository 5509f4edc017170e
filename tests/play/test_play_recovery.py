"""`arena play` goes on after a bot or a hint has gone wrong."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from support import wait_until
from support.bot_sources import bot, write
from support.play_table import open_table

EXITS = bot("return os._exit(1) if helper.EXITS else Call()", "import os, helper")


@pytest.mark.slow
def test_a_bot_whose_helper_was_edited_is_reloaded_when_it_exits(tmp_path):
    write(tmp_path, {"exits.py": EXITS, "helper.py": "EXITS = True"})
    with open_table("exits.py", cwd=tmp_path) as client:
        turn = client.at_turn()["turn"]
        write(tmp_path, {"helper.py": "EXITS = ("})
        refused = client.post("/hint", 400, turn=turn, agent="MyBot")["error"]
        assert refused.endswith("has changed since exits.py was loaded. Press Reload bots.")
        notice = client.call_down()["abandoned"]
        assert "SyntaxError" in notice and notice.endswith("press Reload bots.")
        write(tmp_path, {"helper.py": "EXITS = False"})
        assert "The bots were reloaded" in client.next_hand()["abandoned"]
        client.next_hand()
        table = client.call_down()
        assert (table["abandoned"], table["result"]["hands"]) == ("", 1)


@pytest.mark.slow
def test_a_hanging_hint_does_not_hold_up_the_next(tmp_path):
    write(tmp_path, {"hangs.py": bot("open('asked', 'w').close(); time.sleep(600)", "import time")})
    flags = "--hint", "hangs.py", "--act-timeout", 600
    with open_table("@calling", *flags, cwd=tmp_path) as client, ThreadPoolExecutor() as threads:
        turn = client.at_turn()["turn"]
        hanging = threads.submit(client.post, "/hint", 400, turn=turn, agent="MyBot")
        wait_until((tmp_path / "asked").exists)
        assert client.post("/hint", turn=turn, agent="@folding")["choices"][0]["text"] == "Fold"
        assert "error" in hanging.result(60)
