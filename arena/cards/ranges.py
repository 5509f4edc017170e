"""Starting hands: the 1,326 combos, their 169 classes, and ranges such as "TT+,AKs:0.5"."""

import re
from functools import lru_cache
from itertools import compress
from typing import TypeAlias

from arena.cards.card import DECK, RANKS, Card, parse_cards
from arena.errors import InputError

Combo: TypeAlias = tuple[Card, Card]

_ACE = 12  # ranks count from 0 for a deuce

COMBOS: tuple[Combo, ...] = tuple((high, low) for high in DECK for low in DECK[:high])
"""Every pair of hole cards, the higher card first, in the order of `combo_index`."""


def combo_index(one: int, other: int) -> int:
    """The place in `COMBOS` of two different cards."""
    high, low = (one, other) if one > other else (other, one)
    return high * (high - 1) // 2 + low


def _cell(high: int, low: int, suited: bool) -> int:
    """The grid cell of two ranks."""
    row, column = (_ACE - high, _ACE - low) if suited else (_ACE - low, _ACE - high)
    return 13 * row + column


def class_of(one: int, other: int) -> int:
    """The place in `CLASSES` of two different cards."""
    high, low = (one, other) if one > other else (other, one)
    return _cell(high >> 2, low >> 2, high & 3 == low & 3)


def _class_name(row: int, column: int) -> str:
    ranks = RANKS[_ACE - min(row, column)] + RANKS[_ACE - max(row, column)]
    if row == column:
        return ranks
    return ranks + ("s" if row < column else "o")


CLASSES: tuple[str, ...] = tuple(_class_name(*divmod(cell, 13)) for cell in range(169))
"""The 13 x 13 grid row by row: aces first, suited hands above the diagonal."""

COMBO_CLASSES: tuple[int, ...] = tuple(class_of(*combo) for combo in COMBOS)
"""The class of each combo."""


def _group_by_class() -> tuple[tuple[int, ...], ...]:
    groups: list[list[int]] = [[] for _ in CLASSES]
    for index, cell in enumerate(COMBO_CLASSES):
        groups[cell].append(index)
    return tuple(map(tuple, groups))


CLASS_COMBOS = _group_by_class()
"""The combos of each class, as places in `COMBOS`: 6 for a pair, 4 suited, 12 offsuit."""

_RANK = "[2-9TJQKA]"
_CARD = f"{_RANK}[CDHS]"
_CLASS = f"({_RANK})({_RANK})([SO]?)"
_TWO_CARDS = re.compile(rf"\b({_CARD})[\s,]+({_CARD})\b")
_EXACT = re.compile(_CARD * 2)
_RUN = re.compile(rf"{_CLASS}(?:(\+)|-{_CLASS})?")
_COLON = re.compile(r"\s*:\s*")
_WEIGHT = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:E-?\d+)?)(%?)", re.ASCII)
_DECIMAL_COMMA = re.compile(r":0,(\d+)(?![^\s,])")
_TEN = re.compile(r"(:[^\s,]*)|10")  # a rank, unless it is inside a weight
_FORMS = "write it like AsKd, QQ, AKs, AKo, AK, TT+, ATs+, A2s-A5s, 76s-T9s, KK:0.5 or random"


@lru_cache(maxsize=256)
def parse_range(text: str) -> tuple[int, ...]:
    """The combos that a range gives any weight, as rising places in `COMBOS`."""
    return tuple(compress(range(len(COMBOS)), parse_weights(text)))


@lru_cache(maxsize=256)
def parse_weights(text: str) -> tuple[float, ...]:
    """The weight, from 0 to 1, that a range such as "AA,KK:0.5" gives each of `COMBOS`.

    Commas or spaces separate the terms. Where terms overlap, the narrowest sets the weight, and
    of equally narrow ones the last.
    """
    plain = _TEN.sub(lambda found: found[1] or "T", _COLON.sub(":", text.upper()))
    terms = _TWO_CARDS.sub(r"\1\2", plain).replace(",", " ").split()
    if not terms:
        raise InputError(f"the range {text!r} is empty: {_FORMS}")
    try:
        if comma := _DECIMAL_COMMA.search(plain):
            raise InputError(
                f"write the weight 0,{comma[1]} as 0.{comma[1]}, or put a space after the comma "
                "if it ends a term"
            )
        weighted = [_read_term(term) for term in terms]
    except InputError as error:
        raise InputError(f"{text!r} is not a hand or range: {error}") from None
    weights = [0.0] * len(COMBOS)
    for combos, weight in sorted(weighted, key=lambda term: -len(term[0])):
        for index in combos:
            weights[index] = weight
    if not any(weights):
        raise InputError(f"the range {text!r} is empty: every weight is 0")
    return tuple(weights)


def _read_term(term: str) -> tuple[list[int], float]:
    hands, colon, written = term.partition(":")
    if not colon:
        return _combos_of(hands), 1.0
    number = _WEIGHT.fullmatch(written)
    if number is None or (weight := float(number[1]) / (100 if number[2] else 1)) > 1:
        raise InputError(f"the weight in {term!r} must be from 0 to 1, like 0.5 or 50%")
    return _combos_of(hands), weight


def _combos_of(term: str) -> list[int]:
    if term == "RANDOM":
        return list(range(len(COMBOS)))
    if _EXACT.fullmatch(term):
        return [combo_index(*parse_cards(term))]
    run = _RUN.fullmatch(term)
    if run is None:
        raise InputError(f"cannot read {term!r}; {_FORMS}")
    suits = run[3] or run[7] or ""  # one end of a run may speak for both, as in AK-87s
    high, low = _ranks(run[1], run[2])
    if high == low and suits == "S":
        raise InputError(f"a pair cannot be suited; write {term[:2]}")
    if run[4]:
        if high - low == 1 and high < _ACE:
            hand, top = RANKS[high] + RANKS[low] + suits.lower(), "AK" + suits.lower()
            raise InputError(
                f"programs read {hand}+ in two ways; write {hand} for that hand alone, "
                f"or {hand}-{top} for the connectors from there up"
            )
        end = (_ACE, _ACE) if high == low else (high, high - 1)
    elif run[5]:
        if run[7] not in ("", suits):
            raise InputError("a run cannot have one end suited and the other offsuit")
        end = _ranks(run[5], run[6])
    else:
        end = high, low
    cells = {
        _cell(*ranks, suited)
        for ranks in _ranks_between((high, low), end)
        for suited in ([suits == "S"] if suits else [True, False])
    }
    return [index for cell in cells for index in CLASS_COMBOS[cell]]


def _ranks(one: str, other: str) -> tuple[int, int]:
    low, high = sorted((RANKS.index(one), RANKS.index(other)))
    return high, low


def _ranks_between(one: tuple[int, int], other: tuple[int, int]) -> list[tuple[int, int]]:
    (high, low), (last_high, last_low) = sorted((one, other))
    kickers = range(low, last_low + 1)
    if high - low == last_high - last_low:
        return [(kicker + high - low, kicker) for kicker in kickers]
    if high == last_high and last_low < high:
        return [(high, kicker) for kicker in kickers]
    raise InputError("the two ends of a run must share their top card (A2s-A5s) or gap (76s-T9s)")
