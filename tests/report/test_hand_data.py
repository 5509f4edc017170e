"""What the replayer and the live table are given to draw."""

import pytest
from support import table
from support.report_samples import scripted, views_of, wild_hands

from arena import AllIn, Bet, Call, Fold, equity, spot
from arena.game.replay import decisions
from arena.report.amounts import Amounts
from arena.report.hand_data import hand_data

NAMES = ["Ann", "Bob", "Cy", "Di"]
DRY = "2c7d9hJs3s"


def shown(state, amounts=None, **options):
    """Each step's sentence, view and pots, the sentences as plain text."""
    amounts = amounts or Amounts.in_chips(0.01)
    data = hand_data(state, NAMES[: state.seats], amounts, "1", **options)

    def plain(parts):
        return "".join(NAMES[part] if isinstance(part, int) else "".join(part) for part in parts)

    return [
        (plain(step["text"]), view, [plain(pot) for pot in view["pots"]])
        for step, view in zip(data["steps"], views_of(data), strict=True)
    ]


def test_each_pot_shows_who_can_win_it_and_who_did():
    hands, stacks = ["AsAd", "KsKd", "QsQd", "QhQc"], [20, 50, 100, 100]
    steps = shown(scripted(hands, DRY, [AllIn()] * 4, stacks))
    text, view, pots = steps[-2]
    assert text == "River 3s"
    assert pots == [
        "Main pot: 80, which Ann, Bob, Cy or Di can win",
        "Side pot 1: 90, which Bob, Cy or Di can win",
        "Side pot 2: 100, which Cy or Di can win",
    ]
    # Of all 270 in the pots, so that no seat that goes on to win something stands at 0%.
    assert view["equities"] == ["30%", "33%", "19%", "19%"]
    assert steps[-1][2] == [
        "Main pot: 80, won by Ann with a pair, against Bob, Cy and Di",
        "Side pot 1: 90, won by Bob with a pair, against Cy and Di",
        "Side pot 2: 100, split by Cy and Di with a pair",
    ]


def test_a_bet_that_waits_for_an_answer_is_no_side_pot():
    state = scripted(
        ["AsAd", "KsKd", "QsQd"], DRY, [AllIn(), Call(), Call(), Bet(10)], [20, 99, 99]
    )
    waiting = next(step for step in shown(state) if step[0] == "Bob bets 10")
    assert waiting[2] == []
    assert shown(state)[-2][2][1] == "Side pot: 20, which Bob or Cy can win"


def test_rake_is_shown_and_comes_out_of_the_win():
    raked = scripted(["AsAd", "KsKd"], DRY, [AllIn()], rake_percent=5, rake_cap=3)
    text, _, pots = shown(raked)[-1]
    assert (text, pots[1]) == ("Showdown: Ann wins 397.", "Rake: 3")
    recorded = scripted(["AsAd", "KsKd"], DRY, [AllIn()])
    text, _, pots = shown(recorded, Amounts.in_currency("USD"), withheld=[4.5, 0], rake=[4.5, 0])[
        -1
    ]
    assert (text, pots[1]) == ("Showdown: Ann wins $395.50.", "Rake and fees: $4.50")


def test_a_cash_out_is_neither_a_win_nor_rake():
    state = scripted(["AsAd", "KsKd"], DRY, [AllIn()], [20, 20])
    text, view, pots = shown(state, Amounts.in_currency("USD"), withheld=[11.5, -9], rake=[2, 0])[
        -1
    ]
    assert (text, view["stacks"]) == ("Showdown: Ann wins $38.", ["$28.50", "$9"])
    assert pots[1:] == [
        "Rake and fees: $2",
        "Cash-out: $9.50, paid by Ann",
        "Cash-out or bonus: $9, paid to Bob",
    ]


def test_a_board_run_twice_has_a_winner_for_each():
    state = table([50, 50]).advance().deal("KsKd").deal("AsAd").apply(AllIn()).apply(Call())
    *_, (_, view, pots) = shown(state.run_out([DRY, "Kh8d4c5h6h"]))
    assert len(view["boards"]) == 2
    assert pots == [
        "Pot on board 1: 50, won by Ann with a pair, against Bob",
        "Pot on board 2: 50, won by Bob with three of a kind, against Ann",
    ]


def test_equity_is_shown_only_against_known_cards_and_never_after_the_result():
    state = scripted(["AsJd", "Ts9s"], DRY, [])
    steps = shown(state)
    flop = next(view for text, view, _ in steps if text.startswith("Flop"))
    assert flop["equities"] == [f"{share:.0%}" for share in equity(["AsJd", "Ts9s"], DRY[:6])]
    assert steps[-1][1]["equities"] == ["", ""]
    assert not any(any(view["equities"]) for _, view, _ in shown(state.seen_by(0)))


def test_one_bet_is_rounded_in_one_way():
    state = scripted(["AsJd", "Ts9s"], DRY, [Call(), Call(), Bet(2.25), Fold()])
    steps = shown(state, Amounts.in_big_blinds(2))
    text, view, _ = next(step for step in steps if " bets " in step[0])
    amount = text.split()[-1]
    assert amount in ("1.12", "1.13") and view["bets"][1] == f"bet {amount}"
    assert steps[-2][0] == f"Bob takes back {amount}"


@pytest.mark.parametrize(
    ("amounts", "value", "text"),
    [
        (Amounts.in_currency("USD"), -1234.5, "\N{MINUS SIGN}$1,234.50"),
        (Amounts.in_currency("SEK"), 12, "+12 SEK"),
        (Amounts.in_currency(""), 0, "0 chips"),
        (Amounts.in_big_blinds(10), 0.01, "+0.001 bb"),
        (Amounts.in_chips(0.001), 12.345, "+12.345 chips"),
    ],
)
def test_amounts(amounts, value, text):
    assert amounts.signed(value) == text


def test_every_decision_has_a_line_that_rebuilds_it():
    for state, _ in wild_hands(20, 4, seats=(2, 3, 4), seed=9):
        line, rebuilt = "", []
        for step in hand_data(state, NAMES[: state.seats], Amounts("bb"), "1")["steps"]:
            if "spot" in step:
                start, text, end = step["spot"]
                line = line[:start] + text + line[len(line) - end :]
                rebuilt.append(eval(line, {"spot": spot}))
        assert rebuilt == [before.with_hands(state.hands) for before, _ in decisions(state)]


def test_the_last_view_of_any_hand_has_its_stacks_and_winners():
    chips = Amounts.in_chips(0.01)
    for state, _ in wild_hands(40, 4, seats=(2, 3, 4), seed=5):
        view = shown(state)[-1][1]
        assert view["stacks"] == [chips[stack] for stack in state.stacks]
        assert view["winners"] == [won > 0 for won in state.winnings]
