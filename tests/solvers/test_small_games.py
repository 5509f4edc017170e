import math

import pyspiel
import pytest
from support import arena_json, run_arena

from arena import InputError
from arena.solvers.small import (
    Chance,
    Decision,
    Discounts,
    Payoff,
    expected_value,
    exploitability,
    kuhn,
    kuhn_equilibrium,
    leduc,
    solve,
)

SPIEL_NAMES = {kuhn: "kuhn_poker", leduc: "leduc_poker"}


def spiel_exploitability(game, strategy):
    """Walk OpenSpiel's game in step with ours, and let it judge our strategy."""
    spiel_game, policy = pyspiel.load_game(SPIEL_NAMES[game]), {}

    def walk(state, history):
        if state.is_chance_node():
            for card, _ in state.chance_outcomes():
                rank = "JQK"[card if game is kuhn else card // 2]
                after = ("".join(history) + rank,) if game is kuhn else (*history, rank)
                walk(state.child(card), after)
        elif state.is_terminal():
            assert game(history) == Payoff(state.returns()[0])
        else:
            decision, actions = game(history), state.legal_actions()
            row = list(zip(actions, strategy[decision.key], strict=True))
            assert policy.setdefault(state.information_state_string(), row) == row
            for theirs, ours in zip(actions, decision.actions, strict=True):
                walk(state.child(theirs), (*history, ours))

    walk(spiel_game.new_initial_state(), ())
    return pyspiel.exploitability(spiel_game, policy)


@pytest.mark.parametrize("game", [kuhn, leduc])
@pytest.mark.parametrize(("algorithm", "iterations"), [("discounted", 60), ("mccfr", 200)])
def test_exploitability_equals_open_spiels_for_the_same_strategy(game, algorithm, iterations):
    solution = solve(game, algorithm, iterations=iterations, seed=1)
    assert solution.exploitability == pytest.approx(
        spiel_exploitability(game, solution.strategy), abs=1e-10
    )


@pytest.mark.parametrize("game", [kuhn, leduc])
@pytest.mark.parametrize(
    ("algorithm", "peer"), [("vanilla", pyspiel.CFRSolver), ("cfr+", pyspiel.CFRPlusSolver)]
)
def test_the_solver_keeps_step_with_open_spiels(game, algorithm, peer):
    spiel_game = pyspiel.load_game(SPIEL_NAMES[game])
    solver = peer(spiel_game)
    for _ in range(10):
        solver.evaluate_and_update_policy()
    theirs = pyspiel.exploitability(spiel_game, solver.average_policy())
    assert solve(game, algorithm, iterations=10).exploitability == pytest.approx(theirs, abs=1e-9)


@pytest.mark.parametrize(("algorithm", "peer"), [("discounted", "DCFR"), ("linear", "LCFR")])
def test_discounting_keeps_step_with_open_spiels(algorithm, peer):
    from open_spiel.python.algorithms import discounted_cfr
    from open_spiel.python.algorithms.exploitability import exploitability as their_exploitability

    spiel_game = pyspiel.load_game("kuhn_poker")
    solver = getattr(discounted_cfr, f"{peer}Solver")(spiel_game)
    for _ in range(20):
        solver.evaluate_and_update_policy()
    theirs = their_exploitability(spiel_game, solver.average_policy())
    assert solve(kuhn, algorithm, iterations=20).exploitability == pytest.approx(theirs, abs=1e-9)


@pytest.mark.parametrize("alpha", [0, 0.2, 1 / 3])
def test_kuhns_known_family(alpha):
    assert exploitability(kuhn, kuhn_equilibrium(alpha)) == pytest.approx(0, abs=1e-15)
    assert expected_value(kuhn, kuhn_equilibrium(alpha)) == pytest.approx(-1 / 18)


def test_sampling_converges_and_repeats_with_its_seed():
    solution = solve(kuhn, "mccfr", target=0.005, iterations=100_000, seed=1)
    assert solution.exploitability <= 0.005
    assert solution.value == pytest.approx(-1 / 18, abs=0.005)
    short = [solve(kuhn, "mccfr", iterations=99, seed=seed).strategy for seed in (1, 1, 2)]
    assert short[0] == short[1] != short[2]


def weighted_pennies(history):
    if len(history) < 2:
        return Decision(len(history), f"player {len(history)}", ["heads", "tails"])
    return Payoff({("heads", "heads"): 3, ("tails", "tails"): 1}.get(history, -1))


def test_a_game_of_ones_own_with_ones_own_discounts():
    solution = solve(weighted_pennies, Discounts(2, -math.inf, 3), target=1e-4)
    assert solution.value == pytest.approx(1 / 3, abs=2e-4)
    assert solution.strategy["player 1"] == pytest.approx([1 / 3, 2 / 3], abs=1e-3)


def test_a_game_in_which_one_player_never_acts():
    def alone(history):
        return Payoff(int(history[0])) if history else Decision(0, "pick", "132")

    assert solve(alone).value == pytest.approx(3, abs=1e-3)


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        (lambda history: None, "expected a Chance"),
        (lambda history: Payoff(math.nan), "finite"),
        (lambda history: Chance({"a": 0.5, "b": 0.4}), "sum to 1"),
        (lambda history: Chance({"again": 1}), "200 moves"),
        (lambda history: Decision(2, "key", "ab"), "player 0 or 1"),
        (lambda history: Decision(len(history), "key", "ab"), "another player"),
        (lambda history: Decision(0, "key", "ab"), "perfect recall"),
    ],
)
def test_a_faulty_game_is_refused_with_its_cause(game, cause):
    with pytest.raises(InputError, match=cause):
        solve(game)


def test_an_incomplete_strategy_is_refused():
    with pytest.raises(InputError, match="Q:cb"):
        exploitability(kuhn, kuhn_equilibrium(0) | {"Q:cb": [0.5, 0.6]})


def test_solve_kuhn():
    result = arena_json("solve", "kuhn")
    assert len(result["strategy"]) == 12
    assert result["value"] == pytest.approx(-1 / 18, abs=1e-4)
    assert result["exploitability"] == exploitability(kuhn, result["strategy"]) <= 1e-4
    assert result["strategy"]["Q:cb"][1] == pytest.approx(result["alpha"] + 1 / 3, abs=0.005)
    assert 0 < result["family_error"] < 0.005


def test_solve_leduc():
    lines = run_arena("solve", "leduc").stdout.splitlines()
    assert sum(":" in line for line in lines) == 288
    assert any(line.startswith(" Game value   -0.0856") for line in lines)
    assert max(map(len, lines)) <= 80


@pytest.mark.slow
def test_several_algorithms_are_printed_and_drawn_together(tmp_path):
    plot = tmp_path / "kuhn.svg"
    done = run_arena(
        "solve", "kuhn", "-a", "all", "-i", 30, "--target", 1e-9, "-s", 5, "--plot", plot
    )
    for name in ("discounted", "cfr+", "linear", "vanilla", "mccfr"):
        assert name in done.stdout
        assert name in plot.read_text()
        assert f"{name} had not reached" in done.stderr
    assert "queen, checked, now facing a bet" in done.stdout
    assert "seed 5" in done.stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"algorithm": "vanila"}, '"vanilla"'),
        ({"target": 0}, "target"),
        ({"iterations": 0}, "at least"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(InputError, match=cause):
        solve(kuhn, **options)


def test_a_bad_picture_is_refused_before_the_work():
    assert ".png" in run_arena("solve", "leduc", "-i", 10**9, "--plot", "x.doc", status=2).stderr
