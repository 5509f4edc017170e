"""A hand's strength in PokerStars' words."""

from collections import Counter

from arena.cards.card import Card

_RANKS = "Deuce Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace"
_NAMES = dict(enumerate(["Ace", *_RANKS.split()], 1))


def describe(cards: tuple[Card, ...]) -> str:
    counts = Counter(card.rank for card in cards)
    groups = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    most, pairs = counts[groups[0]], sorted((r for r in groups[1:] if counts[r] > 1), reverse=True)
    suit, suited = Counter(card.suit for card in cards).most_common(1)[0]
    flush = {card.rank for card in cards if card.suit == suit and suited >= 5}
    if run := _straight(flush):
        return "a Royal Flush" if run == "Ten to Ace" else f"a straight flush, {run}"
    if most == 4:
        return f"four of a kind, {_plural(groups[0])}"
    if most == 3 and pairs:
        return f"a full house, {_plural(groups[0])} full of {_plural(pairs[0])}"
    if flush:
        return f"a flush, {_NAMES[max(flush)]} high"
    if run := _straight(set(counts)):
        return f"a straight, {run}"
    if most == 3:
        return f"three of a kind, {_plural(groups[0])}"
    if pairs:
        return f"two pair, {_plural(groups[0])} and {_plural(pairs[0])}"
    return f"a pair of {_plural(groups[0])}" if most == 2 else f"high card {_NAMES[groups[0]]}"


def _plural(rank: int) -> str:
    return "Sixes" if rank == 6 else f"{_NAMES[rank]}s"


def _straight(ranks: set[int]) -> str:
    ranks = ranks | {1} if 14 in ranks else ranks
    for low in range(10, 0, -1):
        if ranks.issuperset(range(low, low + 5)):
            return f"{_NAMES[low]} to {_NAMES[low + 4]}"
    return ""
