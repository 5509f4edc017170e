"""What a first bot gets wrong, and the answer that it gets."""

import subprocess
import sys
from decimal import Decimal

import numpy as np
import pytest
from support import ROOT, play, table

from arena import (
    Agent,
    Bet,
    Call,
    Deal,
    GameState,
    HoldemSimulation,
    InputError,
    Round,
    load_agent,
    parse_cards,
)
from arena.agents import CallingAgent, RandomAgent
from arena.historians import MemoryHistorian


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("from agents import CallingAgent", "from arena.agents import"),
        ("from historians import MemoryHistorian", "from arena.historians import"),
        ("from arena import Raise", r"write Bet\(total\)"),
        ("from arena import Agent, Check", r"write Call\(\)"),
    ],
)
def test_a_wrong_import_in_a_bot_file_says_what_to_write(tmp_path, line, advice):
    (bot := tmp_path / "bot.py").write_text(line)
    with pytest.raises(InputError, match=advice):
        load_agent(bot)


def test_the_checkouts_folders_are_not_packages_of_their_own():
    command = [sys.executable, "-c", "from agents.calling import CallingAgent"]
    failed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert "write `from arena.agents import" in failed.stderr


class Returning(Agent):
    def __init__(self, value):
        self.value = value

    async def act(self, hand_id, state):
        return self.value


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        (Call, r"write Call\(\)"),
        (Bet, r"write Bet\(total\)"),
        ("check", r"write Call\(\)"),
        ("All-in", r"write AllIn\(\)"),
        (20, r"write Bet\(total\)"),
        (None, "every path must end in"),
    ],
)
def test_what_is_no_action_says_what_to_write(value, advice):
    with pytest.raises(TypeError, match=advice):
        play(table(), [Returning(value)] * 3, strict=True)
    with pytest.raises(InputError, match=advice):
        table().deal(None).deal(None).deal(None).apply(value)


def test_an_act_without_async_is_named():
    class Plain(Agent):
        def act(self, hand_id, state):
            return Call()

    with pytest.raises(TypeError, match="write `async def act`"):
        play(table(), [Plain()] * 3, strict=True)


def test_a_bot_that_was_never_opened_is_told_how(caplog):
    class Model(Agent):
        async def open(self):
            return {"action": Call()}

        async def act(self, hand_id, state):
            return self.shared["action"]

    play(table(), [Model(), CallingAgent(), CallingAgent()])
    assert "agent.shared = await agent.open()" in caplog.text
    caplog.clear()
    play(table(), [Returning(None)] * 3)
    assert "failed to act" in caplog.text and "open" not in caplog.text


def test_a_round_equals_its_name():
    assert Round.PREFLOP == "preflop" == Round.PREFLOP == "Pre-Flop"
    assert Round.FLOP != "preflop" and not Round.FLOP != "flop"  # noqa: SIM202
    assert Round.TURN in ("turn", "river") and Round.TURN != Round.RIVER
    assert Round.FLOP == 5 == np.int8(5) == Round.FLOP and {5: "found"}[Round.FLOP]
    with pytest.warns(UserWarning, match='did you mean "preflop"'):
        assert Round.PREFLOP != "preflpo"


@pytest.mark.parametrize("number", [np.int8, np.int64, np.float32, Decimal])
def test_any_kind_of_number_will_do(number):
    def hand(number):
        amounts = {"small_blind": 1, "big_blind": 2, "ante": 1, "dealer": 1, "max_raises": 2}
        state = GameState([number(100)] * 2, **{key: number(n) for key, n in amounts.items()})
        final = play(state, [Returning(Bet(number(9))), RandomAgent()], seed=number(7))
        return final.seen_by(number(1))

    assert hand(number) == hand(int)


def test_cards_may_come_in_arrays():
    assert Deal(np.array([[0, 1], [2, 3]]), np.array([4, 5, 6])) == Deal(["2c2d", "2h2s"], "3c3d3h")
    assert Deal({1: "AsKd"}).hands == ((), parse_cards("AsKd"))


THREE = [CallingAgent()] * 3


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: table(100), "each seat's chips"),
        (lambda: table("100"), "each seat's chips"),
        (lambda: table([None, 5]), "not a number"),
        (lambda: table(big_blind="2"), "not a number"),
        (lambda: table(dealer=0.5), "dealer must be a seat"),
        (lambda: table().seen_by("0"), "no seat"),
        (lambda: table().deal(5), "expected cards"),
        (lambda: table().deal([["As"], "Kd"]), "is not a card"),
        (lambda: Deal("AsKd"), "a hand for each seat"),
        (lambda: HoldemSimulation([100, 100], THREE), "not a GameState"),
        (lambda: HoldemSimulation(table(), CallingAgent()), "agents must be a list"),
        (lambda: HoldemSimulation(table(), [CallingAgent] * 3), r"write CallingAgent\(\)"),
        (lambda: HoldemSimulation(table(), THREE, seed="1"), "seed must be a whole number"),
        (lambda: HoldemSimulation(table(), THREE, seed=1.5), "seed must be a whole number"),
        (lambda: HoldemSimulation(table(), THREE, deal=["AsKd"]), "not a Deal"),
        (lambda: play(table(), THREE, historians=MemoryHistorian()), "must be a list"),
        (lambda: play(table(), THREE, historians=[MemoryHistorian]), r"write MemoryHistorian\(\)"),
    ],
)
def test_a_wrong_type_is_an_input_error(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
