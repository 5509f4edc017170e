import pytest
from support import table

from arena import InputError, equity, parse_cards
from arena.agents.charts import Charts, PreflopConfig
from arena.cards.equity import measure_equity
from arena.cards.ranges import combo_index, parse_range, parse_weights


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("AA,KK:0.5", {"AsAh": 1, "KsKh": 0.5, "QsQh": 0}),
        ("kk : 50%\r\nAsKd:.25", {"KsKh": 0.5, "AsKd": 0.25, "AdKs": 0}),
        ("1010:0.10, As Kd:1e-2", {"TsTh": 0.1, "AsKd": 0.01}),
        ("AA:0, 22+:0.5,KsKh", {"AsAh": 0, "KsKd": 0.5, "KsKh": 1}),
        ("KK:0.5,KK:0.75", {"KsKh": 0.75}),
    ],
)
def test_weights(text, weights):
    read = parse_weights(text)
    assert {hand: read[combo_index(*parse_cards(hand))] for hand in weights} == weights


def test_a_suffix_on_one_end_holds_for_the_run():
    assert parse_range("AK-87s") == parse_range("AKs,KQs,QJs,JTs,T9s,98s,87s")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("KK:2", "from 0 to 1"),
        ("KK:-1", "from 0 to 1"),
        ("KK:nan", "from 0 to 1"),
        ("KK:", "from 0 to 1"),
        ("KK:0,5", "as 0.5"),
        ("KK:0", "every weight is 0"),
    ],
)
def test_bad_weights_are_explained(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_weights(text)


def test_weights_do_not_change_the_count_of_deals():
    assert measure_equity(["AA:0.5,KK", "QQ"], "2c3d8h9s").deals == 12 * 6 * 44


def test_a_range_that_the_board_empties_is_named():
    with pytest.raises(InputError, match=r"AA:0\.5"):
        equity(["AA:0.5", "KK"], "AsAhAd")


def test_a_weight_in_a_chart_scales_its_frequencies():
    chart = {"AA,KK:0.5": {"raise": 0.5, "call": 0.25}}
    charts = Charts(PreflopConfig(positions=[{"rfi": chart}]))
    state = table((100, 100)).advance().deal(None).deal(None)
    assert charts.advice(state.with_hands({state.to_act: "AsAh"})) == (0.5, 0.25)
    assert charts.advice(state.with_hands({state.to_act: "KsKh"})) == (0.25, 0.125)
