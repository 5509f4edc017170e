import asyncio
import json
import subprocess
import sys
from collections import Counter
from decimal import Decimal

import numpy as np
import pytest
from rich.cells import cell_len
from support import CONFIGS, FIVE_SIMPLE, arena_json, run_arena

from arena import Agent, Call, InputError, compare, duel, load_field
from arena.agents import RandomAgent

FOLDING, ALL_IN, CALLING = ({"type": kind} for kind in ("folding", "all_in", "calling"))


def test_a_known_result():
    result = compare(FOLDING, ALL_IN, num_games=50, workers=0)
    assert (result.hands, result.seatings, result.partial) == (100, 2, False)
    winner, loser = result.agents
    assert (winner.name, winner.bb_per_hand, winner.ci95) == ("all_in", 0.75, (0.75, 0.75))
    assert (loser.profit, loser.vpip, loser.three_bet) == (-750, 0, None)
    assert {name: at.bb_per_hand for name, at in loser.by_position.items()} == {
        "SB": -0.5,
        "BB": -1,
    }
    assert loser.not_separated_from == []


def test_orderings_share_a_deal_and_line_ups_do_not():
    seen = set()

    class Spy(Agent):
        async def act(self, hand_id, state):
            seen.add((hand_id, state.hands, state.starting_stacks, state.dealer))
            return Call()

    compare([Spy] * 4, num_games=3, max_stack_bb=200, hide_cards=False, seed=1, workers=0)
    assert len(seen) == 3 * 24
    assert set(Counter(hands for _, hands, _, _ in seen).values()) == {6}
    assert set(Counter(stacks for _, _, stacks, _ in seen).values()) == {24}


@pytest.mark.slow
def test_the_shipped_ledger_is_the_same_on_any_workers_and_with_cards_hidden():
    command = "compare", CONFIGS, "-n", 2, "-s", 3
    ledger = arena_json(*command, "--workers", 1)
    assert ledger == arena_json(*command, "--workers", 2, "--hide-cards")
    assert (ledger["hands"], ledger["seatings"], ledger["seed"]) == (672, 336, 3)
    assert sum(agent["profit"] for agent in ledger["agents"]) == pytest.approx(0, abs=1e-6)
    assert not any(agent["corrections"] or agent["errors"] for agent in ledger["agents"])


def test_results_do_not_depend_on_chunks_or_checks():
    options = {"num_games": 12, "seed": 1, "ante": 1, "min_stack_bb": 1, "max_raises": None}
    checked = compare(FIVE_SIMPLE, workers=0, check=True, **options)
    assert checked == compare(FIVE_SIMPLE, workers=0, concurrency=7, **options)
    assert checked != compare(FIVE_SIMPLE, workers=0, **options | {"seed": 2})


def test_a_stateful_agent_plays_long_stretches_in_order_and_no_deal_twice():
    learners = []

    class Learner(Agent):
        stateful = True

        def __init__(self):
            self.hands = {}
            learners.append(self)

        async def act(self, hand_id, state):
            await asyncio.sleep(0)
            self.hands[hand_id] = state.to_act, state.hands
            return Call()

    compare(Learner, CALLING, num_games=600, seed=1, hide_cards=False, workers=0)
    played = [learner.hands for learner in learners if learner.hands]
    assert sorted(map(len, played)) == [50] * 8 + [100] * 8
    for hands in played:
        assert list(hands) == sorted(hands)
        assert len(set(hands.values())) == len(hands)
        assert len({seat for seat, _ in hands.values()}) == 1


def test_a_huge_schedule_is_refused_with_its_size_and_can_be_sampled():
    with pytest.raises(InputError, match=r"20,922,789,888,000 seatings.*seatings"):
        compare([CALLING] * 16, players=16)
    result = compare([CALLING] * 20, players=16, seatings=32, num_games=5, seed=1, workers=0)
    assert (result.seatings, result.hands, len(result.agents)) == (32, 160, 20)
    for line in result.agents:
        assert len({at.hands for at in line.by_position.values()}) == 1
        assert len(line.by_position) == 16


def test_loaded_agents_and_instances_can_be_compared():
    options = {"num_games": 20, "seed": 1, "workers": 0}
    config = {"type": "random", "name": "R", "percent_fold": [0.9]}
    by_instance = compare(RandomAgent([0.9], name="R"), *load_field(CALLING), **options)
    assert by_instance == compare(config, CALLING, **options)


@pytest.mark.slow
def test_a_script_needs_no_main_guard_and_may_have_a_loop_running(tmp_path):
    (tmp_path / "script.py").write_text(
        "import asyncio, arena\n"
        "class Mine(arena.Agent):\n"
        "    async def act(self, hand_id, state):\n"
        "        return arena.AllIn()\n"
        "async def cell(workers):\n"
        "    result = arena.compare(Mine, {'type': 'folding'}, num_games=5, workers=workers)\n"
        "    print(result['Mine'].bb_per_hand)\n"
        "asyncio.run(cell(2))\n"
        "asyncio.run(cell(0))\n"
    )
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"]) == b"0.75\n0.75\n"


def test_names_stay_text_within_80_columns_and_results_are_saved(tmp_path):
    names = ["[bold]x[/bold] :smile:", "<script>|*a*", "\x1b[31mred\nline", "名" * 60, "../up"]
    field = [json.dumps({"type": "random", "name": name}) for name in names] * 2
    shape = "-p", 10, "--seatings", 10, "-n", 3, "-s", 1, "--workers", 0
    printed = run_arena("compare", *field, *shape, "-o", tmp_path).stdout
    assert max(map(cell_len, printed.splitlines())) <= 80
    assert "[bold]x[/bold] :smile:" in printed
    assert "\x1b" not in printed
    assert "UTG+3" in printed
    markdown = (tmp_path / "results.md").read_text()
    assert r"| &lt;script&gt;\|\*a\* |" in markdown
    assert "<script>" not in markdown
    saved = json.loads((tmp_path / "results.json").read_text())
    assert (saved["version"], saved["settings"]["players"]) == (1, 10)
    assert set(names) < {agent["name"] for agent in saved["agents"]}


@pytest.mark.slow
def test_an_agent_that_sees_all_cards_is_marked_or_refused():
    peeker = json.dumps({"type": "cfr_basic", "name": "Peeker", "hand_estimator": "known"})
    command = "compare", peeker, json.dumps(CALLING), "-n", 2, "--workers", 0
    assert "* Peeker sees all cards" in run_arena(*command).stdout
    assert "Peeker" in run_arena(*command, "--hide-cards", status=2).stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"players": 3}, "only 2 agents"),
        ({"players": 1}, "players"),
        ({"num_games": 0}, "num_games"),
        ({"small_blind": 20}, "above the big blind"),
        ({"min_stack_bb": 50, "max_stack_bb": 20}, "min_stack_bb .* above"),
        ({"min_stack_bb": float("nan")}, "min_stack_bb"),
        ({"big_blind": 10.4, "chip": 1}, "no multiple of chip"),
        ({"act_timeout": 0}, "act_timeout"),
        ({"concurrency": 0}, "concurrency"),
        ({"concurrency": 10**30}, "concurrency"),
        ({"stretch": 0}, "stretch"),
        ({"workers": -1}, "workers"),
        ({"resume": True}, "needs an output directory"),
        ({"output_dir": __file__}, "cannot be the output directory"),
    ],
)
def test_bad_settings_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        compare(FOLDING, ALL_IN, **options)


def test_the_command_refuses_bad_input_briefly():
    assert run_arena("compare", "nowhere", status=2).stderr == (
        "error: nowhere: no such file or directory\n"
    )
    assert '"lots"' in run_arena("compare", CONFIGS, "--max-raises", "lots", status=2).stderr


def test_a_result_prints_as_the_commands_tables():
    result = compare(FOLDING, ALL_IN, num_games=5, seed=1, workers=0)
    command = "compare", json.dumps(FOLDING), json.dumps(ALL_IN), "-n", 5, "-s", 1, "--workers", 0
    assert f"{result}\n" == run_arena(*command).stdout


def test_the_commonest_correction_is_named_with_a_hand_that_shows_it(tmp_path):
    (tmp_path / "small.py").write_text(
        "from arena import Agent, Bet, Call\n"
        "class Small(Agent):\n"
        "    async def act(self, hand_id, state):\n"
        "        return Bet(state.current_bet + 1) if hand_id > 4 else Call()\n"
    )
    command = "compare", tmp_path / "small.py", "@calling", "-n", "1e1", "--workers", 0
    said = " ".join(run_arena(*command, "-s", 1).stdout.split())
    assert "Small raised less than the minimum 15 times, which became a fold." in said
    assert "add --seed 1 --replay 5." in said
    shown = run_arena(*command, "--seed", 1, "--replay", 5).stdout
    assert "Small said Bet(11.0) and raised less than the minimum, so it was a fold." in shown


def test_a_bot_that_fails_every_decision_is_not_ranked():
    class Broken(Agent):
        async def act(self, hand_id, state):
            raise KeyError

    result = compare(Broken, ALL_IN, CALLING, FOLDING, players=2, num_games=5, seed=1, workers=0)
    assert [line.ranked for line in result.agents] == [True, True, True, False]
    assert "Broken is not ranked" in str(result)
    assert duel(CALLING, Broken, workers=0).verdict == "undecided"


def test_numpy_integers_and_decimals_are_numbers_and_other_types_are_refused():
    plain = compare(FOLDING, ALL_IN, num_games=3, seed=1, ante=0.5, workers=0)
    numbers = {"num_games": np.int64(3), "seed": np.uint8(1), "ante": Decimal("0.5")}
    assert compare(FOLDING, ALL_IN, workers=np.int32(0), **numbers) == plain
    for wrong in ({"num_games": "3"}, {"seed": 1.5}, {"ante": "1"}, {"hide_cards": "no"}):
        with pytest.raises(InputError, match=next(iter(wrong))):
            compare(FOLDING, ALL_IN, **wrong)
