from collections import Counter, defaultdict
from itertools import permutations

import pytest

from arena import InputError, compare
from arena.game.stakes import Stakes
from arena.runs.schedule import Deals, EverySeating, SampledSeatings
from arena.runs.stretches import GROWING


def seatings_by_deal(agents, players, deals):
    stakes = Stakes(min_players=players, max_players=players)
    schedule = EverySeating(agents, stakes, 1, 7, None, Deals.chosen(deals, players))
    found = defaultdict(list)
    for _, seating, _, seed in next(iter(schedule.sessions(range(schedule.units), 1))):
        found[seed].append(seating)
    return list(found.values())


@pytest.mark.parametrize(
    ("players", "deals", "sharing"),
    [(3, None, 6), (4, None, 4), (4, "lineup", 24), (3, "rotation", 3), (3, "fresh", 1)],
)
def test_every_ordered_seating_is_played_however_deals_are_shared(players, deals, sharing):
    groups = seatings_by_deal(5, players, deals)
    assert {len(group) for group in groups} == {sharing}
    played = sorted(seating for group in groups for seating in group)
    assert played == sorted(permutations(range(5), players))


def test_in_a_rotation_every_agent_holds_every_seats_cards_once():
    for group in seatings_by_deal(6, 6, None):
        held = Counter(place for seating in group for place in enumerate(seating))
        assert len(held) == 36 and set(held.values()) == {1}


def test_stretches_are_cut_alike_however_long_the_run():
    starts = [GROWING.start_of(index) for index in range(19)]
    assert starts[:6] + starts[-3:] == [0, 50, 100, 150, 200, 300, 2000, 2500, 3000]
    for index, start in enumerate(starts[1:]):
        assert (GROWING.index_of(start - 1), GROWING.index_of(start)) == (index, index + 1)


def test_an_unknown_way_to_deal_is_refused():
    with pytest.raises(InputError, match='did you mean "rotation"'):
        compare("@calling", "@folding", deals="rotations")


@pytest.mark.parametrize(("as_in_version_1", "share"), [(False, 0.2), (True, 1)])
def test_sampled_line_ups_of_one_stretch_have_neighbours_of_their_own(as_in_version_1, share):
    stakes = Stakes(min_players=6, max_players=6)
    schedule = SampledSeatings(7, stakes, 50, 7, GROWING, Deals.ROTATION, 6000)
    if as_in_version_1:
        schedule.reorders_repeats = False
    line_ups = [schedule.group(0, index)[0] for index in range(schedule.groups)]
    pairs = list(zip(line_ups[::2], line_ups[1::2], strict=True))
    assert all(len({*one, *other}) == 7 for one, other in pairs)
    kept = [other[(other.index(one[0]) + 1) % 6] == one[1] for one, other in pairs]
    assert sum(kept) / len(kept) == pytest.approx(share, abs=0.06)
