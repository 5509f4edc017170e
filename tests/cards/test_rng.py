from random import Random

import pytest

from arena.cards.rng import Rng


@pytest.mark.parametrize("weights", [[0.2, 0.0, 0.5], [0.0, 0.0, 3.0], [1, 2, 3], [2.0, -1.0, 1.0]])
def test_choices_draws_as_the_standard_library_does(weights):
    ours, theirs = Rng(1), Rng(1)
    for _ in range(200):
        assert ours.choices("abc", weights) == Random.choices(theirs, "abc", weights)


@pytest.mark.parametrize("weights", [[0.0, 0.0], [1.0], [1.0, float("inf")], [float("nan"), 1.0]])
def test_choices_refuses_bad_weights(weights):
    with pytest.raises(ValueError):
        Rng(1).choices("ab", weights)
