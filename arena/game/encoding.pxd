# Writes a state as unsigned LEB128 numbers, which decoding.pyx reads back. In order:
#
#   VERSION
#   the chip: 0 for 0.01, else the bits of its double
#   how many numbers `Rules` has after its unit, then each plus 1
#   seats, dealer, then for each seat its starting stack and its two cards
#   0, or for recorded posts their count plus 1, `house`, `first` plus 1, and (seat, kind, chips)s
#   how far the hand has got: round, moves, posted, due, board size, settled
#   the number of boards, then for each its cards and its standings
#   each decision: what was said, with AS_RECORDED and INEXACT; for a bet, the total that was
#     tried, in chips or, if INEXACT, as the bits of a double

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from arena.game cimport rules
from arena.game.chips cimport to_amount, to_chips
from arena.game.rules cimport Chips, Hand, Move, Rules, Unit

cdef enum:
    VERSION = 1
    INEXACT = 16


cdef inline int rule_count() noexcept:
    return (sizeof(Rules) - sizeof(Unit)) // sizeof(int64_t)


cdef inline uint8_t* put(uint8_t* at, uint64_t number) noexcept:
    while number > 127:
        at[0], at, number = number | 128, at + 1, number >> 7
    at[0] = number
    return at + 1


cdef inline uint8_t* put_double(uint8_t* at, double number) noexcept:
    cdef uint64_t bits = 0
    memcpy(&bits, &number, sizeof(bits))
    return put(at, bits)


cdef inline uint8_t* put_table(uint8_t* at, const Hand* hand) noexcept:
    cdef double chip = to_amount(hand.rules.unit, 1)
    cdef int index
    at = put(put_double(at, 0 if chip == 0.01 else chip), rule_count())
    for index in range(rule_count()):
        at = put(at, (<const int64_t*>&hand.rules.small_blind)[index] + 1)
    at = put(put(at, hand.seats), hand.dealer)
    for index in range(hand.seats):
        at = put(at, rules.starting_stack(hand, index))
        at = put(put(at, hand.hole[index][0]), hand.hole[index][1])
    if not hand.recorded:
        return put(at, 0)
    at = put(put(put(at, hand.posts.count + 1), hand.posts.house), hand.posts.first + 1)
    for index in range(hand.posts.count):
        at = put(put(at, hand.posts.seat[index]), hand.posts.kind[index])
        at = put(at, hand.posts.chips[index])
    return at


cdef inline uint8_t* put_decision(uint8_t* at, Unit unit, const Move* move) noexcept:
    cdef int said = move.said | move.as_recorded
    if move.said != rules.SAY_BET:
        return put(at, said)
    cdef Chips chips = to_chips(unit, move.tried)
    if chips >= 0 and to_amount(unit, chips) == move.tried:
        return put(put(at, said), chips)
    return put_double(put(at, said | INEXACT), move.tried)


cdef inline bytes encode(const Hand* hand, const Move* moves, int count, const uint64_t* standings):
    cdef uint8_t* data = <uint8_t*>PyMem_Malloc(2 * sizeof(Hand) + <size_t>count * 11)
    cdef int board, index
    if not data:
        raise MemoryError
    cdef uint8_t* at = put_table(put(data, VERSION), hand)
    at = put(put(put(put(at, hand.round), count), hand.posted), hand.due)
    at = put(put(put(at, hand.board_size), hand.settled), hand.boards)
    for board in range(hand.boards):
        for index in range(hand.board_size):
            at = put(at, rules.board_of(hand, board)[index])
        at = put(at, standings[board])
    for index in range(count):
        if rules.is_decision(moves[index].kind):
            at = put_decision(at, hand.rules.unit, &moves[index])
    try:
        return data[:at - data]
    finally:
        PyMem_Free(data)
