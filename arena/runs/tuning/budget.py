"""Shares `--max-hands` among the parts of a tuning. The shares never depend on any result."""

import math
from dataclasses import dataclass

from arena.errors import InputError
from arena.runs.tuning.parameters import Parameter
from arena.stats.sampling import MIN_STRETCHES

TEST_SHARE = 0.15  # for the tuned values and the starting ones together
PROBE_SHARE = 0.10
CHECK_SHARE, CHECK_HANDS = 0.01, 200  # a check of whether values play gets the lesser
FINALISTS = 3
FEWEST_ROUNDS = 3
BASE_POPULATION, MAX_POPULATION = 10, 32  # above CMA-ES's usual, as the scores are noisy


@dataclass(frozen=True, kw_only=True)
class Budget:
    """It counts in blocks: one game in all seatings, or with a stateful agent one stretch."""

    block_hands: int
    population: int  # the candidates of a round
    rounds: int
    check_blocks: int  # this and the next two are for each candidate
    round_blocks: int
    test_blocks: int
    probe_blocks: int  # for all probes together

    @property
    def hands(self) -> int:
        checks = (1 + FINALISTS) * self.check_blocks
        search = self.rounds * self.population * self.round_blocks
        return self.block_hands * (checks + search + 2 * self.test_blocks + self.probe_blocks)


def share_out(
    max_hands: int, block_hands: int, parameters: list[Parameter], is_stateful: bool
) -> Budget:
    """Each part gets the least that it needs, and its share of what is left."""
    dimensions = sum(each.range.dimensions for each in parameters)
    population = min(BASE_POPULATION + dimensions, MAX_POPULATION)
    checks = 1 + FINALISTS  # of the starting values too
    # The tuned values, and each parameter at its extremes and at its start.
    probes = 1 + sum(len(each.range.extremes) + 1 for each in parameters)
    least = checks + FEWEST_ROUNDS * population + 2 * MIN_STRETCHES + probes
    blocks = max_hands // block_hands
    if blocks < least:
        advice = ", or a shorter --stretch" if is_stateful else ""
        raise InputError(
            f"this search needs --max-hands of at least {least * block_hands:,}{advice}"
        )

    spare = blocks - least
    check_blocks = min(1 + int(spare * CHECK_SHARE / checks), math.ceil(CHECK_HANDS / block_hands))
    probe_blocks = probes + int(spare * PROBE_SHARE)
    left = blocks - checks * check_blocks - probe_blocks
    search = (left - 2 * MIN_STRETCHES - int(spare * TEST_SHARE)) // population
    # More hands buy both more rounds and surer ones: 36 rounds for six numbers and a million.
    wanted_rounds = max(round(math.cbrt(search * block_hands)), FEWEST_ROUNDS)
    round_blocks = max(search // wanted_rounds, 1)
    rounds = search // round_blocks
    return Budget(
        block_hands=block_hands,
        population=population,
        rounds=rounds,
        check_blocks=check_blocks,
        round_blocks=round_blocks,
        test_blocks=(left - rounds * population * round_blocks) // 2,
        probe_blocks=probe_blocks,
    )
