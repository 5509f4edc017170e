"""Every kind of agent can play a hand again, and no learner learns from a replay."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import ROOT

from arena import Agent, Bet, Call, Fold, Historian, events, leaks
from arena.historians import FunctionHistorian

QUICK = {"seed": 1, "workers": 0}


def assert_told_to_steal(found):
    assert not found.errors
    first = found.leaks[0]
    assert (first.played, first.better) == ("fold", "raise")
    assert first.gain_bb_per_hand == pytest.approx(1.5 * first.percent_of_hands / 100)


class Follower(Agent, Historian):
    """Knows the pot from its events alone, and counts its own turns."""

    def historian(self):
        self.pot = self.turns = 0
        return self

    async def record_action(self, hand_id, state, event):
        if isinstance(event, events.ForcedBet | events.PlayedAction):
            self.pot += event.amount

    async def act(self, hand_id, state):
        if self.turns != sum(move.seat == state.to_act for move in state.actions):
            raise AssertionError("it was not asked at an earlier turn")
        assert self.pot == pytest.approx(state.pot)
        self.turns += 1
        return Call()


def test_a_historian_and_a_memory_of_the_hand_are_right_in_every_replay():
    found = leaks(Follower, against=Follower, hands=100, strict=True, check=True, **QUICK)
    assert found.calls > 2 * 4 * found.hands


class Learner(Agent):
    """Fails if it is dealt a hand twice, or misses one."""

    stateful = True

    def __init__(self):
        self.hands = []

    def see(self, hand_id, state, event):
        if isinstance(event, events.GameStart):
            self.hands.append(hand_id % 10**9)

    def historian(self):
        return FunctionHistorian(self.see)

    async def act(self, hand_id, state):
        assert self.hands == list(range(self.hands[0], hand_id % 10**9 + 1))
        return Fold() if state.to_call else Call()


def test_a_learner_remembers_each_hand_once_as_bot_and_as_opponent():
    found = leaks(Learner, against=Learner, hands=600, stretch=10, strict=True, **QUICK)
    assert_told_to_steal(found)
    remarks = " ".join(found.remarks)
    assert "played 10 hands" in remarks and "cannot be copied" not in remarks


class Locked(Agent):
    stateful = True

    def __init__(self):
        self.lock = threading.Lock()

    async def act(self, hand_id, state):
        return Fold() if state.to_call else Call()


class Enclosed(Locked):
    def __init__(self):
        self.seen = []
        self.remember = lambda hand_id: self.seen.append(hand_id)


@pytest.mark.parametrize("bot", [Locked, Enclosed])
def test_a_learner_that_cannot_be_copied_is_said_to_have_a_spare(bot):
    found = leaks(bot, against="@folding", hands=400, **QUICK)
    assert_told_to_steal(found)
    assert f"{bot.__name__} cannot be copied" in " ".join(found.remarks)


class Wary(Agent):
    """Folds its big blind, until it has been raised three times."""

    stateful = True
    raises_seen = 0

    async def act(self, hand_id, state):
        if not state.raises:
            return Fold() if state.to_call else Call()
        self.raises_seen += 1
        return Bet(state.max_bet) if self.raises_seen > 3 else Fold()


def test_a_change_that_an_opponent_learns_to_punish_is_no_leak():
    found = leaks("@folding", against=Wary, hands=2000, stretch=40, **QUICK)
    assert found.changes_measured and not found.leaks


def test_cfr_is_an_opponent():
    found = leaks("@folding", against="@cfr", hands=200, strict=True, **QUICK)
    assert found.calls > found.hands and "cannot be copied" not in " ".join(found.remarks)


ISOLATED = """
from arena import Agent, Call, Fold, Historian

class Mine(Agent, Historian):
    stateful = {stateful}

    def historian(self):
        return self if self.stateful else None

    async def record_action(self, hand_id, state, event):
        pass

    async def act(self, hand_id, state):
        return Fold() if state.to_call else Call()
"""


@pytest.mark.parametrize("stateful", [False, True])
def test_an_isolated_bot(tmp_path, stateful):
    (tmp_path / "bot.py").write_text(ISOLATED.format(stateful=stateful))
    found = leaks(tmp_path / "bot.py", against="@folding", hands=300, isolate=True, **QUICK)
    assert_told_to_steal(found)


@pytest.mark.slow
def test_a_remote_bot_is_told_of_the_calls_first_and_they_are_counted(capsys):
    said_before_calls = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            said_before_calls.append("" if said_before_calls else capsys.readouterr().err)
            view = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            reply = json.dumps({"action": "fold" if view["to_call"] else "call"}).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        config = {"type": "http", "url": f"http://127.0.0.1:{server.server_port}/"}
        try:
            found = leaks(config, against="@folding", hands=200, **QUICK)
        finally:
            server.shutdown()
    assert_told_to_steal(found)
    assert "10,000 times" in "".join(said_before_calls)
    assert found.calls == len(said_before_calls) and "If it learns" in " ".join(found.remarks)


def test_an_acpc_program_follows_the_replays():
    program = ROOT / "examples" / "remote" / "acpc.json"
    found = leaks(program, against="@calling", hands=100, strict=True, **QUICK)
    assert found.judged and not found.corrections and found.calls > 2 * found.hands
