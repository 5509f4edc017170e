"""What a run pays for: the estimate, the cap, the count, and nothing twice."""

import json
import random
import shutil
import subprocess
import threading
from collections import Counter

import psutil
import pytest
from support import ARENA, SAVED, is_running, wait_until
from support.chat_server import CALL, chat_server, refusal

import arena
from arena import InputError, RunError
from arena.agents.chat.request_log import RequestLog
from arena.stats.usage import Usage

KEY = "sk-organiser-0123456789"
QUICK = {"seed": 1, "workers": 0}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with chat_server() as server:
        yield server


def times_asked(server):
    return Counter(json.dumps(request.json) for request in server.seen)


def never_twice_the_same(request):
    """As a real model, so that a hand goes another way if any answer is asked for again."""
    if random.random() < 0.1:
        return "Hmm."
    schema = request.json["response_format"]["json_schema"]["schema"]
    return random.choice(schema["properties"]["action"]["enum"][:2]).replace("raise", "call")


def running(verb, config, folder, **options):
    """Starts a small run of this kind, or goes on with it."""
    options |= {"output_dir": folder, "workers": 0, "resume": True}
    if verb == "league":
        del options["resume"]
        remote = {"allow_remote": True, "share_key_with": config["base_url"]}
        return arena.league(config, "@calling", num_games=8, **remote, **options)
    if verb == "rate":
        return arena.rate(config, 12, aivat=False, **options)
    length = {
        "compare": {"num_games": 12},
        "duel": {"max_hands": 24},
        "tournament": {"num_games": 6, "stack": 60, "hands_per_level": 3},
    }
    return getattr(arena, verb)(config, "@calling", **length[verb], **options)


@pytest.mark.parametrize("verb", ["compare", "duel", "rate", "tournament", "league"])
@pytest.mark.slow
def test_a_run_stops_at_its_cap_and_goes_on_without_paying_twice(server, verb, tmp_path, capfd):
    server.answer = never_twice_the_same
    for cap in (7, 7, 15):
        with pytest.raises(RunError, match=f"has made its {cap} requests"):
            running(verb, server.config, tmp_path, max_requests=cap)
        assert len(server.seen) == cap
    assert "Bot needs about" in capfd.readouterr().err
    result = running(verb, server.config, tmp_path)
    made = len(server.seen)
    assert made > 15 and set(times_asked(server).values()) == {1}
    assert result.usage == {"Bot": Usage(made, 100 * made, 7 * made)}
    assert json.loads((tmp_path / "results.json").read_text())["usage"]["Bot"]["requests"] == made
    assert f"Bot has made {made} requests" in capfd.readouterr().err


@pytest.mark.slow
def test_after_a_kill_only_the_requests_in_flight_are_repeated(server, tmp_path):
    killed, in_flight = threading.Event(), []

    def answer(request):
        if request.number >= 40 and not killed.is_set():
            in_flight.append(json.dumps(request.json))
            killed.wait(120)
        return never_twice_the_same(request)

    server.answer = answer
    config = json.dumps(server.config | {"max_in_flight": 1})
    words = "compare", config, "@calling", "-n", "30", "--workers", "2", "-o", tmp_path
    with subprocess.Popen([*ARENA, *words], stderr=subprocess.DEVNULL) as run:
        try:
            wait_until(lambda: len(in_flight) == 2, 120)
            workers = [child.pid for child in psutil.Process(run.pid).children()]
        finally:
            run.kill()
    wait_until(lambda: not any(map(is_running, workers)))
    killed.set()
    options = {"num_games": 30, "workers": 0, "output_dir": tmp_path}
    with pytest.raises(InputError, match="holds an unfinished run"):
        arena.compare(config, "@calling", **options)
    result = arena.compare(config, "@calling", resume=True, **options)
    assert {body for body, times in times_asked(server).items() if times > 1} == set(in_flight)
    assert (result.hands, result.usage["Bot"].requests) == (60, len(server.seen))


def test_the_estimate_comes_before_the_first_request(server, capfd):
    server.answer = lambda _: refusal(401, "no")
    with pytest.raises(RunError):
        arena.compare(server.config, "@calling", "@folding", players=2, num_games=100, **QUICK)
    assert "Bot needs about 1,000 requests to play all of its 400 hands" in capfd.readouterr().err


def test_the_cap_holds_where_a_model_is_probed(server):
    with pytest.raises(RunError, match="has made its 3 requests"):
        arena.exploit(server.config, 4, max_requests=3, **QUICK)
    assert len(server.seen) == 3


@pytest.mark.slow
def test_the_cap_holds_for_the_variants_that_tune_makes(server):
    config, ranges = (
        server.config | {"max_in_flight": 1},
        {"prompt": ["Play tight.", "Play loose."]},
    )
    with pytest.raises(RunError, match="has made its 3 requests"):
        arena.tune(config, ranges, against="@calling", max_requests=3, **QUICK)
    assert len(server.seen) == 3


def test_a_new_run_does_not_count_an_earlier_ones_requests(server, tmp_path):
    for _ in range(2):
        result = arena.compare(server.config, "@calling", num_games=1, output_dir=tmp_path, **QUICK)
    assert (len(server.seen), result.usage["Bot"].requests) == (16, 8)


def test_another_file_of_that_name_is_not_replaced(server, tmp_path):
    (tmp_path / "chat.sqlite").write_text("mine")
    with pytest.raises(InputError, match=r"chat\.sqlite"):
        arena.compare(server.config, "@calling", num_games=1, output_dir=tmp_path, **QUICK)
    assert (tmp_path / "chat.sqlite").read_text() == "mine"


def test_aivat_is_on_against_pro(server):
    assert arena.compare(server.config, "@pro", num_games=1, **QUICK).aivat


def test_a_cluster_is_refused(server):
    with pytest.raises(InputError, match="Bot cannot play on a cluster"):
        arena.compare(server.config, "@calling", cluster=server.url)


def test_saved_answers_open(tmp_path):
    log = RequestLog(shutil.copy(SAVED / "chat-1.sqlite", tmp_path))
    log.open()
    assert log.usage() == {"Bot": Usage(2, 100, 7)}
    assert log.outcome("first").text == CALL and not log.has_requests_in_flight()


@pytest.mark.slow
def test_a_league_gives_its_key_only_to_the_address_that_it_names(server, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private")
    unknown = refusal(404, "no such model", "model_not_found")
    server.answer = lambda request: CALL if request.json["model"] == "tiny" else unknown
    with chat_server() as own:
        field = [
            server.config,
            server.config | {"name": "Misspelt", "model": "tinny"},
            server.config | {"key_variable": "HOME"},
            own.config | {"name": "Own"},
        ]
        options = {"num_games": 1, "output_dir": tmp_path, "time_bank": 60_000, **QUICK}
        result = arena.league(field, allow_remote=True, share_key_with=f"{server.url}/", **options)
    causes = {each.name: each.cause for each in result.disqualified}
    assert "no such model" in causes.pop("Misspelt") and "key_variable" in causes.pop("unnamed")
    assert not causes and [line.errors for line in result.agents] == [0, 0]
    assert {request.headers["Authorization"] for request in server.seen} == {f"Bearer {KEY}"}
    sent = "".join(str(request.headers) for request in own.seen)
    assert KEY not in sent and "private" not in sent and "Authorization" not in sent
    assert result.usage["Own"].requests == len(own.seen) > 0


def test_a_league_needs_leave_to_use_the_network(server):
    checked = arena.league(server.config, dry_run=True, **QUICK)
    assert "needs --allow-remote" in checked.disqualified[0].cause and not server.seen
    with pytest.raises(InputError, match="share_key_with needs allow_remote"):
        arena.league(server.config, "@calling", share_key_with=server.url)
