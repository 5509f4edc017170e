from libc.stdint cimport int8_t, int64_t, uint8_t, uint16_t

ctypedef int64_t Chips
ctypedef uint16_t Seats  # one bit for each seat

cdef enum:
    MAX_SEATS = 16
    NOBODY = -1
    NO_CAP = -1
    UNKNOWN_CARD = 52

cdef enum:  # the values of arena.game.Round
    STARTING, ANTE, DEAL_PREFLOP, PREFLOP, DEAL_FLOP, FLOP, DEAL_TURN, TURN, DEAL_RIVER, RIVER
    SHOWDOWN, COMPLETE

cdef enum:  # what an agent says
    SAY_FOLD, SAY_CALL, SAY_BET, SAY_ALL_IN, SAY_NOTHING

cdef enum:  # what happens: the values of arena.game.Kind, then steps that move no seat's bet
    POST_ANTE, POST_SMALL_BLIND, POST_BIG_BLIND, FOLD, CHECK, CALL, BET, RAISE, RETURN
    NEXT_ROUND, SETTLE, WAIT

cdef enum:  # why an action was changed: the values of arena.game.Correction
    AS_SAID, FREE_FOLD, NOT_AN_AMOUNT, ABOVE_STACK, PAST_CAP, NOT_REOPENED, BELOW_CALL
    BELOW_MIN_RAISE, AGENT_ERROR

cdef struct Seat:
    Chips stack
    Chips bet  # on this street
    Chips paid  # in the whole hand, antes included and returned bets not
    Chips won

# The whole public state of a hand, plus hole cards. `seat` comes last so that a copy of a small
# table can stop early.
cdef struct Hand:
    Chips small_blind, big_blind, ante
    Chips pot, current_bet, min_raise
    int max_raises, raises
    Seats dealt_in, live, all_in  # live seats have not folded; all-in seats are live too
    Seats due  # still to post, to be dealt to or to act in this round
    Seats acted
    int8_t seats, dealer, round, to_act, board_size, blinds_posted, settled
    uint8_t board[5]
    uint8_t hole[MAX_SEATS][2]
    int8_t dead_small_blind  # in a recorded hand whose small blind had left the table
    Seat seat[MAX_SEATS]

cdef struct Move:
    Chips added  # chips that left the stack, or for RETURN came back to it
    Chips total  # the seat's bet on this street afterwards
    int8_t seat, round, kind, said, correction, all_in
    # Filled in by whoever keeps the move:
    int8_t could_raise
    double tried  # the amount that a Bet named

cdef struct Pot:
    Chips level, amount
    Seats eligible

cdef void set_up(Hand* hand, const Chips* stacks) noexcept nogil
cdef int step(Hand* hand, Move* move) noexcept nogil
cdef void run_on(Hand* hand) noexcept nogil
cdef int cards_due(const Hand* hand) noexcept nogil
cdef void deal_hole(Hand* hand, int first, int second) noexcept nogil
cdef void deal_board(Hand* hand, int card) noexcept nogil
cdef bint may_raise(const Hand* hand) noexcept nogil
cdef void act(Hand* hand, int said, Chips amount, Move* move) noexcept nogil
cdef bint next_pot(const Hand* hand, Pot* pot) noexcept nogil
cdef void rank_hands(const Hand* hand, int* strengths) noexcept nogil
cdef Seats best_of(Seats eligible, const int* strengths) noexcept nogil
cdef Chips share_of(const Hand* hand, Chips amount, Seats winners, int seat) noexcept nogil
cdef void settle(Hand* hand, const int* strengths) noexcept nogil
cdef int seat_after(Seats seats, int seat) noexcept nogil
cdef int blind_seat(const Hand* hand, int blind) noexcept nogil
cdef int position_of(const Hand* hand, int seat) noexcept nogil


cdef inline bint is_betting(int round) noexcept nogil:
    return PREFLOP <= round <= RIVER and round & 1


cdef inline bint awaits_action(const Hand* hand) noexcept nogil:
    return hand.to_act != NOBODY and is_betting(hand.round)


cdef inline bint several(Seats seats) noexcept nogil:
    return seats & (seats - 1) != 0


cdef inline Chips most_total(const Hand* hand, int seat) noexcept nogil:
    """The seat's total for the street if it goes all-in."""
    return hand.seat[seat].bet + hand.seat[seat].stack


cdef inline Chips to_call(const Hand* hand) noexcept nogil:
    return min(hand.current_bet, most_total(hand, hand.to_act)) - hand.seat[hand.to_act].bet


cdef inline size_t size_of(const Hand* hand) noexcept nogil:
    """The bytes of a Hand that are in use, for memcpy."""
    return sizeof(Hand) - (MAX_SEATS - hand.seats) * sizeof(Seat)
