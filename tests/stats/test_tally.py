import math

import pytest
from support import play, table

from arena import Agent, Correction, Deal
from arena.agents import ReplayAgent
from arena.stats import tally
from arena.stats.tally import Tally

DEAL = Deal(["AsAd", "KsKd", "QsQd"], "3c8d9h2c4s")


def hand(*scripts, **options):
    agents = [each if isinstance(each, Agent) else ReplayAgent(each) for each in scripts]
    return play(table([40, 100, 900], **options), agents, deal=DEAL)


def test_a_big_pot_is_half_of_the_second_deepest_stack():
    counted = Tally(3, 2, False)
    counted.add(hand(["all_in"], ["call"], ["call"]), (0, 1, 2), 0, 0)  # +80, -40, -40
    counted.add(hand(["fold"], [50], ["call"]), (0, 1, 2), 1, 0)  # 0, +50, -50
    assert counted.counts[:, tally.BIG_POTS].tolist() == [1, 1, 1]


def test_answers_errors_and_the_first_hand_of_each_correction():
    counted, final = Tally(3, 9, False), hand([3], Agent(), [])
    for hand_id in (7, 4, 8):
        counted.add(final, (0, 1, 2), hand_id, 0)
    columns = counted.counts[:, [tally.ANSWERS, tally.CORRECTIONS, tally.ERRORS]]
    assert columns.tolist() == [[3, 3, 0], [0, 0, 3], [0, 0, 0]]
    too_small = [None, *Correction].index(Correction.BELOW_MIN_RAISE)
    assert counted.corrections[:, too_small].tolist() == [[3, 4], [0, math.inf], [0, math.inf]]


def test_rake_is_counted_for_the_seat_that_won_the_pot():
    counted, final = Tally(3, 2, False), hand(["all_in"], ["call"], ["call"], rake_percent=5)
    counted.add(final, (2, 1, 0), 0, 0)
    counted.add(final, (2, 1, 0), 1, 0, rake=[0.5, 0, 0])
    amounts = counted.counts[:, [tally.RAKE, tally.PROFIT]] / tally.PER_AMOUNT
    assert amounts.tolist() == [[0, -80], [0, -80], [12.5, 147.5]]


def test_groups_go_round_their_lanes():
    counted, final = Tally(3, 2, False, seatings=6), hand(["fold"], ["fold"], [])
    counted.add_up_groups([0, 2], group_size=2, rows=4, lanes=2)
    for hand_id in range(12):
        counted.add(final, (0, 1, 2), hand_id, 0)
    assert counted.group_results[:, 0, 0].tolist() == [4, 2, 4, 2]


def test_nothing_is_counted_outside_the_arrays():
    counted, final = Tally(3, 2, False), hand(["fold"], ["fold"], [])
    for agents, hand_id in [((0, 1, 3), 0), ((0, 1, -1), 0), ((0, 1, 2), 2), ((0, 1, 2), -1)]:
        with pytest.raises(IndexError):
            counted.add(final, agents, hand_id, 0)
    with pytest.raises(ValueError, match="within the rows"):
        counted.add_up_groups([0, 2], 1, 2)
    assert not counted.counts.any()
