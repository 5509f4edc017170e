import pyarrow.parquet as pq
import pytest
from support import ROOT, SAVED, arena_json, full_disk, play, run_arena, table
from support.hand_samples import encoded, random_hands

from arena import Deal
from arena._util.outputs import Output
from arena.agents import ReplayAgent
from arena.histories import parquet_export as decisions
from arena.runs.hands.run import Histories, export_decisions


def exported(tmp_path, data):
    (tmp_path / "a.ohh").write_bytes(data)
    with Output(tmp_path / "a.parquet", force=True) as output:
        count = export_decisions(Histories([str(tmp_path / "a.ohh")], workers=0), output)
    rows = pq.read_table(tmp_path / "a.parquet").to_pylist()
    assert count == len(rows)
    return rows


def sample(hands, board):
    agents = [ReplayAgent([6, "call"]), ReplayAgent(["fold"]), ReplayAgent(["call", "all_in"])]
    return encoded([play(table([100, 50, 30]), agents, deal=Deal(hands, board))], 41)


def test_a_row_holds_the_view_the_action_and_the_outcome(tmp_path):
    rows = exported(tmp_path, sample(["AsKd", "7c2d", "QhQd"], "2c3d9hJs4s"))
    assert [row["action"] for row in rows] == ["raise", "fold", "call", "bet", "call"]
    history = [[*move.values()] for move in rows[3].pop("obs_history")]
    assert history == [
        ["Preflop", 1, "small_blind", 1],
        ["Preflop", 2, "big_blind", 2],
        ["Preflop", 0, "raise", 6],
        ["Preflop", 1, "fold", 0],
        ["Preflop", 2, "call", 4],
    ]
    assert rows[3] == {
        "hand": 0,
        "game_number": "41",
        "decision": 3,
        "player": "P2",
        "obs_seat": 2,
        "obs_position": "BB",
        "obs_street": "Flop",
        "obs_hole_cards": "QhQd",
        "obs_board": "2c3d9h",
        "obs_pot": 13,
        "obs_to_call": 0,
        "obs_current_bet": 0,
        "obs_can_raise": True,
        "obs_min_bet": 2,
        "obs_max_bet": 24,
        "obs_stacks": [94, 49, 24],
        "obs_bets": [0, 0, 0],
        "obs_in_hand": [0, 2],
        "obs_dealer": 0,
        "obs_small_blind": 1,
        "obs_big_blind": 2,
        "obs_ante": 0,
        "action": "bet",
        "action_amount": 24,
        "action_total": 24,
        "action_all_in": True,
        "outcome_profit": 31,
        "outcome_profit_bb": 15.5,
        "outcome_showdown": True,
        "outcome_board": "2c3d9hJs4s",
        "label_hole_cards": ["AsKd", "7c2d", "QhQd"],
    }


def test_nothing_unseen_reaches_an_obs_column(tmp_path):
    def views(hands, board):
        rows = [row for row in exported(tmp_path, sample(hands, board)) if row["obs_seat"] == 0]
        return [{key: row[key] for key in row if key.startswith("obs_")} for row in rows]

    assert views(["AsKd", "7c2d", "QhQd"], "2c3d9hJs4s") == views(
        ["AsKd", "8c8d", "5h6h"], "2c3d9hAcAd"
    )


def test_rows_go_out_in_groups_as_they_come(tmp_path, monkeypatch):
    states = list(random_hands(60))
    whole = exported(tmp_path, encoded(states))
    monkeypatch.setattr(decisions, "_BATCH_MOVES", 500)
    monkeypatch.setattr(decisions, "_GROUP_BYTES", 50_000)
    assert exported(tmp_path, encoded(states)) == whole
    assert pq.ParquetFile(tmp_path / "a.parquet").num_row_groups > 3
    assert len(whole) == sum(len(state.actions) for state in states)


def test_the_first_releases_columns_are_all_still_written(tmp_path):
    saved = pq.read_table(SAVED / "decisions-1.parquet").to_pylist()
    rows = exported(tmp_path, (SAVED / "hands-1.ohh").read_bytes())
    assert [{key: row[key] for key in saved[0]} for row in rows] == saved


@pytest.fixture
def history(tmp_path):
    (tmp_path / "a.ohh").write_bytes(encoded(random_hands(30)))
    return tmp_path / "a.ohh"


@pytest.mark.slow
def test_the_command_never_loses_a_file(history):
    output = history.with_suffix(".parquet")
    assert arena_json("hands", "export", history)["rows"] == pq.read_table(output).num_rows
    before = output.read_bytes()
    assert "--force" in run_arena("hands", "export", history, status=2).stderr
    run_arena("hands", "export", history, "-o", history, "--force", status=2)
    full = run_arena(
        *("hands", "export", history, "--force"),
        status=1,
        **full_disk(5000),
    )
    assert full.stderr == f"error: cannot write {output}: File too large\n"
    assert output.read_bytes() == before
    assert sorted(history.parent.iterdir()) == [history, output]


def test_the_manual_names_every_column_and_its_example_loads(tmp_path, monkeypatch):
    page = (ROOT / "docs" / "guides" / "training-data.md").read_text()
    assert [name for name in decisions.SCHEMA.names if f"`{name}`" not in page] == []
    exported(tmp_path, (SAVED / "hands-1.ohh").read_bytes())
    (tmp_path / "a.parquet").rename(tmp_path / "decisions.parquet")
    monkeypatch.chdir(tmp_path)
    exec(page.partition("```py\n")[2].partition("```")[0], loaded := {})
    assert loaded["inputs"].shape == (5, 19)
