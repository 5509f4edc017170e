"""Where a bot's play before the flop differs most from a reference's, in the same spots."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.cards.ranges import CLASSES, COMBO_CLASSES, combo_index
from arena.cards.sizes import MAX_SEATS
from arena.game.records import Kind
from arena.game.state import GameState

CHOICES = ("folds", "calls", "raises")  # a check counts as a call
SITUATIONS = ("first in", "after a limp", "facing a raise", "facing a re-raise")
_NOTHING_OWED = ("BB", "after a limp")
MIN_TIMES = 5
_CERTAIN = 1000  # chances are counted in whole parts, so that they add up in any order
_HANDS_NAMED = 6


@dataclass(frozen=True)
class PreflopDifference:
    position: str
    situation: str
    choice: str
    percent: float  # how often the bot makes that choice there
    reference_percent: float
    times: int  # how often it did so with hands that the reference seldom does it with
    hands: list[str]  # the commonest of those
    reference_choices: dict[str, float]  # in percent, what the reference does with those hands


class PreflopHabits:
    def __init__(self) -> None:
        # The last two axes: the bot or the reference, and the choice.
        shape = MAX_SEATS, len(SITUATIONS), len(CLASSES), 2, len(CHOICES)
        self._counts = np.zeros(shape, np.int64)
        self._names: dict[int, str] = {}

    def add(self, state: GameState, choice: int, reference: Sequence[float]) -> None:
        """One decision, with the reference's chance of each of CHOICES."""
        limped = any(move.kind is Kind.CALL for move in state.actions)
        situation = 1 + min(state.raises, 2) if state.raises else int(limped)
        position, hand = state.position_index(), COMBO_CLASSES[combo_index(*state.hole_cards)]
        self._names[position] = state.position()
        counts = self._counts[position, situation, hand]
        counts[0, choice] += _CERTAIN
        counts[1] += [round(chance * _CERTAIN) for chance in reference]

    def merge(self, other: "PreflopHabits") -> None:
        self._counts += other._counts
        self._names |= other._names

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        names = [self._names.get(position, "") for position in range(len(self._counts))]
        return {"counts": self._counts.copy(), "names": np.array(names)}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._counts[:] = arrays["counts"]
        self._names = {at: name for at, name in enumerate(arrays["names"].tolist()) if name}

    @property
    def agreement(self) -> float | None:
        """The percentage of decisions in which the reference would have chosen alike."""
        own, reference = self._counts[..., 0, :], self._counts[..., 1, :]
        chances = reference / np.maximum(reference.sum(axis=-1, keepdims=True), 1)
        return float(100 * (own * chances).sum() / own.sum()) if own.any() else None

    def differences(self, most: int) -> list[PreflopDifference]:
        """The most frequent first."""
        found = []
        for position, situation, choice in np.ndindex(*self._counts.shape[:2], len(CHOICES)):
            counts = self._counts[position, situation]
            seen, (own, reference) = counts[:, 0].sum(axis=1), counts[:, :, choice].T
            excess = (own - reference) * (own - reference > seen / 2)
            if (times := int(excess.sum()) // _CERTAIN) >= MIN_TIMES:
                commonest = np.argsort(-excess, kind="stable")[:_HANDS_NAMED]
                verbs = _verbs(self._names[position], SITUATIONS[situation])
                instead = counts[excess > 0, 1].sum(axis=0)
                difference = PreflopDifference(
                    position=self._names[position],
                    situation=SITUATIONS[situation],
                    choice=verbs[choice],
                    percent=float(100 * own.sum() / seen.sum()),
                    reference_percent=float(100 * reference.sum() / seen.sum()),
                    times=times,
                    hands=[CLASSES[hand] for hand in sorted(commonest) if excess[hand]],
                    reference_choices=dict(
                        zip(verbs, (100 * instead / instead.sum()).tolist(), strict=True)
                    ),
                )
                found.append(difference)
        return sorted(found, key=lambda difference: -difference.times)[:most]


def _verbs(position: str, situation: str) -> tuple[str, ...]:
    return ("folds", "checks", "raises") if (position, situation) == _NOTHING_OWED else CHOICES
