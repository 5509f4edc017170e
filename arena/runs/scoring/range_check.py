"""Tests whether agents play as they state, since AIVAT is biased by any difference.

Decisions are sorted into cells by the street, the strength of the hand and the kind of action. If
an agent is true to its word, the times that it took a kind of action less the chances that it
stated are a martingale in each cell. Freedman's inequality bounds how far that strays from zero.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

STREETS = 4
STRENGTHS = 3  # weak, middling and strong hands
KINDS = 5
FOLD, CALL, SMALL_BET, LARGE_BET, ALL_IN = range(KINDS)

FALSE_ALARMS = 0.001  # the chance that an honest agent is doubted in a run
SHARED_DRAWS = 2  # in a duel against a field, an opponent makes each random draw twice
_PARTS = 2**20  # chances are counted in whole parts, so that they add up in any order
_SURPLUS, _VARIANCE = range(2)
_TESTS = (STREETS + 1) * (STRENGTHS + 1) * KINDS  # each cell, and their sums


class RangeCheck:
    def __init__(self, agents: int) -> None:
        self._sums = np.zeros((agents, STREETS, STRENGTHS, KINDS, 2), np.int64)
        self._impossible = np.zeros(agents, np.int64)

    def add(self, agent: int, street: int, strength: int, stated: list[float], taken: int) -> None:
        """One decision, with the stated chance of each kind of action for the hand held."""
        cell = self._sums[agent, street, strength]
        for kind, chance in enumerate(stated):
            cell[kind, _SURPLUS] += round(((kind == taken) - chance) * _PARTS)
            cell[kind, _VARIANCE] += round(max(chance * (1 - chance), 0) * _PARTS)

    def add_impossible(self, agent: int) -> None:
        """An action that the agent said it never takes with its hand."""
        self._impossible[agent] += 1

    def merge(self, other: "RangeCheck") -> None:
        self._sums += other._sums
        self._impossible += other._impossible

    def disagreeing(self) -> list[int]:
        sums = _with_total(_with_total(self._sums, axis=1), axis=2) / _PARTS
        surplus, variance = sums[..., _SURPLUS], sums[..., _VARIANCE] * SHARED_DRAWS
        evidence = math.log(2 * _TESTS / FALSE_ALARMS)
        step = SHARED_DRAWS * evidence / 3
        limit = step + np.sqrt(step**2 + 2 * evidence * variance)
        strayed = (np.abs(surplus) > limit).any(axis=(1, 2, 3))
        return [int(agent) for agent in np.flatnonzero(strayed | (self._impossible > 0))]

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {"sums": self._sums.copy(), "impossible": self._impossible.copy()}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._sums[:], self._impossible[:] = arrays["sums"], arrays["impossible"]


def _with_total(sums: NDArray[np.int64], axis: int) -> NDArray[np.int64]:
    return np.concatenate([sums, sums.sum(axis, keepdims=True)], axis)
