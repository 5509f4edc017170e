import numpy as np
import pytest

from arena.runs.duel.fixed_length import PairedInterval
from arena.runs.duel.sequential import ConfidenceSequence


def covers(differences, truth=0):
    low, high = differences.interval
    return low < truth < high


def ever_misses(batches, bound, truth=0):
    sequence = ConfidenceSequence(bound)
    for batch in batches:
        sequence.add(batch)
        if not covers(sequence, truth):
            return True
    return False


def rare_losses(rng, shape, loss, chance):
    """Their mean is zero."""
    return np.where(rng.random(shape) < chance, -loss, loss * chance / (1 - chance))


def test_watching_the_interval_all_the_time_rarely_gives_a_false_verdict():
    rng, ours, naive = np.random.default_rng(1), 0, 0
    for _ in range(100):
        games = rng.choice([0.0, 1, -1, 60, -60], (60, 100), p=[0.5, 0.2, 0.2, 0.05, 0.05])
        ours += ever_misses(games, bound=60)
        naive += any(games.sum(1).cumsum() ** 2 > 1.96**2 * (games**2).sum(1).cumsum())
    assert ours <= 0.05 * 100 < naive / 3


@pytest.mark.parametrize("sign", [1, -1])
def test_rare_results_at_the_bound_do_not_fool_the_sequence(sign):
    rng = np.random.default_rng(2)
    runs = [sign * rare_losses(rng, (12, 100), 100, 0.01) for _ in range(300)]
    assert sum(ever_misses(run + 0.3, 100, truth=0.3) for run in runs) <= 0.025 * 300


def test_without_noise_the_sequence_is_nearly_as_narrow_as_any_can_be():
    """A result at the bound that comes 3.7 times on average is missed in 2.5% of runs."""
    sequence = ConfidenceSequence(bound=1)
    sequence.add(np.zeros(1000))
    assert 3.7 < 1000 * sequence.interval[1] < 4.3


@pytest.mark.parametrize("kind", [ConfidenceSequence, PairedInterval])
def test_batches_and_a_checkpoint_change_nothing(kind):
    games = np.random.default_rng(3).normal(0.1, 9, 1000)
    whole, first, resumed = kind(100), kind(100), kind(100)
    whole.add(games)
    first.add(games[:337])
    resumed.restore(first.to_arrays())
    resumed.add(games[337:])
    assert resumed.interval == whole.interval


def test_with_enough_games_the_fixed_interval_is_students():
    games = np.tile([-8.0, 1, 2, 11], 2500)
    paired = PairedInterval(rare=50)
    paired.add(games)
    margin = 1.9602 * games.std(ddof=1) / 100
    assert paired.interval == pytest.approx((1.5 - margin, 1.5 + margin), abs=1e-5)


@pytest.mark.parametrize("expected_losses", [2, 4, 10, 30])
def test_rare_losses_do_not_fool_the_fixed_interval(expected_losses):
    rng, misses = np.random.default_rng(4), 0
    for _ in range(1000):
        paired = PairedInterval(rare=100)
        paired.add(rare_losses(rng, 500, 100, expected_losses / 500))
        misses += not covers(paired)
    assert misses <= 50
