"""A short training run. benchmarks/ppo.py checks how strong a whole one gets."""

import json
import runpy
import subprocess
import sys

import numpy as np
import pytest
from support import ROOT

from arena import Tables

EXAMPLE = ROOT / "examples" / "ppo"
WITHOUT_JAX = "import sys; sys.modules['jax'] = None; from arena.cli.app import main; main()"


def python(*arguments, cwd):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ppo")
    done = python(EXAMPLE / "train.py", "-o", "net", "-n", "40k", "-s", 1, cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.mark.slow
def test_it_learns_plays_without_jax_and_is_not_overwritten(trained):
    options = ["-n", 3000, "-s", 1, "--workers", 0, "--json"]
    done = python("-c", WITHOUT_JAX, "compare", "net", "@calling", *options, cwd=trained)
    best = json.loads(done.stdout)["agents"][0]
    assert (best["name"], best["errors"], best["corrections"]) == ("net", 0, 0)
    assert best["ci95"][0] > 0  # bets that ignore the cards win nothing from a caller

    weights = (trained / "net" / "weights.npz").read_bytes()
    again = python(EXAMPLE / "train.py", "-o", "net", "-n", 1, cwd=trained)
    assert (again.returncode, "--force" in again.stderr.splitlines()[-1]) == (2, True)
    assert (trained / "net" / "weights.npz").read_bytes() == weights


def test_the_features_treat_suits_alike_and_rows_apart():
    bot = runpy.run_path(EXAMPLE / "ppo_bot.py")
    tables = Tables(200, bets=bot["BETS"], hand_strength=True, seed=1)
    tables.reset()
    for _ in range(9):
        seen = tables.step(tables.sample(np.tile([1, 9, 2, 1, 1, 0], (200, 1)))).observations
    renamed = seen.copy()
    renamed[:, :104] = seen[:, :104].reshape(200, 26, 4)[:, :, [2, 0, 3, 1]].reshape(200, 104)
    inputs = bot["features"](seen)
    assert len(np.unique(inputs, axis=0)) > 150
    assert np.array_equal(bot["features"](renamed), inputs)
    assert np.array_equal(bot["features"](seen[7:8]), inputs[7:8])
