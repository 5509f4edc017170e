"""Bet sizes, and the notation of `--bets` that lists them."""

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from arena.errors import InputError
from arena.game.records import STREET_NAMES, parse_street

PRESETS = {"default": "20%,33%,52%,100%,2.5x", "fcpa": "100%,r100%", "allin": ""}

_SIZE = re.compile(r"(?P<raise>r?)(?P<number>\d{1,5}(?:\.\d{1,4})?)(?P<unit>%|x|)")


class Basis(IntEnum):
    """What a size's number measures. The last three are rs-poker's."""

    POT = 0  # raise by this percentage of the pot after calling
    BET = 1  # raise to this multiple of the bet
    RAISE_MULT = 2  # raise by this multiple of the minimum raise
    POT_MULT = 3  # raise by this multiple of the pot before calling
    SETUP_SHOVE = 4  # leave about a pot-sized all-in behind; the number is not used


class Size(NamedTuple):
    basis: Basis
    number: float
    as_bet: bool = True  # offered when nothing is owed
    as_raise: bool = True  # offered when facing a bet

    def __str__(self) -> str:
        if self.basis is Basis.POT:
            return f"{self.number:g}%" if self.as_bet else f"r{self.number:g}%"
        if self.basis is Basis.BET:
            return f"{self.number:g}x"
        return f"{self.number:g} {self.basis.name.lower()}"


def parse_size(word: str) -> Size:
    match = _SIZE.fullmatch(word)
    if not match or (match["raise"] and match["unit"] == "x"):
        raise InputError(
            f"{word!r} is not a bet size: write 33% (a bet, of the pot), 2.5x (a raise, times "
            f"the bet), r100% (a raise, of the pot), or one of {', '.join(PRESETS)}"
        )
    number = float(f"{float(match['number']):g}")
    if match["unit"] == "x":
        if number < 2:
            raise InputError(f"the raise {word} is below the minimum, 2x")
        return Size(Basis.BET, number, as_bet=False)
    if number < 5:
        raise InputError(f"the bet {word} is under 5% of the pot; half the pot is 50%")
    return Size(Basis.POT, number, as_bet=not match["raise"], as_raise=bool(match["raise"]))


def parse_sizes(text: str) -> dict[Size, set[int]]:
    """The sizes of a text such as "33%,100%,2.5x river=fcpa", as ordered, and their streets."""
    if not isinstance(text, str):
        raise InputError(f'bet sizes are a text such as "50%,100%,2.5x", not {text!r}')
    lists: dict[str, str] = {}
    for term in re.sub(r"\s*([,=])\s*", r"\1", text.lower()).split():
        street, _, words = term.rpartition("=")
        if street:
            parse_street(street)
        if street in lists:
            raise InputError(
                f"sizes for {street or 'all streets'} are given twice; join them with commas"
            )
        lists[street] = words
    lists.setdefault("", "default")
    owners = [name if name in lists else "" for name in STREET_NAMES]
    sizes: dict[Size, set[int]] = {}
    for name, words in lists.items():
        streets = {street for street, owner in enumerate(owners) if owner == name}
        expanded = ",".join(PRESETS.get(word, word) for word in words.split(","))
        for size in map(parse_size, filter(None, expanded.split(","))):
            if streets:
                sizes.setdefault(size, set()).update(streets)
    return sizes


def format_sizes(streets: Iterable[Iterable[Size]]) -> str:
    """One spelling for all texts that offer the same sizes on each street, in whatever order."""

    def spell(sizes: Iterable[Size]) -> str:
        ordered = sorted(sizes, key=lambda size: (size.as_raise, -size.basis, size.number))
        return ",".join(map(str, ordered)) or "allin"

    lists = [spell(sizes) for sizes in streets]
    usual = max(lists, key=lists.count)
    named = zip(STREET_NAMES, lists, strict=True)
    return " ".join([usual, *(f"{name}={own}" for name, own in named if own != usual)])
