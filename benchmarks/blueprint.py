"""Blueprint training against OpenSpiel's external-sampling MCCFR, then the cost of whole runs."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyspiel
from timing import cpu_seconds, open_spiel_holdem, versus

from arena import train_blueprint


def open_spiel(iterations=5_000):
    parameters = open_spiel_holdem(2).get_parameters() | {"bettingAbstraction": "fcpa"}
    game = pyspiel.load_game("universal_poker", parameters)
    solver = pyspiel.ExternalSamplingMCCFRSolver(game)
    for _ in range(iterations):
        solver.run_iteration()
    return iterations


def ours(path, iterations=300_000, **settings):
    """The whole call is timed: the tree, the checkpoints and the average strategy too."""

    def work():
        train_blueprint(path, iterations, force=True, workers=1, bets="fcpa", **settings)
        return iterations

    return work


def whole_run(label, path, *options, target=""):
    command = [sys.executable, "-P", "-m", "arena", "train", "blueprint", "-o", path, "--force"]
    started, cpu = time.perf_counter(), cpu_seconds()
    done = subprocess.run([*command, "--json", *options], capture_output=True, check=True)
    seconds, result = time.perf_counter() - started, json.loads(done.stdout)
    print(
        f"{label:<44} {result['iterations']:,} iterations in {seconds:.0f} s of wall clock, "
        f"{cpu_seconds() - cpu:.0f} CPU-s, {result['memory_mb']} MB  {target}"
    )


def default_game(path):
    target = "(under 60 s and 500 MB)"
    whole_run("default game, all cores", path, target=target)
    whole_run("default game, one core", path, "--workers", "1", target=target)


def pro_games(path):
    """The start of the runs that made @pro's files."""
    options = ["--abstraction", "2", "-i", "500000", "-s", "1", "--workers", "1"]
    for players in ("2", "6"):
        whole_run(f"abstraction 2, {players} seats, one core", path, "-p", players, *options)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "blueprint.npz"
        ours(file, 1)()  # builds the card tables if this machine has none yet
        versus("MCCFR iterations, heads-up fcpa", ours(file), open_spiel, "at least 15")
        versus("the same without pruning", ours(file, prune=False), open_spiel, "at least 15")
        default_game(file)
        pro_games(file)
