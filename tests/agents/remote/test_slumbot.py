"""The example against a mock of Slumbot's published protocol, which PokerKit deals for."""

import json
import random
import runpy
import threading
from argparse import Namespace
from http.server import BaseHTTPRequestHandler, HTTPServer

import anyio
import pytest
from pokerkit import Automation, NoLimitTexasHoldem
from support import ROOT, arena_json

from arena import RunError, read_hands

EXAMPLE = runpy.run_path(ROOT / "examples" / "remote" / "slumbot.py")
LISTENER = """
from arena import Agent, Call, Historian

class Listener(Agent, Historian):
    def historian(self):
        return self

    async def record_action(self, hand_id, state, event):
        with open(__file__ + ".log", "a") as log:
            print(hand_id, type(event).__name__, len(state.hands[1]), file=log)

    async def act(self, hand_id, state):
        assert not state.hands[1]
        return Call()
"""


class MockSlumbot:
    """PokerKit's seat 0 is the big blind, as Slumbot's position 0 is."""

    def __init__(self):
        self.rng, self.token, self.winnings, self.showdowns = random.Random(1), None, [], 0
        self.tells_folded_cards, self.refuses_after, self.cheats_by = True, None, 0

    def answer(self, endpoint, body):
        if body.get("token") != self.token or len(self.winnings) == self.refuses_after:
            return {"error_msg": "No such token"}
        if endpoint == "new_hand":
            self.position, self.action = len(self.winnings) % 2, ""
            automatic = set(Automation) - {Automation.HOLE_CARDS_SHOWING_OR_MUCKING}
            self.state = NoLimitTexasHoldem.create_state(
                tuple(automatic), True, 0, (50, 100), 100, 20_000, 2
            )
            self.hands = [list(map(repr, cards)) for cards in self.state.hole_cards]
        else:
            self.play(body["incr"])
        while self.state.actor_index == 1 - self.position:
            self.play(self.choose())
        self.token = f"token {self.rng.random()}"
        response = {"token": self.token, "action": self.action, "client_pos": self.position}
        response["hole_cards"] = self.hands[self.position]
        response["board"] = [repr(card) for (card,) in self.state.board_cards]
        if not self.state.status:
            self.winnings.append(self.state.payoffs[self.position])
            response["winnings"] = self.winnings[-1] + self.cheats_by
            self.showdowns += not self.action.endswith("f")
            if self.tells_folded_cards or not self.action.endswith("f"):
                response["bot_hole_cards"] = self.hands[1 - self.position]
        return response

    def choose(self):
        state = self.state
        words = ["c", "c", "f"] if state.checking_or_calling_amount else ["k", "k"]
        if state.can_complete_bet_or_raise_to():
            words.append(f"b{state.min_completion_betting_or_raising_to_amount}")
        return self.rng.choice(words)

    def play(self, word):
        state, street = self.state, self.state.street_index
        if word.startswith("b"):
            state.complete_bet_or_raise_to(int(word[1:]))
        else:
            assert (word == "k") == (state.checking_or_calling_amount == 0)
            state.fold() if word == "f" else state.check_or_call()
        while state.can_show_or_muck_hole_cards(True):
            state.show_or_muck_hole_cards(True)
        last_street = 3 if state.street_index is None else state.street_index
        self.action += word if word == "f" else word + "/" * (last_street - street)


@pytest.fixture
def mock(tmp_path):
    slumbot = MockSlumbot()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            response = slumbot.answer(self.path.removeprefix("/api/"), body)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(response).encode())

        def log_message(self, *arguments):
            pass

    def meet(agent, hands):
        url = f"http://127.0.0.1:{server.server_port}/api"
        options = Namespace(agent=agent, hands=hands, output=slumbot.file, append=False, url=url)
        anyio.run(EXAMPLE["main"], options)

    slumbot.file, slumbot.meet = tmp_path / "slumbot.ohh", meet
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield slumbot
        server.shutdown()


@pytest.mark.parametrize("agent", ["@random_aggressive", "@all_in", "@folding"])
@pytest.mark.slow
def test_the_saved_hands_are_those_that_were_played(mock, agent):
    mock.meet(agent, 20)
    assert [hand.state.profits[0] for hand in read_hands(mock.file)] == mock.winnings
    assert arena_json("hands", "verify", mock.file)["valid"] == 20
    lines = {line["name"]: line for line in arena_json("hands", "stats", mock.file)["agents"]}
    assert lines["Slumbot"]["bb_per_hand"] == pytest.approx(-sum(mock.winnings) / 100 / 20)


@pytest.mark.slow
def test_cards_that_slumbot_keeps_to_itself_are_not_made_up(mock):
    mock.tells_folded_cards = False
    mock.meet("@random_aggressive", 20)
    known = [hand for hand in read_hands(mock.file) if hand.state.hands[1]]
    assert 0 < len(known) == mock.showdowns < 20


def test_an_agents_historian_hears_each_event_once_and_no_hidden_card(mock, tmp_path):
    (tmp_path / "bot.py").write_text(LISTENER)
    mock.meet(tmp_path / "bot.py", 6)
    heard = [line.split() for line in (tmp_path / "bot.py.log").read_text().splitlines()]
    assert [hand for hand, event, _ in heard if event == "GameStart"] == list("012345")
    decisions = sum(len(hand.state.actions) for hand in read_hands(mock.file))
    assert sum(event == "PlayedAction" for _, event, _ in heard) == decisions
    assert {cards for *_, cards in heard} == {"0"}


def test_a_refusal_gives_its_reason_and_keeps_the_hands_so_far(mock):
    mock.refuses_after = 3
    with pytest.raises(RunError, match="No such token"):
        mock.meet("@calling", 10)
    assert len(list(read_hands(mock.file))) == 3


def test_a_result_that_the_hand_does_not_explain_stops_the_match(mock):
    mock.cheats_by = 1
    with pytest.raises(RunError, match="does not explain"):
        mock.meet("@calling", 1)
