"""Hands for the tests of history files."""

import gzip
import io
import json
import random

from arena import AllIn, Bet, Call, Fold
from arena.cards.card import DECK
from arena.histories.finished_hand import FinishedHand
from arena.histories.ohh.writer import encode
from arena.histories.reader import entries_of
from arena.histories.summary import LeftOut, replay_entry
from support import ROOT, table

SAMPLES = ROOT / "tests" / "histories" / "samples"
NAMES = [f"P{seat}" for seat in range(16)]


def finished(state, rng):
    """Play a hand out at random, with legal and illegal bets."""
    deck, state = rng.sample(DECK, 52), state.advance()
    while not state.is_complete:
        if state.cards_due:
            state = state.deal([deck.pop() for _ in range(state.cards_due)])
        else:
            sizes = Bet(state.min_bet), Bet(rng.uniform(0, state.max_bet))
            state = state.apply(rng.choices([Fold(), Call(), AllIn(), *sizes], [3, 9, 1, 2, 1])[0])
    return state


def random_hands(count, seed=1, most_seats=6, **options):
    rng = random.Random(seed)
    for _ in range(count):
        stacks = [
            rng.choice([rng.uniform(1, 9), 60, 200]) for _ in range(rng.randint(2, most_seats))
        ]
        ante, dealer = rng.choice([0, 0, 1]), rng.randrange(len(stacks))
        yield finished(table(stacks, ante=ante, dealer=dealer, **options), rng)


def encoded(states, first=1):
    return b"".join(
        encode(FinishedHand(state, tuple(NAMES[: state.seats]), str(number)))
        for number, state in enumerate(states, first)
    )


def outcomes(data):
    """A FinishedHand or a LeftOut for each hand in `data`."""
    data = data.encode() if isinstance(data, str) else data
    return [replay_entry(entry) for entry in entries_of(io.BytesIO(data), "sample")]


def only_hand(data):
    (outcome,) = outcomes(data)
    assert not isinstance(outcome, LeftOut), outcome
    return outcome


def profits_by_name(hand):
    return {hand.names[seat]: hand.profits[seat] for seat in hand.state.dealt_in}


def as_ohh(state):
    return json.loads(encoded([state]))["ohh"]


def game_numbers(data):
    """The numbers of the hands in `data`, which must all be whole and end in a blank line."""
    *hands, rest = (gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data).split(b"\n\n")
    assert rest == b""
    return [int(json.loads(hand)["ohh"]["game_number"]) % 10**10 for hand in hands]
