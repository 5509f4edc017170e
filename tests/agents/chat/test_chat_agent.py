"""The `chat` config, against a server that fails as real ones do."""

import json
import socket
import time

import anyio
import pytest
from support import table
from support.chat_server import CALL, chat_server, completion, refusal

from arena import HoldemSimulation, InputError, RunError, compare, load_agent
from arena.agents import CallingAgent
from arena.agents.chat import model

KEY = "sk-test-0123456789abcdefghijklmnop"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f" {KEY}\n")
    monkeypatch.setattr(model, "FIRST_PAUSE", 0.01)
    with chat_server() as server:
        yield server


def in_turn(*replies):
    return lambda request: replies[request.number] if request.number < len(replies) else CALL


def one_hand(config, backend="asyncio"):
    simulation = HoldemSimulation(table([100, 100]), [load_agent(config), CallingAgent()], seed=1)
    return simulation, anyio.run(simulation.run, backend=backend)


def one_game(config, **options):
    options = {"num_games": 1, "seed": 1, "workers": 0} | options
    return compare(config, "@calling", **options)


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_it_asks_for_a_structured_answer_and_notes_the_reasoning(server, backend):
    answer = json.dumps({"reasoning": "Strong.", "action": "raise", "amount": 9})
    server.answer = in_turn(completion(answer, reasoning_content="Hmm."))
    own = {"prompt": "Play tight.", "settings": {"temperature": 0.2, "seed": None}}
    simulation, final = one_hand(server.config | own, backend)
    assert final.actions[0].total == 9
    assert simulation.notes[0] == "Strong.\nIts thinking: Hmm."
    request = server.seen[0]
    assert request.path == "/v1/chat/completions"
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert request.json.keys() == {"model", "messages", "temperature", "response_format"}
    assert request.json["messages"][0] == {"role": "system", "content": "Play tight."}
    schema = request.json["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["action"]["enum"] == ["fold", "call", "raise", "all_in"]


def test_a_server_without_structured_answers_is_asked_without(server):
    def answer(request):
        return refusal(400, "unknown field") if "response_format" in request.json else "Call."

    server.answer = answer
    result = one_game(server.config)
    assert result["Bot"].errors == 0
    assert (len(server.seen), result.usage["Bot"].requests) == (9, 8)


@pytest.mark.parametrize(
    "first, reason",
    [
        ("raise to 3", "must be from 4 to 100"),
        (completion(None), "it is empty"),
        (completion("Raise to 10", "length"), "cut off"),
    ],
)
def test_a_bad_answer_is_asked_for_once_more_with_the_reason(server, first, reason):
    server.answer = in_turn(first, "raise to 5")
    simulation, final = one_hand(server.config)
    assert final.actions[0].total == 5 and not simulation.errors
    assert reason in server.seen[1].json["messages"][-1]["content"]
    assert reason in simulation.notes[0]


def test_a_second_bad_answer_is_a_counted_error(server):
    server.answer = in_turn("I won't fold.", "Perhaps a call?")
    bot = one_game(server.config)["Bot"]
    assert (bot.errors, bot.corrections) == (1, 0)
    assert bot.first_error.endswith("it does not state an action clearly")  # and no line of ours
    assert [len(request.json["messages"]) for request in server.seen[:3]] == [2, 4, 2]


@pytest.mark.slow
def test_rate_limits_and_outages_cost_no_decision(server):
    limited = [refusal(429, "You exceeded your current quota of requests per minute")] * 4
    limited.append((200, {"error": {"code": 429, "message": "limited upstream"}}, {}))
    server.answer = in_turn(*limited, CALL, refusal(503, "busy", Retry_After="1.2"), None)
    began = time.monotonic()
    result = one_game(server.config, act_timeout=1)
    assert time.monotonic() - began > 1.2
    assert result["Bot"].errors == 0
    assert result.usage["Bot"].requests == 8 + 1  # the one that was dropped may be billed


def test_a_rate_limit_without_end_stops_the_run(server):
    server.answer = lambda _: refusal(429, "per day", Retry_After="86400")
    with pytest.raises(RunError, match=r"no answer for over 10 minutes \(HTTP 429: per day"):
        one_game(server.config)


@pytest.mark.slow
def test_a_slow_answer_and_a_failing_server_cost_one_decision_each(server):
    def answer(request):
        if request.number == 1:
            time.sleep(1.5)
        return refusal(500, "oops") if request.number in (2, 3, 4) else CALL

    server.answer = answer
    bot = one_game(server.config, act_timeout=1)["Bot"]
    assert bot.errors == 2 and "no answer within 1 s" in bot.first_error


def test_a_server_that_goes_on_failing_stops_the_run(server):
    server.answer = lambda request: refusal(400, "filtered") if request.number else CALL
    with pytest.raises(RunError, match="20 requests in a row; the last: HTTP 400: filtered"):
        one_game(server.config, num_games=50)


@pytest.mark.parametrize(
    "reply, reason",
    [
        (refusal(401, f"Incorrect API key provided: {KEY}."), r"Incorrect API key provided: \[key"),
        (refusal(401, "Wrong: sk-test-*********mnop"), r"Wrong: \[key"),
        (refusal(404, "No model `tiny`", "model_not_found"), "No model `tiny`"),
        (refusal(429, "Check your plan", "insufficient_quota"), "Check your plan"),
        (refusal(400, "Your credit balance is too low"), "credit balance"),
        (refusal(400, "Unknown parameter: temprature"), "temprature"),
        ((200, f"<html>Sign in, {KEY[:20]}…".encode(), {}), "not a chat completion: <html>Sign in"),
        ((307, b"", {"Location": "/elsewhere"}), "HTTP 307"),
    ],
)
def test_a_fatal_error_has_the_servers_reason_and_not_the_key(server, reply, reason):
    server.answer = lambda _: reply
    with pytest.raises(RunError, match=reason) as stop:
        one_game(server.config)
    assert "sk-test" not in str(stop.value) and "mnop" not in str(stop.value)
    assert len(server.seen) <= 2


def test_a_server_that_is_not_there_stops_the_run_at_once(server):
    with socket.socket() as held:  # ours, and never listening
        held.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{held.getsockname()[1]}/v1"
        with pytest.raises(RunError, match="cannot reach the server") as stop:
            one_game(server.config | {"base_url": address})
    assert not stop.value.partial.usage


def test_no_file_and_no_message_has_the_key(server, tmp_path, capfd):
    replies = f"You sent {KEY}.\nCall.", refusal(400, f"bad: {KEY}"), f"{KEY}?", f"{KEY}!"
    server.answer = in_turn(*replies)
    assert one_game(server.config, output_dir=tmp_path, num_games=3)["Bot"].errors == 2
    written = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert b"[key]" in written and b"The price is right." in (tmp_path / "report.html").read_bytes()
    assert KEY.encode() not in written and KEY not in "".join(capfd.readouterr())


def test_another_variable_can_hold_the_key(server, monkeypatch):
    monkeypatch.setenv("OTHER_KEY", "other")
    one_hand(server.config | {"key_variable": "OTHER_KEY"})
    monkeypatch.delenv("OPENAI_API_KEY")
    simulation, _ = one_hand(server.config | {"base_url": f" {server.url}/chat/completions/"})
    assert not simulation.errors
    first, last = server.seen[0], server.seen[-1]
    assert first.headers["Authorization"] == "Bearer other"
    assert (last.headers["Authorization"], last.path) == (None, "/v1/chat/completions")


@pytest.mark.parametrize(
    "change, reason",
    [
        ({"base_url": "127.0.0.1:8080"}, "expected an address"),
        ({"base_url": f"http://me:{KEY}@127.0.0.1/v1"}, "put the key in OPENAI_API_KEY"),
        ({"base_url": f"http://127.0.0.1/v1?key={KEY}"}, "a part after"),
        ({"settings": {"api_key": KEY}}, "put a key in OPENAI_API_KEY"),
        ({"settings": {"stream": True}}, "set by the arena"),
        ({"key_variable": KEY}, "and not the key"),
        ({"key_variable": "NO_SUCH_KEY"}, "is not set"),
        ({"api_key": KEY}, "put a key in OPENAI_API_KEY"),
        ({"temperature": 0}, 'put it in "settings"'),
    ],
)
def test_a_bad_config_is_refused_without_quoting_a_key(server, change, reason):
    with pytest.raises(InputError, match=reason) as refused:
        load_agent(server.config | change)
    assert KEY not in str(refused.value)
