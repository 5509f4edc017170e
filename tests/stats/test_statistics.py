"""Each statistic against hands worked out by hand, and intervals against known values."""

import numpy as np
import pytest
from support import play, table

from arena import Deal
from arena.agents import ReplayAgent
from arena.stats import intervals, tally
from arena.stats.ledger_builder import LedgerBuilder
from arena.stats.running_totals import RunningTotals

DEAL = Deal(["AsAh", "KsKh", "QsQh"], "2c7d9hJs3d")
NAMES = ["button", "small", "big"]


def ledger_of(*hands):
    statistics = LedgerBuilder()
    for lines in hands:
        statistics.add(play(table(), [*map(ReplayAgent, lines)], deal=DEAL), NAMES)
    return statistics.ledger()


def style(line):
    return (
        *(line.vpip, line.pfr, line.three_bet, line.aggression),
        *(line.cbet, line.went_to_showdown, line.won_at_showdown),
    )


def test_a_three_bet_pot_with_a_continuation_bet():
    ledger = ledger_of([[6, "call", "call"], [18, 20], ["fold"]])
    assert style(ledger["button"]) == (100, 100, None, 0.5, None, 100, 100)
    assert style(ledger["small"]) == (100, 100, 100, None, 100, 100, 0)
    assert style(ledger["big"]) == (0, 0, None, None, None, None, None)
    assert [ledger[name].bb_per_hand for name in NAMES] == [20, -19, -1]
    assert ledger["small"].by_position["SB"].bb_per_hand == -19
    assert ledger["small"].ci95 is None


def test_a_walk_is_no_chance_and_a_donk_bet_takes_the_continuation_bet_away():
    ledger = ledger_of([["fold"], ["fold"], []], [[6, "fold"], ["fold"], ["call", 4]])
    assert style(ledger["big"]) == (100, 0, 0, 1, None, 0, None)
    assert style(ledger["button"]) == (50, 50, None, None, None, 0, None)


def test_statistics_go_by_what_an_action_did_not_by_its_spelling():
    said_plainly = ledger_of([["call"], ["call"], ["call"]])
    said_oddly = ledger_of([[2], [2], ["fold"]])
    assert [*map(style, said_plainly.agents)] == [*map(style, said_oddly.agents)]
    assert [said_oddly[name].corrections for name in NAMES] == [0, 0, 1]


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (5, 2.571), (10, 2.228), (120, 1.980)])
def test_students_t(freedom, t):
    assert intervals.student_t(freedom) == pytest.approx(t, abs=1e-3)


def test_an_interval_takes_one_observation_a_game():
    profit = np.array([4.0, -2, 10, 0, 8, -8])
    sums = intervals.terms(np.full(6, 2.0), profit).sum(0)
    low, high = intervals.interval_of(sums, intervals.spread_of_games(sums).margin(), 1)
    assert (low + high) / 2 == pytest.approx(1)
    assert (high - low) / 2 == pytest.approx(2.5706 * (profit / 2).std(ddof=1) / 6**0.5, rel=1e-3)


def test_running_totals_do_not_depend_on_batches_and_their_curve_is_bounded():
    results = np.random.default_rng(1).normal(0, 1e8, (3000, 2, 3)).round()
    results[..., 0] = 1
    books = []
    for cuts in ([], [1, 2, 399, 400, 1777]):
        books.append(book := RunningTotals(2))
        for batch in np.split(results, cuts):
            book.add(np.zeros((2, tally.COLUMNS)), batch)
    for name, array in books[0].to_arrays().items():
        assert np.array_equal(array, books[1].to_arrays()[name])
    games, real, _ = books[1].curves()
    assert len(games) <= 401
    totals = results[:, 0, 1].cumsum()[games[1:] - 1]
    assert np.array_equal(real[1:, 0], totals / tally.PER_BIG_BLIND)
