"""The share of the pot that each hand or range wins when all go to showdown."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from arena.cards.card import Card, Cards, format_cards, parse_cards
from arena.cards.ranges import COMBOS, parse_range, parse_weights
from arena.cards.rng import fresh_seed
from arena.cards.showdowns import Holdings, Showdowns
from arena.cards.sizes import MAX_SEATS
from arena.errors import InputError

DEFAULT_TRIALS = 2_000_000
MAX_TRIALS = 10**12
# Limits on enumeration, in hands to rank: about a second unasked, about an hour on request.
QUICK_ENUMERATION = 300_000_000
MAX_ENUMERATION = 10**12


@dataclass(frozen=True, slots=True)
class EquityResult:
    """Fractions from 0 to 1, one for each player."""

    equities: list[float]
    wins: list[float]
    ties: list[float]
    margins: list[float]
    """Half the width of a 95% interval around each equity; 0 when it is exact."""
    deals: int
    seed: int | None
    """None when every deal was counted."""


def equity(
    hands: Iterable[Cards],
    board: Cards = (),
    *,
    trials: int | None = None,
    exact: bool = False,
    seed: int | None = None,
) -> list[float]:
    """Each player's share of the pot, for 2 to 16 hands ("AsKd") or ranges ("QQ+,AKs:0.5").

    Every deal is counted when that is quick, or when `exact` asks for it. Otherwise, or when
    `trials` is given, deals are sampled, and the same `seed` gives the same answer.
    """
    return measure_equity(hands, board, trials=trials, exact=exact, seed=seed).equities


def measure_equity(
    hands: Iterable[Cards],
    board: Cards = (),
    *,
    trials: int | None = None,
    exact: bool = False,
    seed: int | None = None,
) -> EquityResult:
    """`equity`, with the wins, the ties and how they were counted."""
    if isinstance(hands, str):
        raise InputError(f'give a list with one hand for each player, like [{hands!r}, "random"]')
    names = tuple(
        hand if isinstance(hand, str) else format_cards(parse_cards(hand)) for hand in hands
    )
    board_cards = parse_cards(board)
    holdings, work = _prepare(names, board_cards)
    _check_method(trials, exact, work)
    showdowns = Showdowns(holdings, board_cards)
    if exact or (trials is None and work <= QUICK_ENUMERATION):
        seed = None
        showdowns.enumerate()
        dealt = True
    else:
        seed = fresh_seed() if seed is None else seed
        trials = trials or DEFAULT_TRIALS
        dealt = showdowns.sample(trials, seed)
    weight, squared_weights, players = showdowns.totals()
    if not dealt or not weight:
        raise InputError(f"found no way to deal {' and '.join(names)} from one deck")
    equities = [share / weight for share, _, _ in players]
    # A share lies in 0..1, so its variance is at most that of a coin with the same mean.
    spread = 1.96 * math.sqrt(squared_weights) / weight
    return EquityResult(
        equities=equities,
        wins=[wins / weight for _, wins, _ in players],
        ties=[ties / weight for _, _, ties in players],
        margins=[spread * math.sqrt(abs(share * (1 - share))) for share in equities],
        deals=showdowns.deals,
        seed=seed,
    )


def _check_method(trials: int | None, exact: bool, work: int) -> None:
    if trials is not None and exact:
        raise InputError("ask for an exact answer or for a number of trials, not both")
    if trials is not None and not 1 <= trials <= MAX_TRIALS:
        raise InputError(f"trials must be from 1 to {MAX_TRIALS:,}, not {trials}")
    if exact and work > MAX_ENUMERATION:
        raise InputError(f"an exact answer means ranking up to {work:.0e} hands; sample instead")


@lru_cache(maxsize=256)
def _holdings(name: str) -> Holdings:
    return Holdings([COMBOS[at] for at in parse_range(name)], filter(None, parse_weights(name)))


@lru_cache(maxsize=16)
def _prepare(names: tuple[str, ...], board: tuple[Card, ...]) -> tuple[list[Holdings], int]:
    """Check a question. Return the holdings, and a bound on the hands that enumeration ranks."""
    if not 2 <= len(names) <= MAX_SEATS:
        raise InputError(f"equity needs 2 to {MAX_SEATS} hands or ranges, not {len(names)}")
    if len(board) > 5:
        raise InputError(f"a board has at most five cards, not {len(board)}")
    holdings = [_holdings(name) for name in names]
    known = list(board)
    for name, held in zip(names, holdings, strict=True):
        if held.size == 1:
            known += COMBOS[parse_range(name)[0]]
    parse_cards(known)  # names a card that appears twice
    work = len(names) * math.comb(52 - len(board) - 2 * len(names), 5 - len(board))
    for name, held in zip(names, holdings, strict=True):
        if held.size > 1:
            possible = held.count_beside(known)
            if not possible:
                raise InputError(f"every hand in {name!r} needs a card of {format_cards(known)}")
            work *= possible
    return holdings, work
