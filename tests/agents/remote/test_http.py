import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, suppress
from email.utils import formatdate
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer, ThreadingHTTPServer
from urllib.parse import urlsplit

import anyio
import pytest
from support import CONFIGS, ROOT, SAVED, play, run_arena, table

from arena import (
    Agent,
    AllIn,
    Bet,
    Deal,
    GameState,
    HoldemSimulation,
    InputError,
    RunError,
    TournamentInfo,
    compare,
    load_agent,
)
from arena.agents import CallingAgent, ReplayAgent
from arena.agents.remote import http_endpoint as endpoint

EXAMPLES = ROOT / "examples" / "remote"
CALLING, RANDOM = CONFIGS / "calling.json", CONFIGS / "random.json"
CALL = {"action": "call"}


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(endpoint, "FIRST_BACKOFF", 0.001)


@pytest.fixture
def serve():
    """Starts real servers. `answer(request)` returns a body, or (status, body, headers)."""

    def start(answer, simple=False, tls=None):
        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.0" if simple else "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_POST(self):
                self.json = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                server.seen.append((time.monotonic(), self.client_address, self.json))
                reply = answer(self)
                if reply is None:
                    self.close_connection = True
                    return
                status, body, headers = reply if isinstance(reply, tuple) else (200, reply, {})
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for header in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(*header)
                with suppress(ConnectionError):
                    self.end_headers()
                    self.wfile.write(body)

            def log_message(self, *_):
                pass

        server = (HTTPServer if simple else ThreadingHTTPServer)(("127.0.0.1", 0), Handler)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.seen, server.url = [], f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}"
        server.config = {"type": "http", "name": "Bot", "url": server.url}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        stack.callback(server.server_close)
        stack.callback(server.shutdown)
        return server

    with ExitStack() as stack:
        yield start


@pytest.fixture
def dead_url():
    with socket.socket() as held:  # ours, and never listening
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def in_turn(*replies):
    waiting = iter(replies)
    return lambda _: next(waiting, CALL)


def one_hand(config, **options):
    return play(table([100, 100]), [load_agent(config), CallingAgent()], seed=1, **options)


def row(result, name="Bot"):
    return next(agent for agent in result.to_dict()["agents"] if agent["name"] == name)


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_the_view_is_the_saved_one_and_a_raise_is_played(serve, backend):
    server = serve(in_turn({"action": "raise", "total": 20}))
    agents = [ReplayAgent([Bet(6)]), load_agent(server.config)]
    deal = Deal(hands=["QhQc", "AsKd"])
    simulation = HoldemSimulation(table([200, 150]), agents, deal=deal, seed=1, hand_id=7)
    final = anyio.run(simulation.run, backend=backend)
    view = server.seen[0][2]
    assert [seat.pop("name") for seat in view["seats"]] == [agents[0].name, "Bot"]
    saved = json.loads((SAVED / "http_view.json").read_text())  # its seed is of another hash
    assert view == saved | {"seed": 4032348890}
    assert (final.actions[1].kind, final.actions[1].total) == ("raise", 20)


@pytest.mark.parametrize("cap", [None, 3])
def test_the_options_of_real_tables_are_told(serve, cap):
    options = {"big_blind_ante": 2, "straddle": 4, "rake_percent": 5, "rake_cap": cap}
    state = GameState([100] * 3, small_blind=1, big_blind=2, **options)
    server = serve(lambda _: CALL)
    play(state, [load_agent(server.config), CallingAgent(), CallingAgent()], strict=True)
    view = server.seen[0][2]
    assert {key: view[key] for key in options} == options
    posts = {move["action"]: move["amount"] for move in view["history"]}
    assert (posts["big_blind_ante"], posts["straddle"]) == (2, 4)


def test_a_tournament_is_told(serve):
    server, told = serve(in_turn()), TournamentInfo((50, 30, 20), 2, 14, 7)
    state = table([100, 100]).with_players(tournament=told)
    play(state, [load_agent(server.config), CallingAgent()], strict=True)
    expected = {"payouts": [50, 30, 20], "level": 2, "hand": 14, "hands_left_in_level": 7}
    assert server.seen[0][2]["tournament"] == expected


def test_every_legal_action_is_a_valid_reply_and_no_other_cards_are_sent(serve):
    def any_legal(request):
        legal = request.json["legal_actions"]
        return legal[request.json["seed"] % len(legal)]

    server, said = serve(any_legal), set()
    agents = [load_agent(server.config), CallingAgent(), CallingAgent(), CallingAgent()]
    for seed in range(30):
        server.seen.clear()
        final = play(table([50, 100, 0, 70], dealer=seed % 4), agents, seed=seed, strict=True)
        assert not any(move.correction for move in final.moves)
        said |= {move.kind for move in final.actions if move.seat == 0}
        sent = json.dumps([view for _, _, view in server.seen])
        assert all(f'"{card}"' in sent for card in final.hands[0])
        assert not any(str(card) in sent for hand in final.hands[1:] for card in hand)
    assert said == {"fold", "check", "call", "bet", "raise"}


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (b"<html>", "not JSON: b'<html>'"),
        (["call"], "not an object"),
        ({"action": "dance"}, "none of fold"),
        ({"action": "check"}, "there is a bet to call"),
        ({"action": "raise", "total": True}, "needs a number"),
        (b" " * 100_000, "over 65,536 bytes"),
        ((400, b"no", {}), "HTTP 400 Bad Request: b'no'"),
    ],
    ids=range(7),
)
def test_a_bad_reply_is_the_agents_error_and_is_not_retried(serve, reply, cause):
    server = serve(lambda _: reply)
    with pytest.raises(endpoint.ReplyError, match=cause):
        one_hand(server.config, strict=True)
    assert len(server.seen) == 1


def test_bad_replies_are_counted_in_the_ledger_and_told_without_a_traceback(serve, capfd):
    server = serve(in_turn(CALL, b"?", b"?", (404, b"", {})))
    result = compare(server.config, CALLING, num_games=5, concurrency=1, seed=1, workers=0)
    assert row(result)["errors"] == 3
    assert "Bot failed to act 3 times, and checked or folded." in result._summary().remarks
    told = capfd.readouterr().err
    assert "the reply is not JSON" in told and "Traceback" not in told


def test_a_slow_reply_times_out(serve):
    server = serve(lambda _: time.sleep(1))
    with pytest.raises(endpoint.ReplyError, match=r"no reply within 0\.2 s"):
        one_hand(server.config | {"timeout": 0.2}, strict=True)


def test_retries_cover_a_hiccup_and_are_bounded(serve):
    server = serve(in_turn((503, b"", {}), None, (429, b"", {"Retry-After": "soon"})))
    assert one_hand(server.config, strict=True).went_to_showdown
    server = serve(lambda _: (500, b"", {}))
    with pytest.raises(endpoint.ReplyError, match="HTTP 500"):
        one_hand(server.config | {"retries": 2}, strict=True)
    assert len(server.seen) == 3


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(serve, as_date):
    def answer(_):
        wait = formatdate(time.time() + 1.5, usegmt=True) if as_date else "0.5"
        return CALL if server.seen[1:] else (429, b"", {"Retry-After": wait})

    server = serve(answer)
    one_hand(server.config, strict=True)
    assert server.seen[1][0] - server.seen[0][0] >= 0.45


def test_an_endless_retry_after_stops_the_run(serve):
    with pytest.raises(RunError, match="asks for a pause of 3600 s"):
        one_hand(serve(lambda _: (429, b"", {"Retry-After": "3600"})).config)


@pytest.mark.slow
def test_waiting_out_retry_after_costs_no_time_and_no_retry(serve):
    pauses = iter(["0.7", "0", "0", "0", "0", None, None, "0.7"])

    def answer(_):
        if pause := next(pauses, None):
            return 429, b"", {"Retry-After": pause}
        return CALL

    server = serve(answer)
    config = server.config | {"retries": 0}
    result = compare(config, CALLING, num_games=3, concurrency=2, act_timeout=0.5, workers=0)
    assert row(result)["errors"] == 0
    assert len(server.seen) == 6 * 4 + 6


def test_the_time_out_applies_again_after_a_pause(serve):
    server = serve(
        lambda _: time.sleep(2) if server.seen[1:] else (429, b"", {"Retry-After": "0.1"})
    )
    with pytest.raises(RunError, match="no decision within the time-out"):
        compare(server.config, CALLING, concurrency=1, act_timeout=0.3, strict=True, workers=0)


def test_short_pauses_without_end_stop_the_run(serve, monkeypatch):
    monkeypatch.setattr(endpoint, "MAX_PAUSE", 0.2)
    with pytest.raises(RunError, match="asks for a pause"):
        one_hand(serve(lambda _: (503, b"", {"Retry-After": "0"})).config)


@pytest.fixture
def proxy(serve, monkeypatch):
    """A forwarding proxy, in an environment with no other. Every name resolves to 127.0.0.1."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *a, **k: resolve("127.0.0.1", *a, **k))

    def forward(request):
        url = urlsplit(request.path)
        with closing(HTTPConnection("127.0.0.1", url.port)) as upstream:
            upstream.request("POST", url.path, json.dumps(request.json))
            return upstream.getresponse().read()

    return serve(forward)


@pytest.mark.parametrize(
    ("host", "variables", "proxied"),
    [
        ("bot.test", {"HTTP_PROXY": "http://{proxy}"}, True),
        ("bot.test", {"HTTP_PROXY": "{proxy}"}, True),
        ("bot.test", {"all_proxy": "http://{proxy}"}, True),
        ("bot.test", {"HTTP_PROXY": "{proxy}", "ALL_PROXY": "socks5://{proxy}"}, True),
        ("bot.test", {"HTTPS_PROXY": "{proxy}"}, False),
        ("bot.test", {"HTTP_PROXY": "{proxy}", "NO_PROXY": "bot.test:{port}"}, False),
        ("bot.test", {"HTTP_PROXY": "{proxy}", "NO_PROXY": "bot.test:1"}, True),
        ("localhost", {"HTTP_PROXY": "{proxy}"}, False),
        ("127.0.0.1", {"ALL_PROXY": "{proxy}"}, False),
    ],
)
def test_proxy_variables_apply(serve, proxy, monkeypatch, host, variables, proxied):
    server = serve(in_turn())
    for name, value in variables.items():
        address = f"127.0.0.1:{proxy.server_port}"
        monkeypatch.setenv(name, value.format(proxy=address, port=server.server_port))
    one_hand(server.config | {"url": f"http://{host}:{server.server_port}/"}, strict=True)
    assert (len(server.seen), len(proxy.seen)) == (4, 4 * proxied)


def test_every_loopback_address_is_local():
    assert all(map(endpoint.is_local, ["127.0.0.2", "127.255.255.254", "::1", "0.0.0.0"]))
    assert not any(map(endpoint.is_local, ["128.0.0.1", "127.0.0.1.test", "localhost.test"]))


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("ftp://me:hunter2@{dead}", "HTTP_PROXY.* cannot be read"),
        ("http://me:hunter2@127.0.0.1:port", "HTTP_PROXY.* cannot be read"),
        ("http://me:hunter2@{dead}", "is not serving .cannot connect"),
    ],
)
def test_an_unusable_proxy_stops_the_run(proxy, dead_url, monkeypatch, value, cause):
    monkeypatch.setenv("HTTP_PROXY", value.format(dead=urlsplit(dead_url).netloc))
    with pytest.raises(RunError, match=cause) as stop:
        one_hand(proxy.config | {"url": f"http://bot.test:{proxy.server_port}"})
    assert "hunter2" not in str(stop.value)


def test_a_server_that_is_down_from_the_start_stops_the_run(dead_url):
    config = json.dumps({"type": "http", "name": "Bot", "url": f"{dead_url}/?k=hush", "retries": 1})
    done = run_arena("compare", config, CALLING, "--workers", 0, status=1)
    assert f"Bot: the server at {dead_url}/ is not serving (cannot connect" in done.stderr
    assert "Traceback" not in done.stderr
    assert "Calling" not in done.stdout


@pytest.mark.parametrize("status", [301, 401, 404, 503])
def test_so_does_a_wrong_address_or_key(serve, status):
    with pytest.raises(RunError, match=f"is not serving .HTTP {status}"):
        compare(serve(lambda _: (status, b"", {})).config, CALLING, workers=0)


def test_a_server_that_goes_away_stops_the_run(serve):
    server = serve(lambda _: CALL if len(server.seen) < 20 else None)
    with pytest.raises(RunError, match="30 decisions in a row"):
        compare(server.config | {"retries": 0}, CALLING, workers=0)


def test_a_server_that_only_fails_is_still_there(serve):
    config = serve(lambda _: (500, b"", {})).config | {"retries": 0}
    assert row(compare(config, CALLING, num_games=20, concurrency=1, workers=0))["errors"] == 100


@pytest.mark.slow
def test_requests_are_capped_and_pooled_and_queueing_is_off_the_clock(serve):
    server = serve(lambda _: time.sleep(0.04) or {"action": "all_in"})
    config = server.config | {"max_in_flight": 2}
    result = compare(config, CALLING, num_games=40, concurrency=80, act_timeout=1, workers=0)
    assert row(result)["errors"] == 0
    assert len(server.seen) == 80
    assert len({address for _, address, _ in server.seen}) == 2


def test_time_that_other_tables_hold_the_loop_is_not_the_servers(serve):
    class Thinker(Agent):
        async def act(self, hand_id, state):
            if hand_id >= 4:  # the hands without the Bot, which are dealt last
                time.sleep(0.45)
            return AllIn()

    config = serve(lambda _: {"action": "all_in"}).config | {"timeout": 0.5}
    options = {"players": 2, "num_games": 1, "concurrency": 8, "act_timeout": 0.5, "workers": 0}
    assert row(compare(config, Thinker, CALLING, seed=1, **options))["errors"] == 0


def test_a_single_threaded_server_plays_as_the_same_bot_does_in_process(serve):
    server = serve(lambda _: CALL, simple=True)
    local = {"type": "calling", "name": "Bot"}
    options = {"num_games": 30, "seed": 3, "adjust": False, "workers": 0}
    assert compare(server.config, RANDOM, **options) == compare(local, RANDOM, **options)


@pytest.mark.slow
def test_a_secret_reaches_the_server_and_no_output(serve, tmp_path, monkeypatch):
    monkeypatch.setenv("BOT_TOKEN", "hunter2-hunter2\n")
    heard = set()

    def echo(request):
        heard.add(request.headers["Authorization"])
        return str(request.headers).encode()

    config = json.dumps(serve(echo).config | {"headers": {"Authorization": "Bearer ${BOT_TOKEN}"}})
    done = run_arena("compare", config, CALLING, "-n", 2, "-o", tmp_path, "--workers", 1)
    assert heard == {"Bearer hunter2-hunter2"}
    assert "not JSON" in done.stderr
    outputs = [
        (done.stdout + done.stderr).encode(),
        *map(type(tmp_path).read_bytes, tmp_path.iterdir()),
    ]
    assert not any(b"hunter2" in output for output in outputs)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"url": "127.0.0.1:8000"}, "expected an address"),
        ({"url": "http://127.0.0.1:99999"}, "expected an address"),
        ({"url": "http://me:hunter2@127.0.0.1"}, 'put secrets in "headers"'),
        ({"headers": {"Authorization": "hunter2"}}, "take it from an environment variable"),
        ({"headers": "Authorization: hunter2"}, "expected an object"),
        ({"headers": {"X-Key": "${NOT_SET_ANYWHERE}"}}, "NOT_SET_ANYWHERE is not set"),
        ({"headers": {"X-Key": "${TWO_LINES}"}}, "one line of ASCII"),
    ],
)
def test_a_bad_config_is_refused_without_its_secret(keys, cause, monkeypatch, dead_url):
    monkeypatch.setenv("TWO_LINES", "hunter2\nmore")
    with pytest.raises(InputError, match=cause) as refusal:
        load_agent({"type": "http", "url": dead_url} | keys)
    assert "hunter2" not in str(refusal.value)


def test_the_example_server_plays_cleanly():
    command = [sys.executable, EXAMPLES / "server.py", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            config = {"type": "http", "name": "Bot", "url": server.stdout.readline()}
            bot = row(compare(config, RANDOM, num_games=40, seed=1, workers=0))
        finally:
            server.kill()
    assert (bot["errors"], bot["corrections"]) == (0, 0)
    assert bot["pfr"] > 0


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
@pytest.mark.slow
def test_https_needs_a_trusted_certificate(serve, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=bot"
    options = "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate
    subprocess.run([*request.split(), *options], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    server = serve(in_turn(), tls=tls)
    command = (
        "compare",
        json.dumps(server.config | {"retries": 0}),
        CALLING,
        "-n",
        1,
        "--workers",
        0,
    )
    assert "certificate verify failed" in run_arena(*command, status=1).stderr
    assert not server.seen
    run_arena(*command, "--strict", env=os.environ | {"SSL_CERT_FILE": str(certificate)})
    assert server.seen
