"""Bytes to a table, a deal and actions; the hand is played, checked, exported and replayed."""

import io
import math
import pickle
import struct
from itertools import chain

from arena import (
    AllIn,
    Bet,
    Call,
    Deal,
    Fold,
    GameState,
    InputError,
    Kind,
    Round,
    assert_valid_game_state,
)
from arena.agents import ReplayAgent
from arena.cards.card import DECK
from arena.game.replay import decisions
from arena.game.spots import spot, spot_line
from arena.stats.ledger_builder import LedgerBuilder

from .playing import play_checked

CHIPS = (1, 0.01, 0.01, 0.25, 5, 0.001, 1 / 3, 1e-12, 1e12)
CAPS = (3, None, 0, 1, 2)
BOARDS = (None, "AsKsQsJsTs", "2c2d2h2sKd", "AcAdKh")  # the middle two make ties
RAKES = (5, 2.5, 0.0001, 33.3333, 100)
FORCED = [kind for kind in Kind if kind.is_forced]
ODD_AMOUNTS = (math.nan, math.inf, -math.inf, -0.0, -1, 1e308, 5e-324)


class Choices(io.BytesIO):
    """Reads choices from bytes, and zeros after their end."""

    def below(self, limit):
        return int.from_bytes(self.read(1)) % limit

    def pick(self, options):
        return options[self.below(len(options))]

    def amount(self, chip):
        """Mostly a few chips, so that stacks, blinds and bets often meet exactly."""
        form = self.below(256)
        if form < 200:
            return form * chip
        if form < 248:
            return int.from_bytes(self.read(1 + form % 6)) * chip
        if form < 252:
            return self.pick(ODD_AMOUNTS)
        return struct.unpack("d", self.read(8).ljust(8, b"\0"))[0]

    def action(self, chip):
        kind = self.pick([Call, Call, Bet, Bet, Fold, AllIn])
        return Bet(self.amount(chip)) if kind is Bet else kind()


def options(choices, chip):
    chosen = choices.below(32)
    amounts = {"big_blind_ante": 1, "straddle": 2, "rake_cap": 4}
    drawn = {name: choices.amount(chip) for name, bit in amounts.items() if chosen & bit}
    if chosen & 12:
        drawn["rake_percent"] = choices.pick(RAKES)
    return drawn if chosen < 16 else {}


def with_posts(start, choices):
    """The same table with the forced bets of a record, however odd."""
    posts = [
        (choices.below(start.seats), choices.pick(FORCED), choices.amount(start.chip))
        for _ in range(choices.below(8))
    ]
    house, first = choices.below(3) * start.chip, choices.pick([None, *start.dealt_in])
    return GameState._recorded(start.stacks, start.rules, start.dealer, posts, house, first)


def run_again(final):
    """After an all-in, the same hand with a second board."""
    last = decisions(final)[-1:]
    if not final.went_to_showdown or not last or last[0][0].round is Round.RIVER:
        return
    before, move = last[0]
    unused = [card for card in DECK if card not in [*chain(final.board, *final.hands)]]
    if len(unused) >= 5:
        all_in = before.with_hands(final.hands).apply(move.tried)
        twice = all_in.run_out([final.board, (*all_in.board, *unused)[:5]])
        assert_valid_game_state(twice, final.opening())
        assert GameState.from_bytes(twice.to_bytes()) == twice


def check(data):
    choices = Choices(data)
    seats, chip = 2 + choices.below(16), choices.pick(CHIPS)
    small_blind, ante = choices.amount(chip), choices.pick([0, 1]) and choices.amount(chip)
    # Drawn from the other end, so that the same first bytes give the same plain table.
    extras = Choices(data[::-1])
    try:
        start = GameState(
            [choices.amount(chip) for _ in range(seats)],
            small_blind=small_blind,
            big_blind=small_blind + choices.amount(chip),
            ante=ante,
            dealer=choices.below(seats),
            max_raises=choices.pick(CAPS),
            chip=chip,
            **options(extras, chip),
        )
        if extras.below(4) == 3:
            start = with_posts(start, extras)
    except InputError:
        return
    deal, seed = Deal(board=choices.pick(BOARDS)), choices.below(256)
    scripts = [[] for _ in range(seats)]
    while choices.tell() < len(data):
        for script in scripts:
            script.append(choices.action(chip))
    agents = [ReplayAgent(script) for script in scripts]
    final = play_checked(start, agents, deal=deal, seed=seed, hide_cards=seed % 2)
    assert pickle.loads(pickle.dumps(final)) == final
    for before, _ in decisions(final)[-1:]:
        assert eval(spot_line(before), {"spot": spot}) == before
    run_again(final)
    LedgerBuilder().add(final, [str(seat) for seat in range(seats)])
