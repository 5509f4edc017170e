"""Isolated hands per CPU-second, beside OpenSpiel. Usage: python benchmarks/isolation.py [ROW...]

Commands are run for real and timed whole: start-up, the parent, the worker and each bot's process.
"""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import versus, yardstick

BOT = """from arena import Agent, AllIn, Bet, Call, Fold
class Bot(Agent):
    async def act(self, hand_id, state):
        {}
"""
SIMPLE = {
    "all_in": "return AllIn()",
    "calling": "return Call()",
    "folding": "return Fold() if state.to_call else Call()",
    "mixer": "return Fold() if (x := self.rng.random()) < 0.25 and state.to_call else "
    "Bet(state.min_bet) if x > 0.75 and state.can_raise else Call()",
    "pairs": "return AllIn() if state.hole_cards[0].rank == state.hole_cards[1].rank else "
    "Fold() if state.to_call else Call()",
}
CALLERS = dict.fromkeys("abc", SIMPLE["calling"])
ROWS = {
    "compare": ("compare --isolate, five simple bots", SIMPLE, "compare --isolate -n 6000"),
    "callers": ("the same, three bots that check down", CALLERS, "compare --isolate -n 30000"),
    "league": ("league, five simple bots", SIMPLE, "league -o out -n 6000"),
    "plain": ("compare --hide-cards, not isolated", SIMPLE, "compare --hide-cards -n 6000"),
}


def command(bots, words):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "bots").mkdir()
        for name, act in bots.items():
            Path(folder, "bots", f"{name}.py").write_text(BOT.format(act))
        arena = [sys.executable, "-m", "arena", *words.split(), "bots", "--workers", "1", "--json"]
        done = subprocess.run(arena, cwd=folder, capture_output=True, check=True)
        return json.loads(done.stdout)["hands"]


if __name__ == "__main__":
    yardstick(10)
    for row in sys.argv[1:] or ROWS:
        label, bots, words = ROWS[row]
        versus(label, partial(command, bots, words), yardstick, "OpenSpiel = 1", repeats=1)
