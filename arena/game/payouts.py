"""A tournament's prizes, first place first."""

import math
import re
from collections.abc import Iterable, Mapping
from itertools import pairwise

from arena._util.numbers import real_number
from arena.errors import InputError, InputTypeError

_AMOUNT = re.compile(r"[$€£]?(\d{1,15}(?:\.\d{0,15})?|\.\d{1,15})%?")


def usual_payouts(players: int) -> tuple[float, ...]:
    if players <= 3:
        return (100,)
    if players <= 6:
        return (65, 35)
    return (50, 30, 20)


def read_payouts(given: str | Iterable[float], players: int) -> tuple[float, ...]:
    """Checked prizes, from numbers or from a text such as "50,30,20"."""
    if isinstance(given, str):
        given = map(_read_amount, re.split(r"\s*[,/;]\s*|\s+", given.strip().rstrip(",")))
    elif isinstance(given, bytes | Mapping) or not isinstance(given, Iterable):
        raise InputTypeError(f"--payouts is a list of prizes, such as 50,30,20, not {given!r:.60}")
    payouts = tuple(float(real_number("a payout", amount)) for amount in given)
    if not all(0 <= amount < 1e18 for amount in payouts) or not math.fsum(payouts):
        raise InputError("--payouts must be amounts from 0, of which at least one is above 0")
    if len(payouts) > players:
        raise InputError(f"--payouts has {len(payouts)} prizes, but there are {players} players")
    for earlier, later in pairwise(payouts):
        if later > earlier:
            raise InputError(
                f"--payouts has {later:g} after {earlier:g}: write first place first, and no "
                "comma within an amount"
            )
    return payouts


def _read_amount(text: str) -> float:
    if re.match(r"0\d", text):
        raise InputError(f'--payouts has "{text:.60}": a comma separates prizes, not thousands')
    if not (found := _AMOUNT.fullmatch(text)):
        raise InputError(f'--payouts has "{text:.60}", which is no amount: write it as 50,30,20')
    return float(found[1])
