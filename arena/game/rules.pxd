from libc.stdint cimport int8_t, int64_t, uint8_t, uint16_t
from libc.string cimport memcpy

from arena.cards.sizes cimport MAX_SEATS

ctypedef int64_t Chips
ctypedef uint16_t Seats  # one bit for each seat

cdef enum:
    MAX_POSTS = 40
    MAX_BOARDS = 3
    NOBODY = -1
    NO_CAP = -1
    UNKNOWN_CARD = 52
    MILLION = 1_000_000

# Python reads the `cpdef` numbers from this module. Files hold them, so only append.

cpdef enum:  # rounds, for records.Round
    STARTING, ANTE, DEAL_PREFLOP, PREFLOP, DEAL_FLOP, FLOP, DEAL_TURN, TURN, DEAL_RIVER, RIVER
    SHOWDOWN, COMPLETE

cdef enum:  # what an agent says
    SAY_FOLD, SAY_CALL, SAY_BET, SAY_ALL_IN, SAY_NOTHING
    AS_RECORDED = 8  # a flag on any of them: allow what real sites allow

cpdef enum:  # what happens, for records.Kind
    POST_ANTE, POST_SMALL_BLIND, POST_BIG_BLIND, FOLD, CHECK, CALL, BET, RAISE, RETURN
    POST_STRADDLE, POST_EXTRA_BLIND, POST_BIG_BLIND_ANTE, POST_DEAD_BLIND
    NEXT_ROUND, SETTLE, WAIT  # steps that are no move
    DEAL_HOLE, DEAL_BOARD, OPEN  # steps of whoever deals; OPEN comes before all others

cpdef enum:  # why an action was changed, for records.Correction
    AS_SAID, FREE_FOLD, NOT_AN_AMOUNT, ABOVE_STACK, PAST_CAP, NOT_REOPENED, BELOW_CALL
    BELOW_MIN_RAISE, AGENT_ERROR

# A chip's value as a fraction, so that 7 chips of 0.01 read as 0.07 and not 0.07000000000000001.
cdef struct Unit:
    double numerator, denominator

# arena.game.table_rules.TableRules in whole chips. Everything after `unit` is saved as a list of
# 64-bit numbers, so only append fields, and let 0 mean that an option is off.
cdef struct Rules:
    Unit unit
    Chips small_blind, big_blind, ante
    int64_t max_raises  # or NO_CAP
    int64_t dead_small_blind  # the big blind sits directly after the button
    Chips big_blind_ante, straddle
    int64_t rake_per_million
    Chips rake_cap

cdef struct Seat:
    Chips stack
    Chips bet  # on this street
    Chips paid  # in the whole hand, antes included and returned bets not
    Chips won  # after rake
    Chips dead  # the part of `paid` that goes whole into the main pot
    Chips rake  # what the rake took from `won`

# The forced bets of a recorded hand, which replace those of its rules.
cdef struct Posts:
    Chips chips[MAX_POSTS]
    int8_t seat[MAX_POSTS]
    int8_t kind[MAX_POSTS]
    Chips house  # added to the main pot by no seat
    int8_t count
    int8_t first  # who opens the betting, or NOBODY for the usual seat

# The whole public state of a hand, plus hole cards. `seat` and `posts` come last so that a copy
# can stop early: use `copy_hand`.
cdef struct Hand:
    Rules rules
    Chips pot, current_bet, min_raise
    Chips dead  # the part of the pot that belongs to no seat's level
    int raises
    Seats dealt_in, live, all_in  # live seats have not folded; all-in seats are live too
    Seats due  # still to post, to be dealt to or to act in this round
    Seats acted
    int8_t seats, dealer, round, to_act, board_size, settled
    int8_t small_blind_seat, big_blind_seat
    int8_t opener  # the preflop betting starts at this seat or the next; NOBODY if there is none
    int8_t posted, post_count  # how far the forced bets have got, antes for all aside
    int8_t recorded  # whether `posts` is in use
    int8_t boards
    uint8_t board[5]
    uint8_t other_boards[MAX_BOARDS - 1][5]
    uint8_t hole[MAX_SEATS][2]
    Seat seat[MAX_SEATS]
    Posts posts

cdef struct Move:
    Chips added  # chips that left the stack, or for RETURN came back to it
    Chips total  # the seat's bet on this street afterwards
    int8_t seat, round, kind, said, correction, all_in, as_recorded
    # Filled in by whoever keeps the move:
    int8_t could_raise
    double tried  # the amount that a Bet named

cdef struct Pot:
    Chips level
    Chips amount  # after rake
    Seats eligible
    Chips rake
    Chips total, total_rake  # of this pot and those before it; `total` is before rake

cdef struct Ranking:  # higher wins
    int strength[MAX_BOARDS][MAX_SEATS]

cdef void open_hand(
    Hand* hand, const Rules* rules, int seats, int dealer, const Chips* stacks
) noexcept nogil
cdef void use_posts(Hand* hand, const Posts* posts) noexcept nogil
cdef void reopen(Hand* hand, const Hand* later) noexcept nogil
cdef int step(Hand* hand, Move* move) noexcept nogil
cdef void run_on(Hand* hand) noexcept nogil
cdef void deal_hole(Hand* hand, int first, int second) noexcept nogil
cdef void deal_board(Hand* hand, int card) noexcept nogil
cdef bint may_raise(const Hand* hand) noexcept nogil
cdef void act(Hand* hand, int said, Chips amount, Move* move) noexcept nogil
cdef void redo(Hand* hand, const Move* move) noexcept nogil
cdef bint next_pot(const Hand* hand, Pot* pot) noexcept nogil
cdef void rank_boards(const Hand* hand, Ranking* ranking) noexcept nogil
cdef Seats best_of(Seats eligible, const int* strengths) noexcept nogil
cdef Chips share_of(const Hand* hand, Chips amount, Seats winners, int seat) noexcept nogil
cdef void add_awards(
    const Hand* hand, Chips amount, Seats eligible, const Ranking* ranking, Chips* awards
) noexcept nogil
cdef void settle(Hand* hand, const Ranking* ranking) noexcept nogil
cdef int seat_after(Seats seats, int seat) noexcept nogil
cdef int position_of(const Hand* hand, int seat) noexcept nogil


cdef inline Rules plain_rules(Chips small_blind, Chips big_blind, int max_raises) noexcept nogil:
    """Blinds and a cap, with a chip worth 1 and no option."""
    return Rules(Unit(1, 1), small_blind, big_blind, 0, max_raises, 0, 0, 0, 0, 0)


cdef inline int cards_due(const Hand* hand) noexcept nogil:
    """Two for the next seat's hole cards, or what the board lacks on this street."""
    if hand.round == DEAL_PREFLOP:
        return 2 if hand.due else 0
    if hand.round == DEAL_FLOP or hand.round == DEAL_TURN or hand.round == DEAL_RIVER:
        return 3 + (hand.round - DEAL_FLOP) // 2 - hand.board_size
    return 0


cdef inline bint is_move(int step) noexcept nogil:
    return step < NEXT_ROUND


cdef inline bint is_decision(int kind) noexcept nogil:
    return FOLD <= kind <= RAISE


cdef inline bint is_raise(int kind) noexcept nogil:
    return kind == BET or kind == RAISE


cdef inline bint is_forced(int kind) noexcept nogil:
    return kind < FOLD or RETURN < kind < NEXT_ROUND


cdef inline bint is_dead(int kind) noexcept nogil:
    """Whether the chips go whole into the main pot."""
    return kind == POST_BIG_BLIND_ANTE or kind == POST_DEAD_BLIND


cdef inline bint is_live(int kind) noexcept nogil:
    """Whether the chips count towards the seat's bet on the street."""
    return kind != POST_ANTE and not is_dead(kind)


cdef inline bint is_betting(int round) noexcept nogil:
    return PREFLOP <= round <= RIVER and round & 1


cdef inline int street_of(int round) noexcept nogil:
    """0 before the flop is dealt, then 1, 2 and 3."""
    return (max(min(round, <int>RIVER), <int>PREFLOP) - DEAL_PREFLOP) // 2


cdef inline int round_of(int street) noexcept nogil:
    return PREFLOP + 2 * street


cdef inline int board_size_of(int street) noexcept nogil:
    return street + 2 if street else 0


cdef inline bint awaits_action(const Hand* hand) noexcept nogil:
    return hand.to_act != NOBODY and is_betting(hand.round)


cdef inline bint several(Seats seats) noexcept nogil:
    return seats & (seats - 1) != 0


cdef inline Chips starting_stack(const Hand* hand, int seat) noexcept nogil:
    return hand.seat[seat].stack + hand.seat[seat].paid - hand.seat[seat].won


cdef inline Chips most_total(const Hand* hand, int seat) noexcept nogil:
    """The seat's total for the street if it goes all-in."""
    return hand.seat[seat].bet + hand.seat[seat].stack


cdef inline Chips to_call(const Hand* hand) noexcept nogil:
    return min(hand.current_bet, most_total(hand, hand.to_act)) - hand.seat[hand.to_act].bet


cdef inline Pot before_pots() noexcept nogil:
    """Where `next_pot` starts."""
    return Pot(0, 0, 0, 0, 0, 0)


cdef inline const uint8_t* board_of(const Hand* hand, int board) noexcept nogil:
    if board:
        return hand.other_boards[board - 1]
    return hand.board


cdef inline Chips board_share(const Hand* hand, Chips amount, int board) noexcept nogil:
    """One board's part of a pot. Odd chips go one each, from the first board."""
    if hand.boards == 1:
        return amount
    return amount // hand.boards + (board < amount % hand.boards)


cdef inline size_t size_of(const Hand* hand) noexcept nogil:
    """The bytes of a Hand that are in use."""
    return sizeof(Hand) if hand.recorded else <char*>&hand.seat[hand.seats] - <char*>hand


cdef inline void copy_hand(Hand* hand, const Hand* source) noexcept nogil:
    memcpy(hand, source, size_of(source))
