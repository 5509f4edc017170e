import random

import pytest
from pokerkit import calculate_icm
from support import arena_json, run_arena

from arena import InputError, icm


def test_the_textbook_example():
    assert icm([5000, 3000, 2000], [50, 30, 20]) == pytest.approx(
        [38.3929, 32.75, 28.8571], abs=1e-4
    )


@pytest.mark.parametrize("players", range(1, 8))
def test_it_agrees_with_pokerkit(players):
    rng = random.Random(players)
    for paid in range(1, players + 1):
        stacks = [rng.randint(1, 9000) for _ in range(players)]
        payouts = sorted((rng.uniform(1, 99) for _ in range(paid)), reverse=True)
        assert icm(stacks, payouts) == pytest.approx(calculate_icm(payouts, stacks), rel=1e-9)


def test_sixteen_players_all_paid():
    payouts = range(16, 0, -1)
    assert icm([7] * 16, payouts) == pytest.approx([8.5] * 16)
    stacks = [10.0**power for power in range(16)]
    # With these payouts a player gets 1, and 1 more for each player whom it outlasts.
    outlasted = [sum(own / (own + other) for other in stacks) + 0.5 for own in stacks]
    assert icm(stacks, payouts) == pytest.approx(outlasted, rel=1e-12)


def test_empty_stacks_share_the_last_places():
    assert icm([0, 300, 0, 100], "50 30 20") == pytest.approx([10, 45, 10, 35])


@pytest.mark.parametrize("stacks", [[], [0, 0], [-1, 5], [float("nan"), 1], [1] * 17, "55", ["5"]])
def test_bad_stacks_are_refused(stacks):
    with pytest.raises(InputError, match="stack"):
        icm(stacks, [1])


def test_the_command_reads_numbers_as_people_type_them():
    printed = arena_json("icm", "5,000", "3k", "2000.0", "--payouts", "50%, 30%, 20%")
    assert printed["equities"] == list(icm([5000, 3000, 2000], [50, 30, 20]))
    assert "38.3929" in run_arena("icm", 5, 3, 2, "--payouts", "50/30/20").stdout
    refused = run_arena("icm", "1.500", 3, "--payouts", 1, status=2)
    assert "ambiguous" in refused.stderr
