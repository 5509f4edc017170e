"""Bytes to a table, a deal and actions; the hand is played, checked, exported and replayed."""

import io
import math
import pickle
import struct

from arena import AllIn, Bet, Call, Deal, Fold, GameState, InputError
from arena.agents import ReplayAgent
from arena.stats.ledger_builder import LedgerBuilder

from .playing import play_checked

CHIPS = (1, 0.01, 0.01, 0.25, 5, 0.001, 1 / 3, 1e-12, 1e12)
CAPS = (3, None, 0, 1, 2)
BOARDS = (None, "AsKsQsJsTs", "2c2d2h2sKd", "AcAdKh")  # the middle two make ties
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


def check(data):
    choices = Choices(data)
    seats, chip = 2 + choices.below(16), choices.pick(CHIPS)
    small_blind, ante = choices.amount(chip), choices.pick([0, 1]) and choices.amount(chip)
    try:
        start = GameState(
            [choices.amount(chip) for _ in range(seats)],
            small_blind=small_blind,
            big_blind=small_blind + choices.amount(chip),
            ante=ante,
            dealer=choices.below(seats),
            max_raises=choices.pick(CAPS),
            chip=chip,
        )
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
    LedgerBuilder().add(final, [str(seat) for seat in range(seats)])
