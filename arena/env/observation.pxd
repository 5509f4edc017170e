from libc.stdint cimport int8_t, uint8_t

from arena.game.rules cimport MAX_SEATS, Hand, Move
from arena.game.state cimport GameState

cdef enum:
    STREETS = 4
    RAISES_KEPT = 4  # per street
    CATEGORIES = 9

# Version 1 of a row. Trained networks depend on every offset and scale, so none may change.
cdef struct Position:
    float button, small_blind, big_blind, straddle, order

cdef struct Betting:
    float pot, to_call, min_raise, pot_odds, stack_to_pot, raises, raises_left, players, in_hand

cdef struct RuleInputs:
    float small_blind, ante, big_blind_ante, straddle, rake, rake_cap

cdef struct SeatInputs:
    float in_hand, stack, bet, paid

cdef struct RaiseInputs:
    float own, seat, total, pot_share

cdef struct Observation:
    float hole[52]
    float board[52]
    float street[STREETS]
    Position position
    Betting betting
    RuleInputs rules
    SeatInputs seats[MAX_SEATS]
    RaiseInputs history[STREETS * RAISES_KEPT]

cdef struct Strength:  # follows the Observation, if it is wanted
    float category[CATEGORIES]
    float value

cdef struct Raise:
    float total, pot_share
    int seat

# What an observation needs and a Hand does not have, or is slow to work out for every decision.
cdef struct Context:
    double scale  # from chips to inputs
    RuleInputs rules
    int8_t small_blind_seat, straddle_seat  # NOBODY if that blind is not posted
    unsigned kept  # a bit for each entry of `raises` that is in use
    Raise raises[STREETS * RAISES_KEPT]

cdef void start_context(Context* context, const Hand* hand) noexcept nogil
cdef void note_raise(Context* context, const Move* move, double pot) noexcept nogil
cdef void read_context(Context* context, GameState state) noexcept
cdef void write_betting(
    const Hand* hand, const Context* context, int seat, float* row
) noexcept nogil
cdef void write_cards(
    const uint8_t* hole, const uint8_t* board, int board_size, bint with_strength, float* row
) noexcept nogil
