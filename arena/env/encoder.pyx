"""Encoder: between a GameState and a network's arrays."""

cimport cython
from libc.string cimport memcpy, memset

from arena.env.observation cimport Observation, Strength, read_context
from arena.game.bet_menu cimport BetMenu
from arena.game.chips cimport to_amount

from operator import index as whole_number

import numpy as np

from arena.env import observation
from arena.errors import InputError
from arena.game.actions import AllIn, Bet, Call, Fold

DEFAULT_BETS = "50%,100%,2.5x"


cdef const Hand* decision_of(GameState state) except NULL:
    if not rules.awaits_action(&state.hand):
        raise InputError(f"no decision is due in the round {state.round}: {state._waiting_for()}")
    return &state.hand


cdef object as_action(int said, Chips total, const Hand* hand):
    if said == rules.SAY_BET:
        return Bet(to_amount(hand.rules.unit, total))
    if said == rules.SAY_CALL:
        return Call()
    if said == rules.SAY_FOLD:
        return Fold()
    return AllIn()


@cython.final
cdef class Encoder:
    """Encoder(bets=DEFAULT_BETS, hand_strength=False, observation_version=1)
--

    The inputs and the actions of a network, as `Tables` and `PolicyAgent` use them.

    Args:
        bets: The sizes between the call and the all-in, such as "50%,100%,2.5x".
        hand_strength: Whether observations also say what the hand has made.
        observation_version: The layout that the network was trained on.
    """

    def __cinit__(self, bets=DEFAULT_BETS, hand_strength=False, observation_version=1):
        if observation_version != observation.VERSION:
            raise InputError(
                f"there is no observation version {observation_version!r}; "
                f"this release has version {observation.VERSION}"
            )
        if not isinstance(bets, str):
            raise InputError(f'bets must be a text such as "{DEFAULT_BETS}", not {bets!r}')
        self.format.limps = bets.strip().lower() != "pushfold"
        cdef BetMenu menu = BetMenu(bets if self.format.limps else "allin")
        self.bets, self.actions = bets, ("fold", "call", *map(str, menu.sizes), "allin")
        self.format.menu, self.format.actions = menu.menu, len(self.actions)
        self.format.with_strength = bool(hand_strength)
        self.format.inputs = sizeof(Observation) // sizeof(float)
        if hand_strength:
            self.format.inputs += sizeof(Strength) // sizeof(float)

    def __reduce__(self):
        return Encoder, (self.bets, self.hand_strength, self.observation_version)

    def __repr__(self):
        return f"Encoder({self.bets!r}, hand_strength={self.hand_strength})"

    @property
    def hand_strength(self):
        """Whether observations end with the strength of the hand."""
        return self.format.with_strength

    @property
    def observation_version(self):
        """The version of the observation's layout."""
        return observation.VERSION

    @property
    def size(self):
        """The length of an observation. It is the same at every table."""
        return self.format.inputs

    @property
    def layout(self):
        """The columns of each part of an observation."""
        return observation.layout(self.format.with_strength)

    def observe(self, GameState state not None, seat=None):
        """The observation of the seat to act, or of any `seat` at any point of the hand."""
        cdef int viewer = decision_of(state).to_act if seat is None else state.checked_seat(seat)
        cdef Context context
        if not state.hand.dealt_in >> viewer & 1:
            raise InputError(f"seat {viewer} sits out and has no observation")
        state.cards_of(viewer)  # the luck adjustment must know that cards were looked at
        result = np.zeros(self.format.inputs, np.float32)
        cdef float[::1] row = result
        read_context(&context, state)
        write_betting(&state.hand, &context, viewer, &row[0])
        write_cards(
            state.hand.hole[viewer], state.hand.board, state.hand.board_size,
            self.format.with_strength, &row[0],
        )
        return result

    def observe_holdings(self, GameState state not None, holdings):
        """A row for each pair of cards, as if the seat to act held that pair."""
        cdef const Hand* hand = decision_of(state)
        cards = np.asarray(holdings)
        if cards.ndim != 2 or cards.shape[1] != 2 or cards.dtype.kind not in "iu":
            raise InputError(f"holdings must be pairs of cards, not {holdings!r:.200}")
        clash = (cards[:, 0] == cards[:, 1]) | np.isin(cards, state.board).any(axis=1)
        if (cards < 0).any() or (cards > 51).any() or clash.any():
            raise InputError("each holding must be two different cards that are not on the board")
        result = np.zeros((len(cards), self.format.inputs), np.float32)
        cdef const uint8_t[:, ::1] pairs = np.ascontiguousarray(cards, np.uint8)
        cdef float[:, ::1] rows = result
        cdef Observation public
        cdef Context context
        cdef Py_ssize_t index
        read_context(&context, state)
        memset(&public, 0, sizeof(public))
        write_betting(hand, &context, hand.to_act, <float*>&public)
        for index in range(pairs.shape[0]):
            memcpy(&rows[index, 0], &public, sizeof(public))
            write_cards(
                &pairs[index, 0], hand.board, hand.board_size, self.format.with_strength,
                &rows[index, 0],
            )
        return result

    def mask(self, GameState state not None):
        """Which actions the seat to act may take."""
        cdef Chips[MAX_ACTIONS] offers
        list_offers(&self.format, decision_of(state), offers)
        return np.array([offer != 0 for offer in offers[:self.format.actions]])

    def action(self, GameState state not None, index):
        """What an action's index means in this state. A masked one is refused."""
        cdef Chips[MAX_ACTIONS] offers
        list_offers(&self.format, decision_of(state), offers)
        cdef int action = self.checked_action(index, offers, None)
        return as_action(said_by(&self.format, action), offers[action], &state.hand)

    cdef int checked_action(self, index, const Chips* offers, table) except -1:
        """`index` if it is a legal action. `table` is for the message, and may be None."""
        where = "" if table is None else f" at table {table}"
        try:
            index = whole_number(index)
        except TypeError:
            raise InputError(f"an action is a whole number, not {index!r}") from None
        if not 0 <= index < self.format.actions:
            raise InputError(
                f"action {index}{where} is out of range: there are 0 to {self.format.actions - 1}"
            )
        if not offers[<int>index]:
            legal = [
                f"{number} ({name})" for number, name in enumerate(self.actions)
                if offers[<int>number]
            ]
            raise InputError(
                f"action {index} ({self.actions[index]}) is masked{where}; "
                f"the legal actions are {', '.join(legal)}"
            )
        return index
