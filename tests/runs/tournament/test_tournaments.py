import asyncio
import json
import re
import shutil
from collections import Counter

import pytest
from support import CONFIGS, FIVE_SIMPLE, SAVED, arena_json, run_arena
from support.hand_samples import outcomes

from arena import Agent, AllIn, Call, Fold, InputError, PolicyAgent, RunError, spot, tournament
from arena.agents import AllInAgent, CallingAgent, FoldingAgent
from arena.histories import hand_writer
from arena.histories.parsed_hand import UnsupportedHand
from arena.runs.tournament.job import seating_of
from arena.runs.tournament.totals import Outcome, PrizeTotals


def played(*field, **options):
    return tournament(
        *(field or FIVE_SIMPLE), **{"num_games": 30, "seed": 1, "workers": 0} | options
    )


@pytest.mark.slow
def test_the_command_ranks_by_prizes_and_every_place_is_taken_once():
    arguments = "tournament", *FIVE_SIMPLE, "-n", 50, "-p", 4, "--payouts", "50,30,20", "-s", 1
    result = arena_json(*arguments, "--workers", 2)
    assert result == json.loads(
        json.dumps(played(num_games=50, players=4, payouts=[50, 30, 20]).to_dict())
    )
    lines = result["agents"]
    assert [sum(place) for place in zip(*(line["places"] for line in lines), strict=True)] == [
        50
    ] * 4
    assert [sum(line["places"]) for line in lines] == [40] * 5
    shares = [line["prize_share"] for line in lines]
    assert shares == sorted(shares, reverse=True) and 40 * sum(shares) == pytest.approx(50)
    assert all(line["ci95"][0] < line["prize_share"] < line["ci95"][1] for line in lines)


def test_a_known_result():
    """One of the two who shove is out at once, so the folder is always paid."""
    field = AllInAgent, CallingAgent, FoldingAgent
    result = played(*field, num_games=60, payouts="50,50")
    assert (result.agents[0].name, result.agents[0].prize_share) == ("FoldingAgent", 0.5)
    assert result.agents[0].not_separated_from == []
    assert re.search(r"1 FoldingAgent +50.0 ", str(result))


@pytest.mark.parametrize(("agents", "players"), [(2, 2), (6, 6), (16, 16), (7, 3)])
def test_seats_rotate_and_neighbours_change(agents, players):
    seatings = [seating_of(1, agents, players, number) for number in range(1, 20 * agents + 1)]
    assert all(len(set(seating)) == players for seating in seatings)
    for seat in zip(*seatings, strict=True):
        assert Counter(seat) == dict.fromkeys(range(agents), 20)
    assert len({seating[1] for seating in seatings if seating[0] == 0}) >= min(agents - 1, 5)


def test_an_interval_allows_for_prizes_that_have_not_come_up():
    totals = PrizeTotals(2, 2, [100])
    for _ in range(10):
        totals.add(Outcome((0, 1), (1, 2), (100, 0), ((1, 0, 0),) * 2, 1))
    winner, loser = totals.standings("AB")
    assert winner.ci95 == (pytest.approx(0.655, abs=0.001), 1)  # the exact binomial has 0.69
    assert loser.ci95 == (0, pytest.approx(0.345, abs=0.001))


def test_a_stateful_agent_lives_for_one_tournament():
    lives = []

    class Learner(Agent):
        stateful, hands = True, None

        async def act(self, hand_id, state):
            if self.hands is None:
                lives.append(self.__dict__.setdefault("hands", []))
            self.hands.append(hand_id)
            return Call()

    played(Learner, CallingAgent, num_games=6)
    assert [{hand // 1000 for hand in life} for life in lives] == [{n} for n in range(1, 7)]
    assert all(life == sorted(life) and len(set(life)) > 3 for life in lives)


def test_agents_that_wait_and_networks_get_the_same_result_at_any_concurrency():
    class Uniform(PolicyAgent):
        def policy(self, observations, masks):
            return masks / masks.sum(axis=1, keepdims=True)

    class Waiter(Agent):
        async def act(self, hand_id, state):
            await asyncio.sleep(0)
            return AllIn() if self.rng.random() < 0.3 or not state.to_call else Fold()

    for field in ([Uniform, Uniform], [Uniform, Waiter, CallingAgent]):
        assert played(*field, concurrency=1) == played(*field, concurrency=8, hide_cards=True)


@pytest.mark.slow
def test_an_isolated_bot_is_told_the_tournament_and_lives_for_one(tmp_path):
    (bot := tmp_path / "bot.py").write_text(
        "from arena import *\n"
        "class Counter(Agent):\n"
        "    stateful, last = True, 0\n"
        "    async def act(self, hand_id, state):\n"
        "        assert state.tournament.hand >= self.last and state.tournament.payouts == (7, 3)\n"
        "        assert state.names[state.to_act] == 'Counter'\n"
        "        assert sum(map(bool, state.hands)) == 1\n"
        "        self.last = state.tournament.hand\n"
        "        return AllIn() if state.tournament.level > 1 and state.can_raise else Call()\n"
    )
    field, options = (bot, *FIVE_SIMPLE[2:]), {"payouts": [7, 3], "strict": True}
    assert played(*field, isolate=True, **options) == played(*field, hide_cards=True, **options)


def test_a_stopped_run_resumes_to_the_result_and_the_hands_of_a_whole_one(tmp_path):
    (bot := tmp_path / "bot.py").write_text(
        "import os\nfrom arena import *\n"
        "class Quitter(Agent):\n"
        "    async def act(self, hand_id, state):\n"
        f"        if hand_id > 12000 and os.path.exists({str(tmp_path / 'stop')!r}):\n"
        "            raise RunError('stopped')\n"
        "        return Call()\n"
    )

    def run(name, **options):
        files = {"output_dir": tmp_path / name, "save_hands": tmp_path / f"{name}.ohh"}
        return played(bot, *FIVE_SIMPLE[2:], **files | options)

    whole = run("whole")
    (tmp_path / "stop").touch()
    with pytest.raises(RunError) as stopped:
        run("cut", num_games=20)
    assert stopped.value.partial.partial and 0 < stopped.value.partial.tournaments < 12
    assert "PARTIAL" in (tmp_path / "cut" / "report.html").read_text()
    (tmp_path / "stop").unlink()
    for options, cause in [
        ({}, "holds an unfinished run"),
        ({"resume": True, "payouts": "60,40"}, "payouts was 65,35, and is now 60,40"),
        ({"resume": True, "hands_per_level": 5}, "the blinds have changed"),
        ({"resume": True, "save_hands": None}, "started with save_hands"),
        ({"resume": True, "save_hands": tmp_path / "other.ohh"}, "lacks hands"),
    ]:
        with pytest.raises(InputError, match=cause):
            run("cut", **options)
    assert run("cut", resume=True, seed=None) == whole
    for name in ("{}.ohh", "{}/report.html", "{}/results.json", "{}/results.md"):
        cut, uncut = (tmp_path / name.format(each) for each in ("cut", "whole"))
        assert cut.read_bytes() == uncut.read_bytes()


def test_a_saved_checkpoint_is_extended(tmp_path):
    shutil.copy(SAVED / "tournament-checkpoint-v1.npz", tmp_path / "checkpoint.npz")
    assert played(output_dir=tmp_path, resume=True, seed=None) == played(hide_cards=False)


@pytest.mark.parametrize("name", ["hands.ohh", "hands.phhs", "hands.txt"])
def test_saved_hands_are_valid_tournament_histories(tmp_path, name):
    (blinds := tmp_path / "blinds.json").write_text(
        '[{"small_blind": 25, "big_blind": 50, "ante": 5, "hands": 2},'
        ' {"small_blind": 50, "big_blind": 100, "big_blind_ante": 100}]'
    )
    result = played(num_games=8, blinds=blinds, save_hands=tmp_path / name, check=True)
    census = arena_json("hands", "verify", tmp_path / name)
    assert census["valid"] == census["hands"] == result.hands
    text = (tmp_path / name).read_text()
    events = [hand.info.tournament for hand in outcomes(text)]
    assert len({event.number for event in events}) == 8
    if name == "hands.ohh":
        about = json.loads(text.splitlines()[0])["ohh"]["tournament_info"]
        assert (about["initial_stack"], about["type"]) == (1500, "STT")
        assert about["speed"] == {"type": "Normal", "round_time": 0}
    else:  # OHH has no field for the level
        assert {1, 2} <= {event.level for event in events}
    if name == "hands.txt":
        places = Counter(finish.place for event in events for finish in event.finishes)
        assert places == dict.fromkeys(range(1, outcomes(text)[0].state.seats + 1), 8)


def test_an_existing_file_of_hands_needs_force(tmp_path):
    (path := tmp_path / "hands.ohh").write_text("mine")
    with pytest.raises(InputError, match="already exists: replace it with force"):
        played(save_hands=path)


def test_only_the_first_hand_that_is_left_out_is_noted(tmp_path, monkeypatch, capsys):
    def refuse(hand, format):
        raise UnsupportedHand("too many actions")

    monkeypatch.setattr(hand_writer, "encode", refuse)
    result = played(num_games=3, save_hands=tmp_path / "hands.ohh")
    said = capsys.readouterr().err
    assert said.count("is not saved") == 1 and f"{result.hands:,} were too long" in said


def test_the_report_charts_the_first_tournament_and_keeps_names_as_text(tmp_path):
    names = ["<script>alert(1)</script>", "[bold]x | y"]
    played(*({"type": "random", "name": name} for name in names), output_dir=tmp_path)
    page = (tmp_path / "report.html").read_text()
    curves = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])["curves"]
    stacks = [*zip(*curves["real"], strict=True)]
    assert sorted(curves["names"]) == names and names[0] not in page
    assert (stacks[0], sorted(stacks[-1]), {*map(sum, stacks)}) == ((1500, 1500), [0, 3000], {3000})


@pytest.mark.slow
def test_a_failing_bot_is_not_ranked_and_its_hand_can_be_replayed(tmp_path):
    (bot := tmp_path / "bot.py").write_text(
        "from arena import Agent\nclass Broken(Agent):\n"
        "    async def act(self, hand_id, state):\n        return 1 / 0\n"
    )
    done = run_arena("tournament", bot, CONFIGS / "calling.json", "-n", 4, "-s", 1, "--workers", 0)
    assert "Broken is not ranked" in done.stdout
    command = re.search(r"To replay it: arena (.*)", done.stderr)[1].split()
    replayed = run_arena(*command)
    assert "ZeroDivisionError" in replayed.stderr
    state = eval(re.search(r"spot\(.*", replayed.stdout)[0], {"spot": spot})
    assert state.tournament.hand == int(command[-1]) % 1000 and "Broken" in state.names
    assert "no hand 1999" in run_arena(*command[:-1], 1999, status=2).stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"players": 6}, "only 5 agents"),
        ({"players": 1}, "from 2 to 16"),
        ({"num_games": 0}, "num_games"),
        ({"blinds": "missing.json"}, "missing.json: cannot read it"),
        ({"resume": True}, "needs an output directory"),
        ({"format": "phh"}, "format needs a file"),
        ({"save_hands": "-"}, "save_hands needs a file"),
    ],
)
def test_bad_settings_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        played(**options)


def test_an_acpc_bot_is_refused():
    with pytest.raises(InputError, match="cannot play a tournament"):
        played({"type": "acpc", "command": ["true", "{port}"]}, CallingAgent)
