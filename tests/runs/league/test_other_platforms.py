"""PyPokerEngine and MIT Pokerbots bots as a confined league's entries."""

import shutil
import socket

import pytest
from support import arena_json
from support.pokerbots import STAKES, compiled_bot, python_bot

from arena import compare, league
from arena.confinement.policy import why_unavailable

pytestmark = pytest.mark.skipif(bool(why_unavailable()), reason=str(why_unavailable()))

FISH = """
from pypokerengine.players import BasePokerPlayer

class Fish(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        return "call", valid_actions[1]["amount"]

    def receive_notification(self, message):
        pass
"""
# Exits, and so fails its entry, if it can do any of these.
OUT_OF_BOUNDS = """
import socket
for attempt in (
    lambda: open({secret!r}).read(),
    lambda: open({own!r}, "w"),
    lambda: socket.create_connection(("127.0.0.1", {port})),
):
    try:
        attempt()
    except PermissionError:
        continue
    raise SystemExit("it was allowed")
"""


def errors_by_name(result):
    return {each["name"]: each["errors"] for each in result["agents"]}


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
@pytest.mark.slow
def test_a_league_of_pokerbots_plays_their_table_and_confines_build_and_play(tmp_path):
    entries = tmp_path / "entries"
    with socket.create_server(("127.0.0.1", 0)) as other_server:
        checks = OUT_OF_BOUNDS.format(
            secret=str(entries / "compiled" / "main.c"),
            own=str(entries / "curious" / "left.txt"),
            port=other_server.getsockname()[1],
        )
        compiled_bot(entries / "compiled")
        python_bot(entries / "curious", before=checks, build=["python3", "-S", "-c", checks])
        python_bot(entries / "plain")
        python_bot(entries / "auction", skeleton=STAKES + "BidAction = 0")
        (entries / "fish.py").write_text(FISH)
        flags = "-n", 2, "--time-bank", 10_000, "--workers", 1
        result = arena_json("league", entries, "-o", tmp_path / "out", *flags)
    assert errors_by_name(result) == {"compiled": 0, "curious": 0, "fish": 0, "plain": 0}
    (refused,) = result["disqualified"]
    assert "Auction hold'em" in refused["cause"]
    assert not (entries / "compiled" / "bot").exists()


@pytest.mark.slow
def test_one_entry_does_not_choose_the_table_or_read_through_a_link(tmp_path):
    entries = tmp_path / "entries"
    python_bot(entries / "alone")
    (tmp_path / "secret.json").write_text('{"run": ["secret"]}')
    (python_bot(entries / "linked") / "commands.json").unlink()
    (entries / "linked" / "commands.json").symlink_to(tmp_path / "secret.json")
    (entries / "fish.py").write_text(FISH)
    result = arena_json("league", entries, "--dry-run", "--workers", 1, status=1)
    causes = {each["name"]: each["cause"] for each in result["disqualified"]}
    assert causes.keys() == {"alone", "linked"}
    assert "--players 2 --small-blind 5 --big-blind 10 --min-stack-bb 50" in causes["alone"]
    assert "not part of its entry" in causes["linked"]


@pytest.mark.slow
def test_a_time_bank_pays_for_thinking_and_not_for_starting(tmp_path):
    entries = tmp_path / "entries"
    python_bot(entries / "slow_start", before="import time; time.sleep(1)\n")
    thinker = python_bot(entries / "thinker") / "player.py"
    thinker.write_text(thinker.read_text().replace("    owes =", "    time.sleep(0.3)\n    owes ="))
    flags = "-n", 2, "--time-bank", 200, "--workers", 1  # 0.8 s for a match
    errors = errors_by_name(arena_json("league", entries, "-o", tmp_path / "out", *flags))
    assert errors["slow_start"] == 0 < errors["thinker"]


@pytest.mark.slow
def test_both_kinds_play_on_a_cluster_as_they_do_here(tmp_path):
    distributed = pytest.importorskip("distributed")
    built = python_bot(tmp_path / "built", {"H": "R30"}, build=["mv", "source.py", "player.py"])
    (built / "player.py").rename(built / "source.py")
    (tmp_path / "fish.py").write_text(FISH)
    field = built, python_bot(tmp_path / "plain"), tmp_path / "fish.py"
    options = {"num_games": 3, "seed": 1}
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        compared = compare(*field, cluster=cluster.scheduler_address, **options)
        ranked = league(*field, time_bank=10_000, cluster=cluster.scheduler_address, **options)
    assert compared.to_dict() == compare(*field, workers=0, **options).to_dict()
    assert errors_by_name(ranked.to_dict()) == {"built": 0, "fish": 0, "plain": 0}
