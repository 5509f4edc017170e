"""Every solver's result prints, displays in a notebook, and converts to a dict and a frame."""

import json
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest

from arena import InputError, solve_spot, train_blueprint
from arena.solvers.pushfold import PushFold, PushFoldNetwork, solve_pushfold
from arena.solvers.pushfold.network import LAYER_SIZES
from arena.solvers.small import Decision, Payoff, kuhn, solve


def river():
    return solve_spot(
        board="Ks8d5c3h2d", oop="AA,JTs", ip="QQ", pot=100, stack=100, bets="allin", target=0.01
    )


def network(tmp_path):
    shapes = pairwise(LAYER_SIZES)
    return PushFoldNetwork([(np.zeros(shape), np.zeros(shape[1])) for shape in shapes])


def training(tmp_path):
    return train_blueprint(tmp_path / "file.npz", 2000, bets="pushfold", stack=10, seed=1)


@pytest.mark.parametrize(
    ("make", "shown", "rows"),
    [
        (lambda _: river(), "all-in: 90.0%", 10 * 2),
        (lambda _: river().node("all-in"), "call: 50.0%", 6 * 2),
        (lambda _: solve_pushfold(PushFold(10)), "Small blind pushes 58.3% of hands", 169),
        (network, "Big blind calls up to (bb)", 19 * 169),
        (lambda _: solve(kuhn), "K:b", 12 * 2),
        (training, "2,000 (seed 1)", 1),
    ],
)
def test_a_result_has_every_form(make, shown, rows, tmp_path):
    result = make(tmp_path)
    assert shown in str(result)
    assert shown in result._repr_html_()
    assert repr(result).startswith(f"<{type(result).__name__}: ")
    assert len(repr(result)) < 100
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()
    assert len(result.to_frame()) == rows


def test_a_spots_frame_has_each_hands_play():
    frame = river().node("all-in").to_frame().set_index(["class", "action"]).sort_index()
    assert frame.loc["QQ", "call"].frequency.mean() == pytest.approx(0.5, abs=0.01)
    assert (frame.loc["QQ", "fold"].value == 0).all()


def test_the_words_of_a_users_game_stay_text():
    def game(history):
        return Payoff(1) if history else Decision(0, "<b>", ["<i>", "\x1b[2J"], "<script>")

    solution = solve(game, iterations=1)
    assert "&lt;script&gt;" in solution._repr_html_()
    assert not any(tag in solution._repr_html_() for tag in ("<b>", "<i>", "<script>"))
    assert "\x1b" not in str(solution)


def test_pandas_is_needed_only_for_a_frame(monkeypatch):
    script = "import sys, arena.solvers.small as s; str(s.solve(s.kuhn)); print(*sys.modules)"
    assert "pandas" not in subprocess.check_output([sys.executable, "-c", script], text=True)
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(InputError, match=r"holdem-arena\[pandas\]"):
        solve(kuhn).to_frame()
