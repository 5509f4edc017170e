"""What the search believes about the other seats: their ranges, and how they will play them."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from arena.cards.ranges import combo_index
from arena.game.state import GameState
from arena.solvers.blueprint import Blueprint
from arena.solvers.search.baseline import Baseline, Departure
from arena.solvers.search.boards import BoardView, Floats, view_of
from arena.solvers.search.opponent_model import OpponentModel, bucket_shares, take_free_part
from arena.solvers.search.styles import STYLES
from arena.solvers.search.vectors import BUCKETS

# Each free seat costs a pass over the tree in every iteration.
MAX_FREE_OPPONENTS = 2
LEAST_FREE_SHARE = 0.03
ENOUGH_SHOWDOWNS = 20  # to confirm that a player ignores its cards

_NO_RANGE = np.zeros(BUCKETS, np.float32)
_NO_STYLES = np.zeros((len(STYLES), BUCKETS), np.float32)
_NO_MODEL = OpponentModel()
_READS_CARDS = np.array([style.noise < 1 for style in STYLES])


class SeatRange(NamedTuple):
    """A seat's range, in two parts that add up to 1."""

    free: Floats
    """By bucket: the part whose strategy the search finds by regret matching."""
    styled: Floats = _NO_STYLES
    """By style and bucket: the part that plays as `model` predicts."""
    model: OpponentModel = _NO_MODEL

    @property
    def is_free(self) -> bool:
        return self.free is not _NO_RANGE


def free_player(buckets: Floats) -> SeatRange:
    return SeatRange((buckets / buckets.sum()).astype(np.float32))


def own_player(view: BoardView, weights: Floats) -> SeatRange:
    """A free player who holds each combo that fits the board by its weight."""
    return SeatRange(bucket_shares(view.bucket_of, weights))


class RangeEstimator:
    """Takes every opponent to hold any two cards, and to play them well."""

    def opponents(self, state: GameState, own_seat: int) -> list[SeatRange | None]:
        """An entry for each seat, with a player for each opponent who has not folded."""
        player, rivals = free_player(view_of(state.board).sizes), _rivals(state, own_seat)
        return [player if seat in rivals else None for seat in range(state.seats)]

    def baseline(self, state: GameState) -> Blueprint | None:
        """A blueprint to play here in place of the search."""
        return None

    def learn(self, state: GameState, own_seat: int) -> None:
        """Take in a settled hand."""


class InferredRanges(RangeEstimator):
    """Narrows each opponent's range by what it does, under a model of how it has played."""

    def __init__(self, caution: float, baseline: Baseline | None = None) -> None:
        # Only great caution doubts that a player who seems to ignore its cards will go on so.
        self._free_shares = np.where(_READS_CARDS, caution, caution**4).astype(np.float32)
        self._baseline = baseline
        self._models: dict[tuple[int, int], OpponentModel] = defaultdict(OpponentModel)
        self._departures: dict[tuple[int, int], Departure] = defaultdict(Departure)
        self._all_departed: set[int] = set()  # table sizes

    def baseline(self, state: GameState) -> Blueprint | None:
        """The baseline stands until at least half of the opponents left have departed from it."""
        own_seat = state.to_act
        if not self._baseline or own_seat is None or state.seats in self._all_departed:
            return None
        rivals = _rivals(state, own_seat)
        departed = sum(self._departures[_place(state, own_seat, seat)].likely for seat in rivals)
        return self._baseline(state) if 2 * departed < len(rivals) else None

    def opponents(self, state: GameState, own_seat: int) -> list[SeatRange | None]:
        paid, active, places = state.paid, state.active, MAX_FREE_OPPONENTS
        players: list[SeatRange | None] = [None] * state.seats
        # The seat to act is the first to get a free part, then those who have paid most.
        for seat in sorted(_rivals(state, own_seat), key=lambda s: (s != state.to_act, -paid[s])):
            model = self._models[_place(state, own_seat, seat)]
            styled, free = model.holdings(state, seat, view_of), None
            if places and seat in active:
                free = take_free_part(styled, self._free_shares, LEAST_FREE_SHARE)
                if free is not None:
                    places -= 1
            players[seat] = SeatRange(_NO_RANGE if free is None else free, styled, model)
        return players

    def learn(self, state: GameState, own_seat: int) -> None:
        """Everyone's decisions count, and so does who won a showdown with us."""
        for seat in state.dealt_in:
            if seat != own_seat:
                place = _place(state, own_seat, seat)
                model = self._models[place]
                # A showdown is costly to read, so it waits until the model is in use.
                used = not self._baseline or self._departures[place].likely
                settled = model.ignores_cards and model.showdowns >= ENOUGH_SHOWDOWNS
                if state.went_to_showdown and used and not settled:
                    _learn_showdown(model, state, own_seat, seat)
                likelihood = model.learn(state, seat)
                if self._baseline:
                    self._departures[place].learn(state, seat, self._baseline, likelihood)
        if all(self._departures[state.seats, place].final for place in range(1, state.seats)):
            self._all_departed.add(state.seats)


def _place(state: GameState, own_seat: int, seat: int) -> tuple[int, int]:
    """Opponents are told apart by where they sit, counted from our own seat."""
    return state.seats, (seat - own_seat) % state.seats


def _rivals(state: GameState, own_seat: int) -> list[int]:
    return [seat for seat in state.in_hand if seat != own_seat]


def _learn_showdown(model: OpponentModel, state: GameState, own_seat: int, seat: int) -> None:
    """A player who bets by its cards wins the big pots more often than one who does not."""
    in_hand = state.in_hand
    if seat not in in_hand or own_seat not in in_hand:
        return
    winners = {winner for winner, _ in state.pots[0].awards}
    if (seat in winners) == (own_seat in winners):
        return
    holdings = model.holdings(state, seat, view_of)
    own_bucket = view_of(state.board).bucket_of[combo_index(*state.hands[own_seat])]
    model.learn_showdown(holdings, own_bucket, seat in winners)
