cimport cython
from libc.stdint cimport uint8_t

from arena.env.observation cimport Context, write_cards, write_betting
from arena.game cimport rules
from arena.game.bet_menu cimport MAX_SIZES, Menu, indexed_totals
from arena.game.rules cimport Chips, Hand
from arena.game.state cimport GameState

cdef enum:  # actions: a fold, a call, the menu's sizes, all-in
    FOLD_ACTION, CALL_ACTION, FIRST_SIZE
    MAX_ACTIONS = MAX_SIZES + 3

cdef struct Format:
    int inputs, actions
    bint with_strength, limps
    Menu menu


@cython.final
cdef class Encoder:
    cdef Format format
    cdef readonly str bets
    """The bet sizes, as they were given."""
    cdef readonly tuple actions
    """Each action's name: "fold", "call", the sizes in the order written, and "allin"."""

    cdef int checked_action(self, index, const Chips* offers, table) except -1


cdef const Hand* decision_of(GameState state) except NULL
cdef object as_action(int said, Chips total, const Hand* hand)


cdef inline void list_offers(const Format* format, const Hand* hand, Chips* offers) noexcept nogil:
    """For each action, 0 if it is masked. For a size or all-in, the offer is the street's total."""
    cdef bint may_raise = indexed_totals(&format.menu, hand, offers + <int>FIRST_SIZE) >= 0
    offers[<int>FOLD_ACTION] = rules.to_call(hand)
    offers[<int>CALL_ACTION] = format.limps or not (
        hand.round == rules.PREFLOP and offers[<int>FOLD_ACTION] and may_raise and not hand.raises
    )
    offers[format.actions - 1] = rules.most_total(hand, hand.to_act) if may_raise else 0


cdef inline int said_by(const Format* format, int action) noexcept nogil:
    if action < FIRST_SIZE:
        return rules.SAY_FOLD if action == FOLD_ACTION else rules.SAY_CALL
    return rules.SAY_ALL_IN if action == format.actions - 1 else rules.SAY_BET


cdef inline void write_masks(const Chips* offers, Py_ssize_t count, uint8_t* masks) noexcept nogil:
    cdef Py_ssize_t index
    for index in range(count):
        masks[index] = offers[index] != 0


cdef inline void write_observation(
    const Format* format, const Hand* hand, const Context* context, float* row
) noexcept nogil:
    """Fill a row of zeros for the seat to act."""
    write_betting(hand, context, hand.to_act, row)
    write_cards(hand.hole[hand.to_act], hand.board, hand.board_size, format.with_strength, row)
