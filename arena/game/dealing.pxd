# Draws a table and its cards from a seed, and plays everything that is not a decision.
# HoldemSimulation and the batched tables both deal through these, so a seed gives both one hand.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from arena.cards.stream cimport child_seed, draw_card, next_unit, scramble
from arena.game cimport rules
from arena.game.chips cimport to_amount, to_chips
from arena.game.rules cimport (
    DEAL_BOARD, DEAL_HOLE, MAX_SEATS, UNKNOWN_CARD, Chips, Hand, Move, Rules,
)

cdef enum:  # coordinates under a hand's seed; the seats come first
    CARDS_STREAM = MAX_SEATS, HAND_ID_STREAM

cdef enum:
    MAX_AUTOMATIC_MOVES = rules.MAX_POSTS + 1  # every forced bet, and one returned bet

# Every card that a hand may need. They are fixed at its start, so the play cannot change them.
cdef struct Cards:
    uint8_t hole[MAX_SEATS][2]
    uint8_t board[5]


cdef inline void draw_hand(
    Hand* hand, const Rules* table, uint64_t* stream, int fewest, int most, double low, double high
) noexcept nogil:
    """Open a hand with its seats, stacks and button drawn. `low` and `high` are amounts."""
    cdef Chips[MAX_SEATS] stacks
    cdef int seat, seats = fewest + <int>(next_unit(stream) * (most - fewest + 1))
    for seat in range(seats):
        stacks[seat] = to_chips(table.unit, low + (high - low) * next_unit(stream))
    rules.open_hand(hand, table, seats, <int>(next_unit(stream) * seats), stacks)


cdef inline uint64_t agent_stream(uint64_t seed, int seat) noexcept nogil:
    """The state of the Rng that the seat's agent starts the hand with."""
    return scramble(child_seed(seed, seat))


cdef inline uint64_t known_cards(const Hand* hand) noexcept nogil:
    """A bit for each card that the hand shows."""
    cdef uint64_t known = 0
    cdef int index, board
    for index in range(hand.seats):
        known |= 1ULL << hand.hole[index][0] | 1ULL << hand.hole[index][1]
    for board in range(hand.boards):
        for index in range(hand.board_size):
            known |= 1ULL << rules.board_of(hand, board)[index]
    return known & ~(1ULL << UNKNOWN_CARD)


cdef inline rules.Seats seats_dealt_to(const Hand* hand) noexcept nogil:
    if hand.round == rules.DEAL_PREFLOP:
        return hand.dealt_in & ~hand.due
    return hand.dealt_in if hand.round > rules.DEAL_PREFLOP else 0


cdef inline void draw_missing_cards(
    Cards* cards, Hand* hand, uint64_t seed, uint64_t used
) noexcept nogil:
    """Replace each UNKNOWN_CARD by one that is not `used`, also in hands that were dealt hidden."""
    cdef uint64_t stream = child_seed(seed, CARDS_STREAM)
    cdef rules.Seats dealt = 0 if hand.settled else seats_dealt_to(hand)
    cdef int index
    for index in range(hand.seats):
        if cards.hole[index][0] == UNKNOWN_CARD:
            cards.hole[index][0] = draw_card(&stream, &used)
            cards.hole[index][1] = draw_card(&stream, &used)
        if dealt >> index & 1:
            memcpy(hand.hole[index], cards.hole[index], 2)
    for index in range(5):
        if cards.board[index] == UNKNOWN_CARD:
            cards.board[index] = draw_card(&stream, &used)


cdef inline void copy_known_cards(Cards* cards, const Hand* hand) noexcept nogil:
    memcpy(cards.hole, hand.hole, sizeof(cards.hole))
    memset(cards.board, UNKNOWN_CARD, 5)
    memcpy(cards.board, hand.board, hand.board_size)


cdef inline void draw_cards(Cards* cards, Hand* hand, uint64_t seed) noexcept nogil:
    """The cards that the hand shows, and the others from its seed."""
    copy_known_cards(cards, hand)
    draw_missing_cards(cards, hand, seed, known_cards(hand))


cdef inline int next_step(Hand* hand, const Cards* cards, Move* move) noexcept nogil:
    """Like `rules.step`, but it deals too. DEAL_HOLE sets `move.seat`."""
    if not rules.cards_due(hand):
        return rules.step(hand, move)
    if hand.round != rules.DEAL_PREFLOP:
        rules.deal_board(hand, cards.board[hand.board_size])
        return DEAL_BOARD
    move.seat = rules.seat_after(hand.due, hand.dealer)
    rules.deal_hole(hand, cards.hole[move.seat][0], cards.hole[move.seat][1])
    return DEAL_HOLE


cdef inline int play_on(Hand* hand, const Cards* cards, Move* moves) noexcept nogil:
    """Go on to the next decision or the end. Return how many `moves` that took."""
    cdef Move move
    cdef int step, count = 0
    while (step := next_step(hand, cards, &move)) != rules.WAIT:
        if rules.is_move(step):
            moves[count] = move
            count += 1
    return count


cdef inline void decide(Hand* hand, int said, Chips total, Move* move) noexcept nogil:
    """`rules.act`, with the move filled in for a log."""
    cdef bint could_raise = rules.may_raise(hand)
    rules.act(hand, said, total, move)
    move.could_raise = could_raise
    move.tried = to_amount(hand.rules.unit, total) if said == rules.SAY_BET else 0
