"""Which line-ups a league plays. A new entry adds only line-ups that it is in."""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import combinations, count

from arena.runs.league.totals import LineUp


def secret_number(seed: int, *words: object) -> int:
    """64 bits that depend on the seed and the words, and tell nothing of the seed."""
    key, message = seed.to_bytes(8), json.dumps(words).encode()
    return int.from_bytes(hashlib.blake2b(message, key=key, digest_size=8).digest())


class LineUps:
    """All of them or, if each entry would be in more than `most`, a balanced sample.

    A sample is drawn in rounds. Each puts the entries on a ring, in an order given by a hash of
    each name, and takes every run of neighbours as a line-up.
    """

    def __init__(self, seed: int, players: int, most: int) -> None:
        self.seed, self.players, self.most = seed, players, most

    def _possible(self, names: Collection[str]) -> int:
        return math.comb(len(names) - 1, self.players - 1)

    def is_sampled(self, names: Collection[str]) -> bool:
        return self._possible(names) > self.most

    def of_field(self, names: Collection[str]) -> set[LineUp]:
        if not self.is_sampled(names):
            return set(combinations(sorted(names), self.players))
        rounds = range(math.ceil(self.most / self.players))
        return {line_up for number in rounds for line_up in self._ring(names, number)}

    def topped_up(self, names: Collection[str], known: set[LineUp]) -> set[LineUp]:
        """For a round of the run-off: `known`, and more for any entry that has too few of them."""
        wanted = max(2 * self.players, self.most // 4)
        if self._possible(names) <= wanted:
            return set(combinations(sorted(names), self.players))
        line_ups, tables = set(known), Counter(name for line_up in known for name in line_up)
        for number in count():
            if min(tables[name] for name in names) >= wanted:
                break
            for line_up in self._ring(names, number):
                if line_up not in line_ups and any(tables[name] < wanted for name in line_up):
                    line_ups.add(line_up)
                    tables.update(line_up)
        return line_ups

    def _ring(self, names: Collection[str], number: int) -> Iterator[LineUp]:
        ring = sorted(names, key=lambda name: secret_number(self.seed, "ring", number, name))
        twice = 2 * ring
        return (tuple(sorted(twice[at : at + self.players])) for at in range(len(ring)))
