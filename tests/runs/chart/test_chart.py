import asyncio
from contextlib import ExitStack

import pytest
from support import SAVED, arena_json, run_arena, table

from arena import Agent, Bet, Call, Fold, InputError, RunError, parse_cards
from arena.cards.ranges import CLASSES
from arena.runs.chart.run import ChartRun
from arena.runs.chart.spots import spot_after


class Positional(Agent):
    async def act(self, hand_id, state):
        one, other = state.hole_cards
        if one.rank == other.rank:
            return Bet(3 * state.current_bet)
        return Call() if state.position() == "BTN" and one.suit == other.suit else Fold()


def charts(agent, samples=1, act_timeout=30, **spot):
    options = {"seed": 1, "workers": 0, "act_timeout": act_timeout}
    return (
        ChartRun(agent, options | {"players": 3, "probes": samples, **spot}, ExitStack())
        .play()
        .spots
    )


def test_any_agent_is_charted_by_position():
    button, small, limped, raised = charts(Positional)
    assert [chart.position for chart in (button, small, limped, raised)] == [
        "BTN",
        "SB",
        "BB",
        "BB",
    ]
    assert (button.situation, raised.situation) == ("first in", "after SB raise to 2.5 bb")
    assert button.by_class["raise"] == [len(name) == 2 for name in CLASSES]
    assert button.by_class["call"] == [name.endswith("s") for name in CLASSES]
    assert small.overall == pytest.approx({"fold": 16 / 17, "raise to 3 bb": 1 / 17})
    assert "fold" not in limped.overall  # a free fold is a check


def test_mixed_play_shows_as_frequencies():
    (chart,) = charts({"type": "random", "percent_fold": [0.25]}, 2000, after="", hand="AA")
    assert chart.overall["fold"] == pytest.approx(0.25, abs=0.04)
    assert chart.by_class["fold"][0] == pytest.approx(chart.overall["fold"])


def test_an_agent_that_fails_is_not_charted_as_folding():
    class Broken(Agent):
        async def act(self, hand_id, state):
            raise KeyError("plan")

    with pytest.raises(RunError, match="Broken failed to act: KeyError"):
        charts(Broken, after="", hand="AA")


def test_an_agent_that_never_answers_is_timed_out():
    class Silent(Agent):
        async def act(self, hand_id, state):
            await asyncio.Future()

    with pytest.raises(RunError, match="Silent failed to act: TimeoutError"):
        charts(Silent, act_timeout=0.02, after="", hand="AsAh")


def test_weights_in_the_range_count():
    (chart,) = charts(Positional, after="", hand="AA:0.5,72o")
    assert chart.overall == pytest.approx({"fold": 12 / 15, "raise to 3 bb": 3 / 15})


@pytest.mark.parametrize(
    ("actions", "board", "cause"),
    [
        ("fold", "", "the betting is over"),
        ("allin call", "", "the betting is over"),
        ("call check", "", "--board needs 3 cards"),
        ("call", "Kh8h3c", "reach only the preflop"),
        ("check", "", "cannot check"),
        ("1.2", "", "raised less than the minimum"),
        ("2,5", "", "could be one amount or two"),
        ("dance", "", "not an action"),
    ],
)
def test_an_impossible_spot_is_explained(actions, board, cause):
    with pytest.raises(InputError, match=cause):
        spot_after(table([200, 200]), actions, parse_cards(board))


@pytest.mark.slow
def test_the_command_draws_a_blueprint_at_its_own_table(tmp_path):
    picture = tmp_path / "chart.svg"
    done = run_arena("chart", SAVED / "blueprint-export.npz", "--position", "sb", "--plot", picture)
    assert "2 players, 6 bb" in done.stdout and "SB first in: bets or raises" in done.stdout
    assert "BB" not in done.stdout and max(map(len, done.stdout.splitlines())) <= 80
    assert "SB first in" in picture.read_text()


@pytest.mark.slow
def test_the_command_queries_one_spot():
    spot = ["--after", "call check 100%", "--board", "Kh8h3c", "--hand", "7s2d"]
    (found,) = arena_json("chart", SAVED / "blueprint.npz", *spot)["spots"]
    assert found["situation"] == "on Kh8h3c after BB bet 2 bb"
    assert found["actions"]["fold"] == found["fold"]["72o"] > 0.9
