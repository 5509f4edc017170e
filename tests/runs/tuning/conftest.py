import pytest

# Against @folding, which gives up to any bet, Stealer wins in proportion to how often it raises.
BOTS = """
import asyncio, os, sys
from arena import Agent, Bet, Call, Fold

class Stealer(Agent):
    def __init__(self, peak=0.1, count=1, rate=0.001, style="timid", sizes=(1, 2), idle=0.5):
        self.chance = 1 - abs(peak - 0.7) - abs(count - 4) / 20 - 0.2 * (style != "bold")
        self.peak = peak

    async def act(self, hand_id, state):
        if self.rng.random() < self.chance and state.can_raise:
            return Bet(state.min_bet)
        return Fold() if state.to_call else Call()

class Faulty(Stealer):
    def __init__(self, peak=0.1, fault="raises"):
        super().__init__(peak)
        self.fault = fault if peak > 0.5 else None
        if self.fault == "is not built":
            raise ValueError("too bold")
        self.stateful = self.fault == "learns"

    async def open(self):
        if self.fault == "does not open":
            raise ValueError("too bold")

    async def act(self, hand_id, state):
        if self.fault == "raises":
            raise ValueError("too bold")
        if self.fault == "exits":
            os._exit(3)
        if self.fault == "waits":
            await asyncio.Event().wait()
        while self.fault == "spins":
            pass
        return await super().act(hand_id, state)

class Learner(Stealer):
    stateful = True

    def __init__(self, step=0.001):
        self.step, self.chance = step, 0

    async def act(self, hand_id, state):
        self.chance += self.step
        return await super().act(hand_id, state)
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """The working directory, with bots.py in it."""
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "bots.py").write_text(BOTS)
    monkeypatch.chdir(folder)
    return folder
