"""Bytes as cards and as ranges, through the parsers and on into the evaluator and equity."""

from contextlib import suppress

from arena import InputError, evaluate, parse_cards
from arena.cards.card import format_cards
from arena.cards.equity import equity
from arena.cards.ranges import COMBOS, parse_range
from arena.cards.unknown import equity_vs_unknown


def check(data):
    board, *hands = data.decode(errors="surrogateescape").split("|")
    for cards in (board, data):
        check_cards(cards)
    for hand in hands:
        check_range(hand)
    with suppress(InputError):  # many clashing ranges take a minute to deal once instrumented
        assert abs(sum(equity(hands[:4], board, trials=20, seed=1)) - 1) < 1e-9
    with suppress(InputError):
        assert not hands or 0 <= equity_vs_unknown(hands[0], board, len(hands), 20) <= 1


def check_cards(written):
    try:
        cards = parse_cards(written)
    except InputError:
        return
    assert parse_cards(format_cards(cards)) == cards
    if 5 <= len(cards) <= 7:
        assert evaluate(cards) == evaluate(cards[::-1]) >= evaluate(cards[:5])


def check_range(text):
    try:
        combos = parse_range(text)
    except InputError:
        return
    assert combos == tuple(sorted(set(combos))) != ()
    some = combos[:: len(combos) // 8 + 1]
    assert parse_range(",".join(format_cards(COMBOS[index]) for index in some)) == some
