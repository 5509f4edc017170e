"""`compare` and `duel` with `--save-hands`."""

import pyarrow.parquet as pq
import pytest
from support import FIVE_SIMPLE, arena_json, run_arena
from support.hand_samples import outcomes

from arena import Agent, Call, InputError, compare, duel
from arena.runs.hands.run import Histories, ledger_of
from arena.runs.scoring import job as tally_job

THREE, OPTIONS = FIVE_SIMPLE[-3:], {"seed": 1, "workers": 0}


class Learner(Agent):
    stateful = True

    async def act(self, hand_id, state):
        return Call()


def money(ledger):
    return {agent.name: (agent.hands, agent.profit, agent.vpip) for agent in ledger.agents}


@pytest.mark.parametrize("name", ["h.ohh", "h.phhs", "h.txt.gz"])
def test_the_saved_hands_are_those_of_the_ledger(tmp_path, name):
    result = compare(*THREE, num_games=8, save_hands=tmp_path / name, rake_percent=5, **OPTIONS)
    assert money(ledger_of(Histories([str(tmp_path / name)], workers=0))) == money(result)
    assert result == compare(*THREE, num_games=8, rake_percent=5, **OPTIONS)


def test_a_duel_saves_the_hands_up_to_its_verdict(tmp_path):
    result = duel(
        {"type": "calling"}, {"type": "folding"}, save_hands=tmp_path / "h.parquet", **OPTIONS
    )
    assert (
        len(set(pq.read_table(tmp_path / "h.parquet")["game_number"].to_pylist())) == result.hands
    )


@pytest.mark.parametrize("agent", [THREE[1], Learner])
def test_a_resumed_run_ends_with_the_file_of_a_whole_one(tmp_path, monkeypatch, agent):
    def run(games, name, **options):
        files = {"output_dir": tmp_path / name, "save_hands": tmp_path / f"{name}.phhs"}
        compare(THREE[0], agent, num_games=games, **files, **OPTIONS, **options)
        return files["save_hands"]

    whole = run(12, "whole").read_bytes()
    monkeypatch.setattr(tally_job, "MAX_SAVED_HANDS", 3)
    path = run(5, "parts")
    if agent is not Learner:
        path.write_bytes(whole[: whole.index(b"[15]\n")])  # as if it were killed after a checkpoint
    assert run(12, "parts", resume=True).read_bytes() == whole


def test_a_resume_leaves_another_runs_hands_alone(tmp_path):
    files = {"output_dir": tmp_path / "run", "save_hands": tmp_path / "h.ohh", "workers": 0}
    compare(*THREE, num_games=2, seed=2, workers=0, save_hands=tmp_path / "h.ohh")
    before = (tmp_path / "h.ohh").read_bytes()
    with pytest.raises(InputError, match="another run"):
        compare(*THREE, num_games=2, seed=1, resume=True, **files)
    with pytest.raises(InputError, match="force"):
        compare(*THREE, num_games=2, seed=1, **files)
    assert (tmp_path / "h.ohh").read_bytes() == before


@pytest.mark.slow
def test_a_saved_hand_has_the_number_that_replays_it(tmp_path):
    command, path = ("compare", *THREE, "-n", 2, "-s", 1, "--workers", 1), tmp_path / "h"
    arena_json(*command, "--save-hands", path, "--format", "pokerstars")
    replayed = run_arena(*command, "--replay", 7).stdout
    assert outcomes(path.read_bytes())[7].number in replayed.splitlines()[0]
