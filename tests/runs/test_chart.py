import anyio
import pytest
from support import SAVED, arena_json, run_arena, table

from arena import Agent, Bet, Call, Fold, InputError, RunError, load_agent, parse_cards
from arena.cards.ranges import CLASSES
from arena.runs.chart import draw_charts, first_in_spots, spot_after


class Positional(Agent):
    async def act(self, hand_id, state):
        one, other = state.hole_cards
        if one.rank == other.rank:
            return Bet(3 * state.current_bet)
        return Call() if state.position() == "BTN" and one.suit == other.suit else Fold()


def charts(agent, spots, hands="random", samples=1):
    return anyio.run(draw_charts, agent, spots, hands, samples, 1)


def test_any_agent_is_charted_by_position():
    button, small, limped, raised = charts(Positional(), first_in_spots(table([200] * 3)))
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
    agent = load_agent({"type": "random", "percent_fold": [0.25]})
    (chart,) = charts(agent, [spot_after(table(), "", ())], "AA", samples=2000)
    assert chart.overall["fold"] == pytest.approx(0.25, abs=0.04)
    assert chart.by_class["fold"][0] == pytest.approx(chart.overall["fold"])


def test_an_agent_that_fails_is_not_charted_as_folding():
    class Broken(Agent):
        async def act(self, hand_id, state):
            raise KeyError("plan")

    with pytest.raises(RunError, match="Broken failed to act 6 times, first with KeyError"):
        charts(Broken(), [spot_after(table(), "", ())], "AA")


@pytest.mark.parametrize(
    ("actions", "board", "cause"),
    [
        ("fold", "", "the betting is over"),
        ("allin call", "", "the betting is over"),
        ("call check", "", "--board needs 3 cards"),
        ("call", "Kh8h3c", "reach only the preflop"),
        ("check", "", "cannot check"),
        ("1.2", "", "raised less than the minimum"),
        ("dance", "", "not an action"),
    ],
)
def test_an_impossible_spot_is_explained(actions, board, cause):
    with pytest.raises(InputError, match=cause):
        spot_after(table([200, 200]), actions, parse_cards(board))


def test_the_command_draws_a_blueprint_at_its_own_table(tmp_path):
    picture = tmp_path / "chart.svg"
    done = run_arena("chart", SAVED / "blueprint-export.npz", "--position", "sb", "--plot", picture)
    assert "2 players, 6 bb" in done.stdout and "SB first in: bets or raises" in done.stdout
    assert "BB" not in done.stdout and max(map(len, done.stdout.splitlines())) <= 80
    assert "SB first in" in picture.read_text()


def test_the_command_queries_one_spot():
    spot = ["--after", "call check 100%", "--board", "Kh8h3c", "--hand", "7s2d"]
    (found,) = arena_json("chart", SAVED / "blueprint.npz", *spot)["spots"]
    assert found["situation"] == "on Kh8h3c after BB bet 2 bb"
    assert found["actions"]["fold"] == found["fold"]["72o"] > 0.9
