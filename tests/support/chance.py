"""Makes the seeds that the arena picks for itself the same in every run of the tests."""

import random
import secrets
import sys


def fix_chance(key):
    """From here on, runs without a seed still differ from each other, but follow from `key`."""
    chance = random.Random(key)
    secrets.randbelow, secrets.randbits = chance.randrange, chance.getrandbits
    if simulation := sys.modules.get("arena.simulation.simulation"):  # it draws once, on import
        simulation._gather_entropy()
