"""Bytes to the options of `Tables` and its actions, which are refused or agree with GameState."""

import numpy as np

from arena import InputError, Tables

from .play import CAPS, Choices
from .table_checker import TableChecker

MENUS = ("50%,100%,2.5x", "allin", "fcpa", "5%,6%,2x,r5%,99999%", "33% turn=r50%,3x river=fcpa")
COUNT = 2


def options_from(choices):
    chip, small_blind = choices.pick((1, 0.01, 0.25, 5)), choices.below(4)
    big_blind, low = small_blind + choices.below(4), choices.amount(0.1)
    options = {
        "seats": 1 + choices.below(17),
        "stack_bb": (low, low + choices.below(2) * choices.amount(0.2)),
        "bets": choices.pick(MENUS),
        "small_blind": small_blind * chip,
        "big_blind": big_blind * chip,
        "max_raises": choices.pick(CAPS),
        "chip": chip,
        "hand_strength": choices.below(2),
        "seed": choices.below(256),
    }
    for name in ("ante", "big_blind_ante", "straddle", "rake_percent", "rake_cap"):
        if choices.below(4) == 3:
            options[name] = choices.below(12) * chip
    return options


def check(data):
    choices = Choices(data)
    try:
        tables = Tables(COUNT, **options_from(choices))
    except InputError:
        return
    checker = TableChecker(tables)
    while choices.tell() < len(data):
        masks, limits = checker.shown.masks, tables.bet_limits()
        actions = [choices.pick([*np.flatnonzero(mask)] * 8 + [-1, 0, 2, 99]) for mask in masks]
        amounts = [choices.pick([0] * 6 + [*pair, choices.amount(0.25)]) for pair in limits]
        legal = [0 <= a < len(mask) and mask[a] for a, mask in zip(actions, masks, strict=True)]
        try:
            checker.step(actions, amounts)
        except InputError:
            within = (x == 0 or a <= x <= b for x, (a, b) in zip(amounts, limits, strict=True))
            assert not (all(legal) and all(within))
            assert [tables.state(index) for index in range(COUNT)] == checker.states
        else:
            assert all(legal)
