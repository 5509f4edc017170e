"""What some advice won when the bot followed it throughout, on deals that did not suggest it."""

import math
from dataclasses import astuple, dataclass, field
from typing import Any, NamedTuple, Self

from arena.game.state import GameState
from arena.runs.leaks.samples import UNITS_PER_BB, Sums
from arena.simulation.notes import Notes
from arena.stats.intervals import critical_t
from arena.stats.sampling import MIN_STRETCHES
from arena.stats.standing import Interval

EXAMPLES = 3


class NotedHand(NamedTuple):
    final: GameState
    notes: Notes

    def to_json(self) -> list[Any]:
        return [self.final.to_bytes().hex(), self.final.names, list(self.notes.items())]

    @classmethod
    def from_json(cls, saved: list[Any]) -> Self:
        state, names, notes = saved
        return cls(GameState.from_bytes(bytes.fromhex(state)).with_players(names), dict(notes))


class HandPair(NamedTuple):
    """A deal as the bot played it, and as it went with a change."""

    hand_id: int
    seat: int
    turn: int  # where the two part, as a place in `actions`
    usual: NotedHand
    changed: NotedHand

    def to_json(self) -> list[Any]:
        return [self.hand_id, self.seat, self.turn, self.usual.to_json(), self.changed.to_json()]

    @classmethod
    def from_json(cls, saved: list[Any]) -> Self:
        hand_id, seat, turn, usual, changed = saved
        return cls(hand_id, seat, turn, NotedHand.from_json(usual), NotedHand.from_json(changed))


@dataclass
class Gains:
    """Its samples are independent: each is one deal, or with a learner one stretch of deals."""

    sums: Sums = field(default_factory=Sums)
    largest: int = 0  # of the samples, either way
    hands: int = 0
    changed: int = 0  # the hands in which the advice made a difference to an action
    examples: list[HandPair] = field(default_factory=list)

    def add(self, gain: int, hands: int) -> None:
        self.sums.add(gain)
        self.largest = max(self.largest, abs(gain))
        self.hands += hands

    def wants(self, hand_id: int) -> bool:
        """The earliest hands are kept as examples, as the largest would not be typical."""
        return len(self.examples) < EXAMPLES or hand_id < self.examples[-1].hand_id

    def offer(self, example: HandPair) -> None:
        self.examples = sorted([*self.examples, example], key=lambda each: each.hand_id)[:EXAMPLES]

    def merge(self, other: "Gains") -> None:
        self.sums.merge(other.sums)
        self.largest = max(self.largest, other.largest)
        self.hands += other.hands
        self.changed += other.changed
        for example in other.examples:
            self.offer(example)

    @property
    def bb_per_hand(self) -> float:
        return self.sums.total / UNITS_PER_BB / self.hands

    def interval(self, among: int, at_risk_bb: float = 0) -> Interval | None:
        """An interval of `bb_per_hand`. Those of `among` such gains all hold, 95 times in 100.

        A few large pots make up much of a gain, so there is room for one more like the largest, or
        for a loss of `at_risk_bb` that has not come up.
        """
        samples = min(self.sums.count, self.changed)
        if samples < MIN_STRETCHES:
            return None
        rare = max(self.largest, at_risk_bb * UNITS_PER_BB)
        errors = critical_t(0.025 / among, samples - 1)
        margin = errors * math.hypot(self.sums.error, rare) / UNITS_PER_BB / self.hands
        return self.bb_per_hand - margin, self.bb_per_hand + margin

    def to_json(self) -> dict[str, Any]:
        examples = [each.to_json() for each in self.examples]
        return vars(self) | {"sums": astuple(self.sums), "examples": examples}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        examples = [*map(HandPair.from_json, saved["examples"])]
        sums = Sums(*saved["sums"])
        return cls(sums, saved["largest"], saved["hands"], saved["changed"], examples)
