"""`arena play` as its page sees it, against the real server and real bots' processes."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest
from support import arena_json, run_arena
from support.play_table import open_table

BOT = """
import os, time
import numpy as np
from arena import Agent, Bet, Call, Fold

class Bot(Agent):
    stateful = True
    hands_seen = frozenset()

    async def act(self, hand_id, state):
        self.hands_seen |= {hand_id}
        order = open("order").read()
        if order == "fail":
            raise ValueError(f"hand {len(self.hands_seen)} with {state.hole_cards}")
        if order == "exit":
            os._exit(3)
        if order == "hang":
            time.sleep(600)
        return {"fold": Fold(), "undersize": Bet(state.current_bet + 1)}.get(order, Call())
"""
ADVISER = """
import numpy as np
from arena import Agent, Bet, Call

class Mixer(Agent):
    async def act(self, hand_id, state):
        return Call()

    def range_strategy(self, state):
        return [Call(), Bet(40)], np.tile([0.25, 0.75], (1326, 1))

class Peeker(Agent):
    async def act(self, hand_id, state):
        return Bet(100 * sum(map(bool, state.hands)))
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("play")
    for name, text in {"bot.py": BOT, "adviser.py": ADVISER, "order": ""}.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def server(folder):
    flags = "--hint", "adviser.py", "-o", "hands.ohh", "-s", 1, "--act-timeout", 3
    with open_table("bot.py", *flags, cwd=folder) as client:
        yield client


@pytest.fixture
def order(folder):
    """Tells the bot what to do."""
    (folder / "order").write_text("")
    return (folder / "order").write_text


@pytest.fixture
def client(server, order):
    """At the start of a hand in which the user has the button, and so acts first."""
    while not server.next_hand()["hand"]["number"] % 2:
        pass
    server.received.clear()
    return server


def saved_hands(folder):
    return [
        json.loads(text)["ohh"] for text in (folder / "hands.ohh").read_text().split("\n\n")[:-1]
    ]


def bots_cards(folder):
    hand = saved_hands(folder)[-1]
    bot = next(player["id"] for player in hand["players"] if player["name"] == "Bot")
    actions = [action for street in hand["rounds"] for action in street["actions"]]
    return next(each["cards"] for each in actions if each["player_id"] == bot and "cards" in each)


def mentions(texts, cards):
    return re.search(
        rf"\b(?:[2-9TJQKA][cdhs])*({'|'.join(cards)})(?:[2-9TJQKA][cdhs])*\b", str(texts)
    )


def test_it_answers_only_its_own_page_with_the_token(client):
    before, bare = client.at_turn(), client.address.partition("/?")[0]
    listening = [each for each in psutil.Process(client.pid).net_connections() if not each.raddr]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]
    move = {"turn": before["turn"], "kind": "fold"}
    with httpx.Client(base_url=bare, trust_env=False) as stranger:
        for path in ("/", "/table", "/hands/1", "/table?token=wrong", "/table?token=%C3%A9"):
            assert stranger.get(path).status_code == 403
        assert stranger.post("/act", json=move).status_code == 403
    for headers in ({"Host": "example.com"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}):
        assert client.http.post("/act", json=move, headers=headers).status_code == 403
    assert client.at_turn() == before
    assert client.http.get("/table", headers={"Origin": bare}).status_code == 200


def test_an_illegal_or_malformed_action_changes_nothing(client):
    before = client.at_turn()
    assert before["choices"]["bet"]["shares"] == [None, 20, 25, 30, 1000]
    for total in (19.99, 1000.01, -1, "50", None, True, [20]):
        refusal = client.post("/act", 400, turn=before["turn"], kind="bet", total=total)
        assert refusal == {"error": "The total must be from 20 to 1,000."}
    for kind in ("check", "muck", None):
        client.post("/act", 400, turn=before["turn"], kind=kind)
    not_a_number = f'{{"turn": "{before["turn"]}", "kind": "bet", "total": NaN}}'
    for body in (not_a_number, "[]", "{", "[" * 4000, " " * 10**5, b"\xff"):
        assert client.http.post("/act", content=body).status_code == 400
    client.post("/deal", 409, turn=before["turn"])
    assert client.at_turn() == before
    free = client.act("call")
    assert (free["choices"]["owes"], free["choices"]["call"]) == (False, "Check")
    client.post("/act", 400, turn=free["turn"], kind="fold")


def test_a_repeated_request_is_played_once(client):
    def repeated(path, **body):
        with ThreadPoolExecutor(4) as threads:
            sent = threads.map(lambda _: client.http.post(path, json=body), range(4))
            return sorted(response.status_code for response in sent)

    turn = client.at_turn()["turn"]
    assert repeated("/act", turn=turn, kind="bet", total=30) == [200, 409, 409, 409]
    table = client.at_turn()
    client.post("/act", 409, turn=turn, kind="bet", total=30)
    assert [step["text"] for step in table["hand"]["steps"] if step.get("seat") == 0] == [
        [0, " raises to 30"]
    ]
    assert repeated("/deal", turn=client.call_down()["turn"]) == [200, 409, 409, 409]
    assert client.at_turn()["hand"]["number"] == table["hand"]["number"] + 1


def test_a_hidden_card_is_sent_only_after_the_hand_and_on_request(client, folder, order):
    client.post("/show-cards", show=True)
    client.act("call")
    client.get(f"/hands/{client.at_turn()['hand']['number']}")
    client.post("/show-cards", show=False)
    order("fail")  # with a message that quotes its cards
    table = client.act("bet", 50)
    replay, cards = f"/hands/{table['hand']['number']}", bots_cards(folder)
    client.get(replay)
    # The list of earlier hands has other deals, which may hold the same cards.
    this_hand = [json.loads(text) | {"hands": None} for text in client.received]
    assert table["hand"]["over"] and not mentions(this_hand, cards)
    assert "ValueError" in table["hand"]["problems"][0][1]
    shown = client.post("/show-cards", show=True)["hand"]
    assert set(shown["start"]["hands"][1]) == set(cards) and mentions(shown["problems"], cards)
    assert client.get(replay) == shown
    client.post("/show-cards", show=False)


def test_the_result_and_the_file_agree_after_a_showdown(client, folder):
    table = client.call_down()
    assert set(table["hand"]["start"]["hands"][1]) == set(bots_cards(folder))
    ledger = arena_json("hands", "stats", folder / "hands.ohh")
    hero = next(line for line in ledger["agents"] if line["name"] == "Hero")
    assert (ledger["invalid"], hero["hands"]) == (0, table["result"]["hands"])
    totals = [hero[rate] * hero["hands"] for rate in ("bb_per_hand", "adjusted_bb_per_hand")]
    assert table["hands"][-1]["totals"] == pytest.approx(totals, abs=0.01)
    assert totals[0] != totals[1]


def test_hands_that_the_page_has_listed_are_not_sent_again(client):
    client.next_hand()
    hands = client.call_down()["hands"]
    assert client.get("/table", listed=hands[-2]["number"])["hands"] == hands[-1:]
    assert client.get("/table", listed=hands[-1]["number"])["hands"] == []
    assert client.get("/table", listed="some")["hands"] == hands


def test_an_error_or_a_correction_is_shown_and_a_bot_remembers_earlier_hands(client, order):
    order("fail")
    hand = client.act("call")["hand"]
    notes = [step["note"] for step in hand["steps"] if "note" in step]
    assert notes[0].startswith(f"Failed to act: ValueError: hand {hand['number']} with")
    order("undersize")
    table = client.act("bet", 50)
    last_note = [step["note"] for step in table["hand"]["steps"] if "note" in step][-1]
    assert (
        last_note
        == "Raised less than the minimum (it asked for 51 chips; the minimum was 100 chips)"
    )
    assert table["hands"][-1]["flagged"] and "bot.py" in table["hand"]["problems"][0][1]


@pytest.mark.slow
def test_a_hint_is_given_from_the_users_cards_alone(client):
    def hint(agent, status=200):
        return client.post("/hint", status, turn=table["turn"], agent=agent)

    table = client.at_turn()
    assert table["advisers"][:3] == ["Mixer", "Peeker", "Bot"]
    assert hint("Mixer") == {
        "stated": True,
        "choices": [
            {"text": "Raise to 40", "chance": 0.75, "total": 40},
            {"text": "Call 5", "chance": 0.25, "total": None},
        ],
    }
    assert [choice["text"] for choice in hint("Peeker")["choices"]] == ["Raise to 100"]
    assert hint("@all_in")["choices"][0]["text"] == "Raise to 1,000 (all-in)"
    assert "no such agent" in hint("bot.py", 400)["error"]
    assert client.at_turn() == table


@pytest.mark.parametrize(("fault", "cause"), [("exit", "process ended"), ("hang", "time-out")])
@pytest.mark.slow
def test_a_bot_that_exits_or_hangs_costs_one_hand(client, order, fault, cause):
    counted = client.at_turn()["result"]["hands"]
    order(fault)
    table = client.act("call")
    title, text = table["hand"]["problems"][0]
    assert "abandoned at the turn of Bot" in title and cause in text
    order("")
    client.next_hand()
    assert client.call_down()["result"]["hands"] == counted + 1


def test_a_reloaded_bot_plays_from_the_next_hand_and_a_broken_one_does_not(client, folder):
    (folder / "bot.py").write_text(BOT + "\nif")
    assert "SyntaxError" in client.post("/reload", 400)["error"]
    (folder / "bot.py").write_text(BOT.replace("order, Call()", "order, Bet(77)"))
    assert client.post("/reload")["notices"] == ["The reloaded bots play from the next hand."]
    assert "77" not in str([step["text"] for step in client.call_down()["hand"]["steps"]])
    table = client.next_hand()
    assert table["choices"]["call"] == "Call 67" and not table["notices"]
    (folder / "bot.py").write_text(BOT)  # the other tests share this table, in any order
    client.post("/reload")


@pytest.mark.slow
def test_bad_usage_is_refused_and_loses_nothing(tmp_path):
    (tmp_path / "kept.ohh").write_text("mine")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, cause in [
            (["-p", 10], "9"),
            (["@calling", "@folding", "-p", 2], "need 3 seats"),
            (["@calling", "--port", taken.getsockname()[1]], "another --port"),
            (["@calling", "-o", "kept.ohh"], "already exists"),
            (["missing.py", "-o", "kept.ohh", "--force"], "missing.py"),
        ]:
            assert cause in run_arena("play", *arguments, status=2, cwd=tmp_path).stderr
    assert (tmp_path / "kept.ohh").read_text() == "mine"
