import csv
import json
import pickle
import subprocess
import sys
from pathlib import Path

import anyio
import numpy as np
import pytest
from support import SAVED, arena_json, run_arena, table

from arena import AllIn, Bet, Call, Fold, HoldemSimulation, InputError, equity, load_agent
from arena.cards.card import parse_cards
from arena.cards.equity import measure_equity
from arena.cards.matchups import add_wins
from arena.cards.ranges import CLASSES, COMBO_CLASSES, combo_index
from arena.display.grid import Grid, terminal_grid
from arena.solvers.pushfold import PushFold, PushFoldNetwork, PushFoldStrategy, solve_pushfold
from arena.solvers.pushfold.report import charts
from arena.solvers.pushfold.table import matchup_counts, matchup_edges

WEIGHTS = SAVED / "pushfold.npz"
STACKS = range(2, 21)


def reference(name):
    """Equilibria that a separate program solved over all boards."""
    with (Path(__file__).parent / "pushfold" / name).open() as file:
        return list(csv.DictReader(file))


def from_json(stack):
    return PushFoldStrategy(*([stack[move][hand] for hand in CLASSES] for move in ("push", "call")))


@pytest.mark.parametrize(("one", "other"), [("AKs", "AA"), ("76s", "65s"), ("22", "32s")])
def test_the_shipped_table_agrees_with_enumeration(one, other):
    edge = matchup_edges()[CLASSES.index(one), CLASSES.index(other)]
    assert (1 + edge) / 2 == pytest.approx(equity([one, other], exact=True)[0], abs=1e-12)


def test_the_tables_builder_agrees_with_enumeration_on_a_board():
    board, wins = "AsKs7s7d2c", np.zeros((169, 169), dtype=np.int64)
    add_wins(board, 3, wins)
    for one, other in [("AQs", "AKo"), ("T9s", "A7o"), ("QQ", "QJs"), ("54s", "54s")]:
        counted = measure_equity([one, other], board)
        expected = 3 * counted.wins[0] * counted.deals
        assert wins[CLASSES.index(one), CLASSES.index(other)] == pytest.approx(expected)


def test_card_removal():
    assert matchup_counts().sum() == 1326 * 1225
    assert [matchup_counts()[0, CLASSES.index(hand)] for hand in ("AA", "AKo", "KK")] == [6, 36, 36]


def test_the_reference_equilibria_are_unexploitable_here_too():
    rows = reference("strategies.csv")
    for stack in STACKS:
        own = {row["hand"]: row for row in rows if float(row["stack_bb"]) == stack}
        theirs = ([float(own[hand][move]) for hand in CLASSES] for move in ("push", "call"))
        assert PushFold(stack).exploitability(PushFoldStrategy(*theirs)) < 1e-5


def test_solve_pushfold_matches_the_reference_at_every_stack():
    stacks = arena_json("solve", "pushfold")["stacks"]
    values = {float(row["stack_bb"]): float(row["sb_value_bb"]) for row in reference("summary.csv")}
    assert list(stacks) == [str(stack) for stack in STACKS]
    for stack in STACKS:
        game, strategy = PushFold(stack), from_json(stacks[str(stack)])
        assert game.exploitability(strategy) <= 1e-6
        assert game.value(strategy) == pytest.approx(values[stack], abs=3e-6)


def test_exploitability_of_a_strategy_worked_by_hand():
    # Pushing anything wins 1 against this big blind, and the big blind's best is to collect 0.5.
    assert PushFold(10).exploitability(PushFoldStrategy([0] * 169, [0] * 169)) == pytest.approx(
        0.75
    )


@pytest.mark.parametrize(("stack", "ante"), [(0.3, 0), (1.1, 0.5), (7.25, 0.125), (200, 0)])
def test_any_stack_and_ante(stack, ante):
    game = PushFold(stack, ante)
    assert game.exploitability(solve_pushfold(game)) <= 1e-5


@pytest.mark.slow
def test_one_stack_is_printed_as_two_charts(tmp_path):
    text = run_arena("solve", "pushfold", "--stack", 10, "--plot", tmp_path / "charts.png").stdout
    assert (tmp_path / "charts.png").read_bytes().startswith(b"\x89PNG")
    assert "pushes 58.3% of hands" in text
    assert "calls 37.4% of hands" in text
    assert (text.count("AKs"), text.count("54s"), text.count("72o")) == (2, 1, 0)


@pytest.mark.parametrize("amounts", [(0,), (np.nan,), (np.inf,), (10, -1), (10, 0, 2)])
def test_bad_amounts_are_refused(amounts):
    with pytest.raises(InputError, match="must be"):
        PushFold(*amounts)


def test_charts_of_frequencies_and_of_largest_stacks():
    first_row = terminal_grid(Grid("Title", [1, 0.37] + [0] * 167)).plain.splitlines()[2]
    assert first_row.split()[:4] == ["A", "AA", "37%", "."]
    plays = {2: [1, 1, 1, 0], 3: [1, 1, 0, 0], 4: [1, 0, 1, 0]}
    push, _ = charts(
        {PushFold(at): PushFoldStrategy(row + [0] * 165, [0] * 169) for at, row in plays.items()}
    )
    assert push.labels[:4] == ["4+", "3", "4*", "."]


@pytest.mark.parametrize("ante", [0, 0.5])
def test_the_equilibrium_wins_its_value_in_the_arena(ante):
    """Each all-in counts at its equity, which takes the luck of the board out of the check."""
    hands, start = 40_000, table((20, 20), ante=2 * ante)
    agents = [load_agent({"type": "push_fold"}) for _ in range(2)]
    edges = matchup_edges()

    async def small_blind_results():
        results = []
        for seed in range(hands):
            final = await HoldemSimulation(start, agents, seed=seed, strict=True).run()
            won = expected = final.profits[0] / 2
            if final.went_to_showdown:
                small, big = (COMBO_CLASSES[combo_index(*hand)] for hand in final.hands)
                expected = 10 * edges[small, big]
            results.append((won, expected))
        return np.array(results)

    game = PushFold(10, ante)
    for column in anyio.run(small_blind_results).T:
        error = column.std() / hands**0.5
        assert column.mean() == pytest.approx(game.value(solve_pushfold(game)), abs=3 * error)
    assert error < 0.012


@pytest.mark.parametrize(
    ("stacks", "moves", "hand", "action"),
    [
        ((20, 900), [], "Ks2h", AllIn()),  # the shorter stack counts
        ((40, 900), [], "Ks2h", Fold()),
        ((20, 20), [Call()], "7s2h", Call()),
        ((20, 20), [Call()], "AsKh", AllIn()),
        ((20, 20), [Bet(4)], "AsKh", AllIn()),
        ((20, 20), [Bet(4)], "5s4s", Fold()),
        ((20, 20, 20), [], "5s4s", AllIn()),
        ((20, 20), [Call(), Call(), "7c7d2d"], "7s2h", AllIn()),
        ((20, 20), [Call(), Call(), "AcKdJd"], "7s2h", Call()),
        ((20, 20), [Call(), Call(), "AcKdJd", Bet(2)], "7s2h", Fold()),
    ],
)
@pytest.mark.parametrize("config", [{}, {"weights": str(WEIGHTS)}], ids=["exact", "trained"])
def test_play_in_and_outside_the_game(config, stacks, moves, hand, action):
    state = table(stacks).advance()
    while state.cards_due:
        state = state.deal(None)
    for move in moves:
        state = state.deal(move) if isinstance(move, str) else state.apply(move)
    agent = load_agent({"type": "push_fold"} | config)
    assert anyio.run(agent.act, 0, state.with_hands({state.to_act: hand})) == action
    actions, chances = agent.range_strategy(state)
    assert chances[combo_index(*parse_cards(hand)), actions.index(action)] == 1


def test_the_saved_weights_of_a_default_run_are_within_3_mbb():
    network = PushFoldNetwork.load(WEIGHTS)
    assert [weights.shape for weights, _ in network.layers] == [
        (16, 32),
        (32, 64),
        (64, 16),
        (16, 2),
    ]
    assert max(PushFold(stack).exploitability(network.strategy(stack)) for stack in STACKS) < 0.003


def test_trained_weights_play_without_jax():
    script = (
        "import sys, anyio, arena\n"
        "sys.modules['jax'] = sys.modules['optax'] = None\n"
        "agents = [arena.load_agent({'type': 'push_fold', 'weights': sys.argv[1]}) for _ in 'ab']\n"
        "state = arena.GameState([20, 20], small_blind=1, big_blind=2)\n"
        "anyio.run(arena.HoldemSimulation(state, agents, strict=True).run)\n"
        "from arena.solvers.pushfold import train_pushfold\n"
        "train_pushfold()"
    )
    done = subprocess.run([sys.executable, "-c", script, WEIGHTS], capture_output=True, text=True)
    assert "the extra 'learn'" in done.stderr.splitlines()[-1]


@pytest.mark.slow
def test_a_short_training_run_learns_reports_and_saves(tmp_path):
    output, plot = tmp_path / "weights", tmp_path / "maps.svg"
    options = ["-n", 300_000, "--ante", 0.25, "--stack", 10, "-s", 1, "--plot", plot, "--json"]
    done = run_arena("train", "pushfold", "-o", output, *options)
    result, network = json.loads(done.stdout), PushFoldNetwork.load(output)
    assert done.stderr.count("exploitability") == len(result["checkpoints"]) == 20
    assert result["exploitability"] < 0.1 < result["checkpoints"][0]["exploitability"]
    assert (network.ante, result["seed"]) == (0.25, 1)
    assert network.strategy(7).by_hand()["push"] == result["stacks"]["7"]["push"]
    assert plot.read_text().count("Learnt: ") == plot.read_text().count("Exact: ") == 2
    assert "--force" in run_arena("train", "pushfold", "-o", output, status=2).stderr


class Trap:
    """Unpickling this makes a directory."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.mkdir, (self.path,)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": "another program's"}, "not a weights file"),
        ({"version": 2}, "version 2"),
        ({"weights1": np.zeros((32, 63))}, "weights1"),
        ({"biases3": np.array([1, np.nan])}, "biases3"),
        ({"biases3": np.array(["1", "2"])}, "biases3"),
        ({"padding": np.zeros(10**6)}, "too large"),
    ],
)
def test_foreign_weights_are_refused_by_name(tmp_path, changes, cause):
    path = tmp_path / "odd.npz"
    with np.load(WEIGHTS) as arrays:
        np.savez_compressed(path, **dict(arrays) | changes)
    with pytest.raises(InputError, match=f"odd.npz.*{cause}"):
        load_agent({"type": "push_fold", "weights": str(path)})


def test_damaged_weights_are_refused_by_name_and_nothing_is_unpickled(tmp_path):
    path, whole = tmp_path / "odd.npz", WEIGHTS.read_bytes()
    np.savez(path, weights0=np.array([Trap(tmp_path / "sprung")], dtype=object))
    flipped = whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:]
    pickled = pickle.dumps(Trap(tmp_path / "sprung"))
    for content in (path.read_bytes(), pickled, b"", whole[:-40], flipped):
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"odd\.npz: damaged"):
            PushFoldNetwork.load(path)
    assert not (tmp_path / "sprung").exists()
