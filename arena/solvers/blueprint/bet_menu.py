"""Which bet sizes the abstract game offers on each street."""

import re
from dataclasses import dataclass

from arena.errors import InputError, did_you_mean

STREET_NAMES = ("preflop", "flop", "turn", "river")
PRESETS = {"default": "20%,33%,52%,100%,2.5x", "fcpa": "100%,r100%", "allin": ""}
PUSH_FOLD = "pushfold"

_SIZE = re.compile(r"(r?)(\d{1,5}(?:\.\d{1,4})?)(%|x|)")
_MOST_SIZES = 9
_DISTINCT = 1.1  # a raise must exceed the next smaller one by this factor to be worth a branch


@dataclass(frozen=True)
class _Sizes:
    bets: tuple[float, ...]  # with nothing owed: percent of the pot
    multiples: tuple[float, ...]  # facing a bet: times that bet
    pot_raises: tuple[float, ...]  # facing a bet: percent of the pot after calling

    def __str__(self) -> str:
        words = [f"{size:g}%" for size in self.bets]
        words += [f"{size:g}x" for size in self.multiples]
        words += [f"r{size:g}%" for size in self.pot_raises]
        return ",".join(words) or "allin"


class BetMenu:
    """Sizes as in "33%,100%,2.5x river=fcpa". Fold, check, call and all-in go without saying.

    `str` gives one spelling for all texts that mean the same.
    """

    def __init__(self, text: str) -> None:
        self.limps = text.strip().lower() != PUSH_FOLD
        terms = re.sub(r"\s*([,=])\s*", r"\1", text.lower()).split() if self.limps else ["allin"]
        chosen: dict[str, _Sizes] = {}
        for term in terms:
            street, _, sizes = term.rpartition("=")
            if street and street not in STREET_NAMES:
                raise InputError(
                    f"{street!r} is not a street; {did_you_mean(street, STREET_NAMES)}"
                )
            if street in chosen:
                raise InputError(
                    f"sizes for {street or 'all streets'} are given twice; join them with commas"
                )
            chosen[street] = _parse_sizes(sizes)
        usual = chosen.get("") or _parse_sizes("default")
        self._streets = [chosen.get(street, usual) for street in STREET_NAMES]

    def __str__(self) -> str:
        if not self.limps:
            return PUSH_FOLD
        usual = max(self._streets, key=self._streets.count)
        named = zip(STREET_NAMES, self._streets, strict=True)
        return " ".join([str(usual), *(f"{name}={own}" for name, own in named if own != usual)])

    def raise_totals(
        self, street: int, pot: int, owed: int, current_bet: int, min_raise: int
    ) -> list[int]:
        """The rising totals on offer, in chips. A size below the minimum raise is lifted to it."""
        sizes = self._streets[street]
        if owed:
            lifts = [current_bet * (multiple - 1) for multiple in sizes.multiples]
            lifts += [(pot + owed) * percent / 100 for percent in sizes.pot_raises]
        else:
            lifts = [pot * percent / 100 for percent in sizes.bets]
        kept: list[int] = []
        for lift in sorted(max(min_raise, round(lift)) for lift in lifts):
            if not kept or lift >= kept[-1] * _DISTINCT:
                kept.append(lift)
        return [current_bet + lift for lift in kept]


def _parse_sizes(text: str) -> _Sizes:
    bets: set[float] = set()
    multiples: set[float] = set()
    pot_raises: set[float] = set()
    words = ",".join(PRESETS.get(word, word) for word in text.split(",")).split(",")
    for word in filter(None, words):
        match = _SIZE.fullmatch(word)
        if not match or (match[1] and match[3] == "x"):
            raise InputError(
                f"{word!r} is not a bet size: write 33% (a bet, of the pot), 2.5x (a raise, times "
                f"the bet), r100% (a raise, of the pot), {', '.join(PRESETS)}, or {PUSH_FOLD} alone"
            )
        size = float(f"{float(match[2]):g}")
        if match[3] == "x" and size < 2:
            raise InputError(f"the raise {word} is below the least there is, 2x")
        if match[3] != "x" and size < 5:
            raise InputError(f"the bet {word} is under 5% of the pot; half the pot is 50%")
        (multiples if match[3] == "x" else pot_raises if match[1] else bets).add(size)
    if max(len(bets), len(multiples) + len(pot_raises)) > _MOST_SIZES:
        raise InputError(f"a street takes at most {_MOST_SIZES} bet sizes and as many raises")
    return _Sizes(tuple(sorted(bets)), tuple(sorted(multiples)), tuple(sorted(pot_raises)))
