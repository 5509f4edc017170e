import importlib.util
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import anyio
import pytest
from support import CONFIGS, ROOT, arena_json, is_running, play, run_arena, wait_until

from arena import (
    Agent,
    AllIn,
    Bet,
    Call,
    Deal,
    GameState,
    HoldemSimulation,
    InputError,
    RunError,
    compare,
    generate,
    load_agent,
)
from arena.agents import CallingAgent, RandomAgent, ReplayAgent
from arena.agents.remote.acpc_protocol import match_state, raise_limit

EXAMPLE = ROOT / "examples" / "remote" / "acpc.json"
CALLING, RANDOM = CONFIGS / "calling.json", CONFIGS / "random_aggressive.json"

# Logs every line, and answers every state: a dealer passes over answers that it did not ask for.
SCRIPTED = """
import os, socket, subprocess, sys, time
host, port, mode = sys.argv[1:]
with open("pids", "a") as pids:
    print(os.getpid(), file=pids)
    if mode == "hang":
        print(subprocess.Popen(["sleep", "600"]).pid, file=pids)
first = len(open("pids").readlines()) == 1
if mode == "mute":
    time.sleep(600)
if mode == "usage":
    sys.exit(4)
print("chatter on stdout", flush=True)
dealer = socket.create_connection((host, int(port)))
dealer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
dealer.sendall(b"hello\\r\\n" if mode == "no version" else b"# hello\\r\\nVERSION:2.0.0\\r\\n")
for count, line in enumerate(dealer.makefile("rb")):
    with open("lines", "ab") as lines:
        lines.write(line)
    if count == 5 and (mode == "die" or (mode == "die once" and first)):
        sys.exit(7)
    if count == 5 and mode == "hang":
        time.sleep(600)
    action = {b"cc/": b"r250", b"cc/r250c/": b"r500", b"cc/r250c/r500c/": b"r1250"}
    said = action.get(line.split(b":")[3], b"c") if mode == "spec" else b"c"
    reply = line.strip() + b":" + (b"raise" if mode == "junk" else said) + b"\\r\\n"
    if mode.startswith("say "):  # with chatter first, and an echo in the bot's own spelling
        state = line.strip().split(b":")
        state[3] = state[3].replace(b"c", b"K")
        reply = b"thinking\\r\\n" + b":".join([*state, mode[4:].encode()]) + b"\\n"
    dealer.sendall({"no echo": b"c\\r\\n", "flood": b"x" * 100_000}.get(mode, reply))
if mode == "stay":
    time.sleep(600)
"""


@pytest.fixture
def scripted(tmp_path):
    """Makes the config of a scripted bot, and checks afterwards that none of it still runs."""
    (tmp_path / "bot.py").write_text(SCRIPTED)

    def config(mode="call", **keys):
        command = [sys.executable, "-S", "bot.py", "{host}", "{port}", mode]
        path = tmp_path / f"{keys.get('name', 'Bot')}.json"
        path.write_text(json.dumps({"type": "acpc", "command": command} | keys))
        return path

    yield config
    wait_until(lambda: not any(map(is_running, pids(tmp_path))), seconds=5)


def pids(folder):
    return [int(pid) for file in folder.glob("pids") for pid in file.read_text().split()]


def row(result, name="Bot"):
    return next(agent for agent in result.to_dict()["agents"] if agent["name"] == name)


def competition(players=2, **options):
    return GameState([20_000] * players, small_blind=50, big_blind=100, chip=1, **options)


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_the_lines_are_those_of_the_specifications_example(scripted, tmp_path, backend):
    bot = load_agent(scripted("spec"))
    deal = Deal(hands=["9c6h", "9s8h"], board="8c8d5c6s2d")
    simulation = HoldemSimulation(competition(), [CallingAgent(), bot], deal=deal, strict=True)
    final = anyio.run(simulation.run, backend=backend)
    anyio.run(bot.close, backend=backend)
    assert final.profits == (-1250, 1250)
    assert (tmp_path / "lines").read_bytes().decode().split("\r\n") == [
        "MATCHSTATE:0:0::9s8h|",
        "MATCHSTATE:0:0:c:9s8h|",
        "MATCHSTATE:0:0:cc/:9s8h|/8c8d5c",
        "MATCHSTATE:0:0:cc/r250:9s8h|/8c8d5c",
        "MATCHSTATE:0:0:cc/r250c/:9s8h|/8c8d5c/6s",
        "MATCHSTATE:0:0:cc/r250c/r500:9s8h|/8c8d5c/6s",
        "MATCHSTATE:0:0:cc/r250c/r500c/:9s8h|/8c8d5c/6s/2d",
        "MATCHSTATE:0:0:cc/r250c/r500c/r1250:9s8h|/8c8d5c/6s/2d",
        "MATCHSTATE:0:0:cc/r250c/r500c/r1250c:9s8h|9c6h/8c8d5c/6s/2d",
        "",
    ]


@pytest.mark.parametrize("hide_cards", [False, True])
def test_only_hands_that_reach_the_showdown_are_shown(scripted, tmp_path, hide_cards):
    bot = load_agent(scripted())
    agents = [ReplayAgent([AllIn()]), load_agent({"type": "folding"}), bot]
    deal = Deal(hands=["AsAh", "KsKh", "7c2d"], board="3c4d9hJsQs")
    play(competition(3), agents, deal=deal, hide_cards=hide_cards, strict=True)
    anyio.run(bot.close)
    assert (tmp_path / "lines").read_text().split()[-2:] == [
        "MATCHSTATE:1:0:r20000f:|7c2d|",
        "MATCHSTATE:1:0:r20000fc///:|7c2d|AsAh/3c4d9h/Js/Qs",
    ]


@pytest.fixture(scope="module")
def reference_client(tmp_path_factory):
    package = importlib.util.find_spec("open_spiel")
    folder = Path(package.submodule_search_locations[0]) if package else Path()
    source = folder / "games/universal_poker/acpc/project_acpc_server"
    if not (shutil.which("c++") and (source / "game.cc").exists()):
        pytest.skip("needs a C++ compiler, and the competition's code that OpenSpiel ships")
    program = tmp_path_factory.mktemp("acpc") / "client"
    ours = Path(__file__).with_name("reference_client.cc")
    subprocess.run(
        ["c++", "-w", "-I", source, ours, source / "game.cc", source / "rng.cc", "-o", program],
        check=True,
    )
    return program


@pytest.mark.parametrize(("players", "cap"), [(2, None), (2, 1), (3, 3), (6, None), (10, 3)])
def test_the_competitions_own_rules_agree_with_every_line(reference_client, tmp_path, players, cap):
    command = [str(reference_client), "{game}", "{host}", "{port}", str(tmp_path / "won")]
    bot = load_agent({"type": "acpc", "command": command})
    others = [RandomAgent() for _ in range(players - 2)]
    others.append(ReplayAgent([Call(), Bet(300), Call()]) if players > 3 else RandomAgent())
    profits = []

    async def match():
        for hand in range(150):
            state = competition(players, dealer=hand % players, max_raises=cap)
            final = await HoldemSimulation(state, [bot, *others], seed=hand, strict=True).run()
            assert not any(move.correction for move in final.moves if move.seat == 0)
            profits.append(final.profits[0])
        await bot.close()

    anyio.run(match)
    theirs = [float(value) for value in (tmp_path / "won").read_text().split()]
    assert profits == pytest.approx(theirs, abs=0.99)  # it splits odd chips
    assert len(set(profits)) > 20


@pytest.mark.parametrize(
    ("said", "kind", "total"),
    [
        *[(said, "call", 100) for said in ("k", "K", "C", "call", "check: 0.3 s")],
        *[(said, "raise", 300) for said in ("b300", "R300", "B 300", "r+300", "r300.0 # bluff")],
        *[(said, "raise", 200) for said in ("r199", "r0", "r-5")],
        *[(said, "fold", 50) for said in ("F", "fold")],
    ],
)
def test_actions_are_read_as_the_competitions_dealer_reads_them(
    scripted, caplog, said, kind, total
):
    bot = load_agent(scripted(f"say {said}"))
    other = load_agent({"type": "folding"}) if kind == "raise" else CallingAgent()
    first = play(competition(), [bot, other], strict=True).actions[0]
    anyio.run(bot.close)
    assert (first.kind, first.total, first.correction) == (kind, total, None)
    assert ("below the minimum raise" in caplog.text) == (total == 200)


class SlowestRaiser(Agent):
    """Makes the longest round: it raises the minimum, and only as the last seat due."""

    async def act(self, hand_id, state):
        return Bet(state.min_bet) if state.can_raise and state.turns_due == 1 else Call()


@pytest.mark.parametrize("players", [2, 3, 6, 10])
def test_the_raise_limit_is_the_highest_that_the_protocol_always_holds(players):
    def longest_hand(cap):
        return play(competition(players, max_raises=cap), [SlowestRaiser()] * players)

    limit = raise_limit(players)
    assert match_state(longest_hand(limit), 0, 0).split("/")[0].count("r") == limit
    with pytest.raises(ValueError, match=f"set max_raises to {limit} or less"):
        match_state(longest_hand(limit + 1), 0, 0)


class MinRaiser(Agent):
    async def act(self, hand_id, state):
        return Bet(state.min_bet) if state.can_raise and not state.board else Call()


def test_a_simulation_names_a_raise_past_the_limit_and_turns_the_bots_own_into_a_call(scripted):
    bot = load_agent(scripted("say r0"))
    with pytest.raises(RunError, match="64 actions per round, so set max_raises to 62"):
        play(competition(max_raises=None), [bot, MinRaiser()])
    final = play(competition(max_raises=None), [MinRaiser(), bot], strict=True)
    anyio.run(bot.close)
    assert [move.kind for move in final.actions[:64]] == ["raise"] * 63 + ["call"]


def test_the_competitions_own_client_survives_a_raise_war(reference_client, tmp_path, capsys):
    most_raises = []

    class Watcher(MinRaiser):
        async def act(self, hand_id, state):
            most_raises.append(state.raises)
            return await super().act(hand_id, state)

    command = [str(reference_client), "{game}", "{host}", "{port}", str(tmp_path / "won")]
    field = [{"type": "acpc", "name": "Bot", "command": command}, Watcher, Watcher]
    result = compare(*field, num_games=3, max_raises=None, min_stack_bb=10**6, seed=1, workers=0)
    assert row(result)["errors"] == 0
    assert max(most_raises) == raise_limit(3) == 30
    assert "raises are capped at 30 per street" in capsys.readouterr().err


@pytest.mark.slow
def test_the_example_plays_with_the_plain_commands(tmp_path):
    result = arena_json("compare", EXAMPLE, RANDOM, CALLING, "-n", 10, "-s", 1, "--workers", 1)
    example = next(agent for agent in result["agents"] if agent["name"] == "ACPC Example")
    assert (example["hands"], example["errors"], example["corrections"]) == (60, 0, 0)
    made = generate(
        EXAMPLE, output=tmp_path / "h.ohh", num_games=20, seed=1, workers=0, strict=True
    )
    assert made.hands == 20


def test_two_capped_bots_share_many_tables_without_deadlock(scripted, tmp_path):
    field = scripted(name="A", processes=2), scripted(name="B"), RANDOM
    options = {"players": 2, "num_games": 10, "seed": 1, "adjust": False, "workers": 0}
    result = compare(*field, concurrency=50, strict=True, **options)
    assert len(pids(tmp_path)) == 3
    calling = [{"type": "calling", "name": name} for name in "AB"]
    assert result == compare(*calling, RANDOM, chip=1, **options)


def test_a_bot_that_dies_is_counted_and_restarted(scripted, tmp_path):
    result = compare(scripted("die once"), CALLING, num_games=10, seed=1, workers=0)
    assert 1 <= row(result)["errors"] <= 4
    assert len(pids(tmp_path)) == 2


def test_restarts_are_bounded(scripted, tmp_path):
    with pytest.raises(RunError, match=r"Bot failed more often than its 2 restarts"):
        compare(scripted("die", max_restarts=2), CALLING, num_games=50, seed=1, workers=0)
    assert len(pids(tmp_path)) == 3


@pytest.mark.slow
def test_a_bot_that_hangs_is_killed_with_its_children(scripted, tmp_path):
    with pytest.raises(RunError, match="did not answer in time"):
        compare(scripted("hang", max_restarts=1), CALLING, act_timeout=1, seed=1, workers=0)
    assert len(pids(tmp_path)) == 4


@pytest.mark.slow
def test_a_bot_that_outstays_its_match_is_killed_and_its_output_kept_out_of_json(scripted):
    assert arena_json("compare", scripted("stay"), CALLING, "-n", 2, "--workers", 1)["hands"] == 4


@pytest.mark.slow
def test_killing_the_run_leaves_no_bot(scripted, tmp_path):
    command = [
        sys.executable,
        "-m",
        "arena",
        "compare",
        scripted("hang"),
        CALLING,
        "--workers",
        "1",
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as run:
        while len(pids(tmp_path)) < 2:
            assert run.poll() is None
            time.sleep(0.02)
        run.kill()


def test_a_bad_action_is_an_error_but_costs_no_restart(scripted, tmp_path):
    result = compare(scripted("junk"), CALLING, num_games=3, seed=1, workers=0)
    assert row(result)["errors"] >= 6
    assert len(pids(tmp_path)) == 1


@pytest.mark.parametrize(
    ("mode", "cause"),
    [
        ("usage", "could not start: it exited with status 4 before it connected"),
        ("mute", "could not start: it did not connect"),
        ("no version", "not VERSION:2.0.0"),
        ("no echo", "with 'c'"),
        ("flood", "a line of over"),
    ],
)
def test_a_bot_that_cannot_speak_the_protocol_stops_the_run(scripted, mode, cause):
    config = scripted(mode, max_restarts=0, start_timeout=0.3 if mode == "mute" else 30)
    with pytest.raises(RunError, match=cause):
        compare(config, CALLING, workers=0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ante": 1}, "no antes"),
        ({"min_stack_bb": 50, "max_stack_bb": 100}, "to the same number"),
        ({"chip": 0.01}, "set the chip to 1"),
        ({"small_blind": 0.5, "big_blind": 1, "chip": 0.5}, "whole numbers"),
        ({"max_stack_bb": 1}, "above the big blind"),
        ({"max_stack_bb": 1e9}, "below 1,073,741,824"),
    ],
)
def test_settings_that_it_cannot_be_told_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        compare(EXAMPLE, CALLING, **options)


def test_a_table_that_it_cannot_be_told_stops_a_simulation():
    state = GameState([100, 200], small_blind=1, big_blind=2, chip=1)
    with pytest.raises(RunError, match="same stack"):
        play(state, [load_agent(EXAMPLE), CallingAgent()])


@pytest.mark.parametrize(
    ("option", "cause"),
    [("big_blind_ante", "big-blind ante"), ("straddle", "straddle"), ("rake_percent", "rake")],
)
def test_the_options_of_real_tables_are_refused(option, cause):
    state = GameState([100] * 3, small_blind=1, big_blind=2, chip=1, **{option: 4})
    with pytest.raises(RunError, match=f"the protocol does not support (a )?{cause}"):
        play(state, [load_agent(EXAMPLE), CallingAgent(), CallingAgent()])


@pytest.mark.slow
def test_a_built_in_game_is_the_default_table_and_names_the_flags_that_it_needs(scripted):
    config = scripted(game={"stack": 20_000})
    played = run_arena("compare", config, CALLING, "-n", 1, "--workers", 0)
    assert "heads-up, 200 bb, blinds 50/100, no raise cap" in played.stderr
    message = run_arena("compare", config, CALLING, "--big-blind", 200, status=2).stderr
    flags = message[message.index("--small-blind") :].split()
    assert arena_json("compare", config, CALLING, "-n", 1, "--workers", 0, *flags)["hands"] == 2


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("./bot {host} {port}", "expected a list"),
        ([sys.executable], "with the port in it"),
        (["./no-such-bot", "{port}"], "no executable"),
        ([os.devnull, "{port}"], "no executable"),
    ],
)
def test_a_bad_command_is_refused(command, cause):
    with pytest.raises(InputError, match=cause):
        load_agent({"type": "acpc", "command": command})
