"""From the regrets of abstractions 2 and 3 to the arrays that play it."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from arena._util.archive import Arrays
from arena.cards.ranges import CLASSES
from arena.solvers.blueprint.regrets import Regrets
from arena.solvers.blueprint.settings import Settings
from arena.solvers.blueprint.situations.features import SAVED_FEATURES, Features, TreeSituation
from arena.solvers.blueprint.situations.hand_rows import ROWS_PER_BUCKET
from arena.solvers.blueprint.situations.strategy import RAISE_SIZES
from arena.solvers.blueprint.situations.tree import SituationTree

Floats = NDArray[np.float32]

_LEAST_VISITS = 5000  # a situation with fewer is left to its neighbours, once training is long
_LEAST_SHARE = 0.04  # a rarer action is mostly left over from the first iterations

# Abstraction 3. Spots with fewer visits would double a file, and play no better than others nearby.
_LEAST_VISITS_OF_SPOT = 8 * _LEAST_VISITS
# After the flop, an action that has no regret left keeps this much of its share. Most such actions
# are sampling noise, but a strategy with none of them is easier to read and exploit.
_KEPT_WITHOUT_REGRET = 0.3
_LEAST_OF_LIKELIEST = 0.1
_RIVER = 3


def average_by_situation(
    tree: SituationTree, regrets: Regrets, settings: Settings
) -> tuple[Arrays, int]:
    """The arrays of a `SituationStrategy`, and how many rows they have."""
    tables, buckets = regrets.arrays(), settings.buckets
    least = min(_LEAST_VISITS, regrets.iterations // 100 + 1)
    kept = np.flatnonzero(tables["visits"] >= least).tolist()
    if settings.abstraction > 2:
        visits = {group: int(tables["visits"][group]) for group in kept}
        kept = _in_spots(tree.situations, visits, _LEAST_VISITS_OF_SPOT * least // _LEAST_VISITS)
    features = np.zeros((len(kept), len(Features._fields)), np.uint8)
    prices, calls = np.zeros(len(kept), np.float32), np.zeros(len(kept), np.uint8)
    sizes = np.zeros((len(kept), RAISE_SIZES), np.float32)
    blocks = []
    for place, group in enumerate(kept):
        situation = tree.situations[group]
        features[place] = situation.features
        prices[place] = situation.price
        calls[place] = situation.may_call
        sizes[place, : len(situation.sizes)] = situation.sizes
        if situation.features.street:
            rows, ranked = buckets * ROWS_PER_BUCKET[tables["details"][group]], buckets
        else:
            rows, ranked = len(CLASSES), 1
        start = tables["blocks"][group]
        block = tables["pool"][start : start + rows * 2 * situation.actions]
        regret, sums = block.reshape(rows, 2, situation.actions).transpose(1, 0, 2)
        if settings.abstraction > 2 and situation.features.street:
            sums = _with_less_noise(regret, sums, situation.features, settings.players)
        blocks.append(_shares(regret, sums, ranked))
    arrays: Arrays = {
        "features": features[:, : SAVED_FEATURES[settings.abstraction]].copy(),
        "prices": prices,
        "calls": calls,
        "sizes": sizes,
        "details": tables["details"][kept].astype(np.uint8),
        "visits": tables["visits"][kept],
        "shares": np.concatenate([block.ravel() for block in blocks]),
    }
    return arrays, sum(map(len, blocks))


def _in_spots(situations: list[TreeSituation], visits: dict[int, int], least: int) -> list[int]:
    """The situations of spots with `least` visits, in the order that a `SpotStrategy` needs."""
    spots = {group: situations[group].features._replace(all_in=0, price=0) for group in visits}
    totals = Counter[Features]()
    for group, spot in spots.items():
        totals[spot] += visits[group]
    kept = [group for group, spot in spots.items() if totals[spot] >= least]
    return sorted(kept, key=lambda group: (spots[group], situations[group].price))


def _with_less_noise(regrets: Floats, sums: Floats, at: Features, players: int) -> Floats:
    """Where training is thin, with more seats or with antes, the likelier actions also gain."""
    weights: Floats = np.where(regrets > 0, sums, sums * np.float32(_KEPT_WITHOUT_REGRET))
    likeliest = weights.max(axis=1, keepdims=True)
    weights /= np.where(likeliest > 0, likeliest, 1)
    if players > 2 or (at.antes and at.street < _RIVER):
        weights *= weights * weights
    elif at.antes:  # any more, and it bluffs so seldom that folding beats it
        weights *= np.sqrt(np.sqrt(weights))
    weights[weights < _LEAST_OF_LIKELIEST] = 0
    return weights


def _shares(regrets: Floats, sums: Floats, ranked: int) -> NDArray[np.uint8]:
    """Shares of 255, given rows in runs of `ranked` that go from weak to strong.

    Regrets stand in until a row has an average. An unreached row plays as the next weaker one,
    and the weakest checks or folds.
    """
    weights = np.where(sums.any(axis=1, keepdims=True), sums, np.maximum(regrets, 0))
    weakest = weights[::ranked]
    weakest[~weakest.any(axis=1), 0] = 1
    reached_rows = np.where(weights.any(axis=1), np.arange(len(weights)), 0)
    weights = weights[np.maximum.accumulate(reached_rows)]
    weights[weights < _LEAST_SHARE * weights.sum(axis=1, keepdims=True)] = 0
    shares: NDArray[np.uint8] = np.rint(weights / weights.sum(axis=1, keepdims=True) * 255)
    return shares.astype(np.uint8)
