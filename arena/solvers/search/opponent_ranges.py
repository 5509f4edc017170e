"""What the search believes about the other seats: their ranges, and how they will play them."""

from typing import NamedTuple

import numpy as np

from arena.cards.ranges import combo_index
from arena.game.state import GameState
from arena.solvers.search.boards import BUCKETS, Floats, view_of
from arena.solvers.search.opponent_model import Habits
from arena.solvers.search.styles import STYLES

BOARD_SIZES = (0, 3, 4, 5)
# Each free seat costs a pass over the tree in every iteration.
MAX_FREE_OPPONENTS = 2
LEAST_FREE_SHARE = 0.03

_NO_RANGE = np.zeros(BUCKETS, np.float32)
_NO_STYLES = np.zeros((len(STYLES), BUCKETS), np.float32)
_NO_HABITS = Habits()
_LOOKS_AT_CARDS = np.array([[style.noise < 1] for style in STYLES])


class Player(NamedTuple):
    """A seat's range, in two parts that add up to 1."""

    free: Floats
    """By bucket: the part whose strategy the search finds by regret matching."""
    styled: Floats = _NO_STYLES
    """By style and bucket: the part that plays as `habits` predicts."""
    habits: Habits = _NO_HABITS


def free_player(buckets: Floats) -> Player:
    return Player((buckets / buckets.sum()).astype(np.float32))


def any_hand(state: GameState, weights: Floats | None = None) -> Player:
    """A free player who holds each combo that fits the board, equally or by `weights`."""
    counts = np.bincount(view_of(state.board).bucket_of, weights, BUCKETS)
    return free_player(counts[:BUCKETS] + 1e-6)


class Reader:
    """Takes every opponent to hold any two cards, and to play them well."""

    def opponents(self, state: GameState, own_seat: int) -> dict[int, Player]:
        return dict.fromkeys(_rivals(state, own_seat), any_hand(state))

    def learn(self, state: GameState, own_seat: int) -> None:
        """Take in a settled hand."""


class HabitReader(Reader):
    """Narrows each opponent's range by what it does, under the habits it has shown."""

    def __init__(self, caution: float) -> None:
        # Only great caution doubts that a player who seems to ignore its cards will go on so.
        self._free_shares = np.where(_LOOKS_AT_CARDS, caution, caution**4).astype(np.float32)
        self._styled_shares = 1 - self._free_shares
        self._habits: dict[tuple[int, int], Habits] = {}

    def habits_of(self, state: GameState, own_seat: int, seat: int) -> Habits:
        """Opponents are told apart by where they sit, counted from our own seat."""
        place = state.seats, (seat - own_seat) % state.seats
        if place not in self._habits:
            self._habits[place] = Habits()
        return self._habits[place]

    def opponents(self, state: GameState, own_seat: int) -> dict[int, Player]:
        paid, active, board = state.paid, state.active, state.board
        buckets = [view_of(board[:size]).bucket_of for size in BOARD_SIZES if size <= len(board)]
        players, places = {}, MAX_FREE_OPPONENTS
        for seat in sorted(_rivals(state, own_seat), key=lambda s: (s != state.to_act, -paid[s])):
            habits = self.habits_of(state, own_seat, seat)
            styled = habits.holdings(state, seat, buckets)
            players[seat] = Player(_NO_RANGE, styled, habits)
            if places and seat in active:
                free = np.add.reduce(self._free_shares * styled)
                if np.add.reduce(free) >= LEAST_FREE_SHARE:
                    players[seat] = Player(free, styled * self._styled_shares, habits)
                    places -= 1
        return players

    def learn(self, state: GameState, own_seat: int) -> None:
        """Everyone's decisions count, and so does who won a showdown with us."""
        for seat in state.dealt_in:
            if seat != own_seat:
                habits = self.habits_of(state, own_seat, seat)
                if state.went_to_showdown:
                    _weigh_showdown(habits, state, own_seat, seat)
                habits.learn(state, seat)


def _rivals(state: GameState, own_seat: int) -> list[int]:
    return [seat for seat in state.in_hand if seat != own_seat]


def _weigh_showdown(habits: Habits, state: GameState, own_seat: int, seat: int) -> None:
    """A player who bets by its cards wins the big pots more often than one who does not."""
    main_pot = state.pots[0]
    winners = {winner for winner, _ in main_pot.awards}
    if not {seat, own_seat} <= set(main_pot.eligible) or (seat in winners) == (own_seat in winners):
        return
    buckets = [view_of(state.board[:size]).bucket_of for size in BOARD_SIZES]
    holdings = habits.holdings(state, seat, buckets) + 1e-20
    own_bucket = buckets[-1][combo_index(*state.hands[own_seat])]
    better = holdings[:, own_bucket + 1 :].sum(axis=1) + holdings[:, own_bucket] / 2
    better /= holdings.sum(axis=1)
    habits.weigh(better if seat in winners else 1 - better)
