"""A gate, a rating, a verdict and an AIVAT figure are given only on evidence."""

import time

import anyio
import numpy as np
import pytest
from support import arena_json

from arena import (
    Agent,
    AllIn,
    Call,
    Fold,
    InputError,
    compare,
    duel,
    exploit,
    generate,
    league,
    rate,
    tournament,
)

QUICK = {"seed": 1, "workers": 0}
SHORT_STACKS = {"min_stack_bb": 3, "max_stack_bb": 3}


class Folder(Agent):
    """Shoves, except that it gives up a share of its hands. Each costs it 0.75 big blinds."""

    def __init__(self, share):
        self.share = share

    async def act(self, hand_id, state):
        return Fold() if self.rng.random() < self.share else AllIn()


def gate(share, **options):
    """The difference is -1.5 times the share."""
    return duel(Folder(share), "@all_in", gate="not-worse", **SHORT_STACKS | QUICK | options)


def test_the_gate_passes_above_the_margin_and_fails_below_it():
    passed, worse, allowed = gate(0), gate(0.08), gate(0.08, margin=0.25)
    assert (passed.gate, worse.gate, allowed.gate) == ("passed", "worse", "passed")
    assert passed.ci95[0] > -0.05 > worse.ci95[1] and allowed.ci95[0] > -0.25


def test_the_gate_plays_on_when_a_is_worse_by_less_than_the_margin():
    result = gate(0.2, margin=0.35)
    assert (result.gate, result.verdict) == ("passed", "b")


def test_a_gate_that_runs_out_of_hands_fails_and_says_how_many_it_needs():
    short = gate(0.08, max_hands=600)
    assert short.gate == "too_short" and f"{short.hands_needed:,} hands" in str(short)
    assert gate(0.08).hands / 3 < short.hands_needed < 3 * gate(0.08).hands
    even = "duel", "@folding", "@folding", "--max-hands", 400, "--workers", 0
    assert arena_json(*even, "--gate", "not-worse", status=1)["gate"] == "too_short"
    assert arena_json(*even)["gate"] is None


def test_a_margin_needs_its_gate():
    with pytest.raises(InputError, match='margin is only for the gate "not-worse"'):
        duel("@calling", "@all_in", gate="better", margin=0.1)


class Failing(Agent):
    def __init__(self, share=0.2):
        self.share = share

    async def act(self, hand_id, state):
        if self.rng.random() < self.share:
            raise ValueError("no plan")
        return Call()


def test_a_bot_that_fails_over_a_tenth_gets_the_cause_and_no_figure():
    dueled = duel(Failing, "@all_in", gate="better", **QUICK)
    assert (dueled.verdict, dueled.difference, dueled.gate) == ("undecided", None, None)
    assert dueled.hands < 2000
    exploited = exploit(Failing, 100, probes=2, **QUICK)
    assert (exploited.mbb_per_hand, exploited.ci95) == (None, None)
    rating = rate(Failing, 120, aivat=False, **QUICK)
    assert (rating.heads_up.bb_per_hand, rating.six_max.ci95, rating.exploit) == (None, None, None)
    compared = compare(Failing, "@calling", num_games=50, **QUICK)
    standings = tournament(Failing, "@calling", num_games=20, stack=100, **QUICK)
    assert not compared["Failing"].ranked and not standings["Failing"].ranked
    for result in (dueled, exploited, rating, compared, standings):
        assert "ValueError: no plan (test_evidence.py, line" in " ".join(str(result).split())


def test_a_bot_that_fails_now_and_then_is_judged():
    assert duel(Failing(0.03), "@folding", **QUICK).verdict == "a"


@pytest.mark.slow
def test_a_league_still_ranks_it(tmp_path):
    (bot := tmp_path / "bot.py").write_text(
        "from arena import Agent, Call\n"
        "class Flaky(Agent):\n"
        "    async def act(self, hand_id, state):\n"
        "        return Call() if self.rng.random() < 0.5 else None\n"
    )
    line = league(bot, "@calling", num_games=20, **QUICK).agents[-1]
    assert line.ranked and line.errors > line.decisions / 4


class HeadsUpOnly(Agent):
    async def act(self, hand_id, state):
        (_,) = (seat for seat in range(state.seats) if seat != state.to_act)
        return Call()


def test_a_heads_up_bot_is_rated_only_there():
    rating = rate(HeadsUpOnly, 60, exploit_hands=0, aivat=False, **QUICK)
    assert rating.heads_up.bb_per_hand is not None and rating.six_max.bb_per_hand is None
    assert "Six-max: no rating" in str(rating)


def declaring(sizes):
    return type("Declared", (Failing,), {"table_sizes": sizes})(0)


def test_declared_table_sizes_decide_where_a_bot_plays(tmp_path):
    options = {"exploit_hands": 0, **QUICK}
    assert rate(declaring([2]), 12, **options).six_max is None
    only_six = rate(declaring(range(6, 10)), 12, **options)
    assert only_six.heads_up is None and "Six-max" in str(only_six)
    for refused in [
        lambda: compare(declaring([2]), "@calling", "@all_in"),
        lambda: generate(declaring([2]), output=tmp_path / "hands.ohh"),
        lambda: tournament(declaring([3]), "@calling", "@all_in"),
        lambda: rate(declaring([3])),
    ]:
        with pytest.raises(InputError, match=r"Declared plays only at tables of \d seats"):
            refused()
    for wrong in (2, "2", [], [1], [2.5]):
        with pytest.raises(InputError, match="table_sizes must list numbers of seats"):
            compare(declaring(wrong), "@calling")


def test_a_league_disqualifies_an_entry_that_declares_other_tables(tmp_path):
    (bot := tmp_path / "solo.py").write_text(
        "from arena.agents import CallingAgent\nclass Solo(CallingAgent):\n    table_sizes = [2]\n"
    )
    (problem,) = league(bot, "@calling", "@all_in", dry_run=True, **QUICK).disqualified
    assert problem.cause.startswith("it plays only at tables of 2 seats")


class Stating(Agent):
    def __init__(self, stated, played):
        self.stated, self.played = stated, played

    async def act(self, hand_id, state):
        return AllIn() if self.rng.random() < self.played else Fold()

    def range_strategy(self, state):
        return [AllIn(), Fold()], np.tile([self.stated, 1 - self.stated], (1326, 1))


@pytest.mark.parametrize(("stated", "played"), [(0.8, 0.2), (1, 0.9)])
def test_a_misstated_range_gives_no_aivat_figure(stated, played):
    options = {"aivat": True, **SHORT_STACKS, **QUICK}
    result = compare(Stating(stated, played), "@all_in", num_games=100, **options)
    assert not result.aivat and result.misstated_ranges == ["Stating"]
    assert result["Stating"].adjusted_bb_per_hand is None
    assert "did not play as its range_strategy says" in str(result)
    dueled = duel(Stating(stated, played), "@all_in", max_hands=200, **options)
    assert dueled.difference == pytest.approx(2 * dueled["Stating"].bb_per_hand)


def test_a_true_range_keeps_its_aivat_figure():
    result = compare(Stating(0.6, 0.6), "@all_in", num_games=200, aivat=True, **QUICK)
    assert result.aivat and result["Stating"].adjusted_ci95


class Awaiting(Agent):
    async def act(self, hand_id, state):
        await anyio.sleep(0)
        return Call()


class Blocking(Agent):
    async def act(self, hand_id, state):
        time.sleep(0.0001)
        return Call()


class Slow(Agent):
    async def act(self, hand_id, state):
        end = time.perf_counter() + 0.003
        while time.perf_counter() < end:
            pass
        return Call()


@pytest.mark.parametrize("bot", [Awaiting, Blocking, Slow])
def test_a_bot_that_waits_or_is_slow_is_not_probed(bot):
    assert rate(bot, 12, aivat=False, **QUICK).exploit is None


@pytest.mark.slow
def test_it_is_probed_if_asked_and_a_quick_bot_always():
    assert rate(Awaiting, 12, exploit_hands=4, aivat=False, **QUICK).exploit.hands == 4
    assert rate(Failing(0), 120, aivat=False, seed=1, workers=1).exploit.hands == 4
