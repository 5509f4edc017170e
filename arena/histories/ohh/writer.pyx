"""A finished GameState as one line of Open Hand History. Compiled, because it bounds `generate`."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memchr, memcpy, strlen

from arena.game cimport rules
from arena.game.rules cimport UNKNOWN_CARD, Chips, Hand, Move, Pot, Seats
from arena.game.state cimport GameState, starting_stack
from arena.game.chips cimport Unit, to_amount

from arena.errors import InputError
from arena.histories.ohh.header import NO_DATE, quoted_names, table_heading

cdef const char* RANKS = b"23456789TJQKA"
cdef const char* SUITS = b"cdhs"
cdef tuple STREETS = (b"Preflop", b"Flop", b"Turn", b"River", b"Showdown")
cdef tuple ACTIONS = (  # by kind of move
    b"Post Ante", b"Post SB", b"Post BB", b"Fold", b"Check", b"Call", b"Bet", b"Raise"
)


@cython.final
cdef class Line:
    """A growing JSON text. Every list item is written with a comma, which `close` takes back."""

    cdef char* text
    cdef size_t size, capacity
    cdef Unit unit
    cdef int actions  # so far in this round

    def __dealloc__(self):
        PyMem_Free(self.text)

    cdef int grow(self, size_t size) except -1:
        cdef char* grown = <char*>PyMem_Realloc(self.text, 2 * size + 4096)
        if not grown:
            raise MemoryError
        self.text, self.capacity = grown, 2 * size + 4096

    cdef inline int add(self, const char* text, size_t size) except -1:
        if self.size + size >= self.capacity:
            self.grow(self.size + size)
        memcpy(self.text + self.size, text, size)
        self.size += size

    cdef inline int put(self, const char* text) except -1:
        self.add(text, strlen(text))

    cdef inline int close(self, const char* text) except -1:
        self.size -= self.text[self.size - 1] == c","
        self.put(text)

    cdef int digits(self, uint64_t number) except -1:
        cdef char digit = c"0" + number % 10
        if number > 9:
            self.digits(number // 10)
        self.add(&digit, 1)

    cdef int decimal(self, Chips chips) except -1:
        cdef double amount = to_amount(self.unit, chips)
        cdef uint64_t cents = <uint64_t>(min(amount, 1e13) * 100 + 0.5)
        if cents / 100.0 != amount:
            return self.put(repr(amount).encode())
        self.digits(cents // 100)
        if cents % 100:
            self.add(b".0", 1 + (cents % 100 < 10))
            self.digits(cents % 100)

    # These two are small enough to be inlined, so that a literal is copied without a call.
    cdef inline int number(self, const char* before, uint64_t number) except -1:
        self.put(before)
        self.digits(number)

    cdef inline int amount(self, const char* before, Chips chips) except -1:
        self.put(before)
        self.decimal(chips)

    cdef int cards(self, const uint8_t* cards, int count) except -1:
        cdef char[5] name = [c'"', 0, 0, c'"', c","]
        cdef int index
        self.put(b',"cards":[')
        for index in range(count):
            name[1], name[2] = RANKS[cards[index] >> 2], SUITS[cards[index] & 3]
            self.add(name, 5)
        self.close(b"]")

    cdef int action(self, int seat, bytes name, Chips chips, bint all_in) except -1:
        self.number(b'{"action_number":', self.actions)
        self.number(b',"player_id":', seat)
        self.put(b',"action":"')
        self.add(name, len(name))
        self.amount(b'","amount":', chips)
        self.put(b',"is_allin":true' if all_in else b',"is_allin":false')
        self.actions += 1

    cdef int hole_cards(self, const Hand* hand, Seats seats, bytes name) except -1:
        cdef int seat = hand.dealer
        while seats:
            seat = rules.seat_after(seats, seat)
            seats &= ~(1 << seat)
            if hand.hole[seat][0] != UNKNOWN_CARD:
                self.action(seat, name, 0, False)
                self.cards(hand.hole[seat], 2)
                self.put(b"},")

    cdef int moves(self, GameState state, int index, int last_round, int last_kind) except -1:
        """Write the log from `index` as far as these bounds allow, and return where it stopped."""
        cdef Move* move
        while index < state.logged:
            move = &state.log.moves[index]
            if move.round > last_round or move.kind > last_kind:
                break
            if move.kind != rules.RETURN:
                self.action(move.seat, ACTIONS[move.kind], move.added, move.all_in)
                self.put(b"},")
            index += 1
        return index

    cdef int rounds(self, GameState state) except -1:
        cdef Hand* hand = &state.hand
        cdef int street, index = 0
        for street in range(max(hand.board_size - 1, 1) + rules.several(hand.live)):
            self.number(b'{"id":', street)
            self.put(b',"street":"')
            self.put(STREETS[street])
            self.put(b'"')
            if 1 <= street <= 3:
                self.cards(hand.board + (0 if street == 1 else street + 1), 3 if street == 1 else 1)
            self.put(b',"actions":[')
            self.actions = 0
            if street == 0:
                index = self.moves(state, index, rules.PREFLOP, rules.POST_BIG_BLIND)
                self.hole_cards(hand, hand.dealt_in, b"Dealt Cards")
            elif street == 4:
                self.hole_cards(hand, hand.live, b"Shows Cards")
            index = self.moves(state, index, rules.PREFLOP + 2 * street, rules.RETURN)
            self.close(b"]},")

    cdef int pots(self, GameState state) except -1:
        cdef Hand* hand = &state.hand
        cdef Pot pot = rules.before_pots()
        cdef rules.Ranking ranking
        cdef int seat, number = 0
        cdef Seats winners
        state.rank(&ranking)
        while rules.next_pot(hand, &pot):
            self.number(b'{"number":', number)
            self.amount(b',"amount":', pot.amount)
            self.put(b',"rake":0,"player_wins":[')
            winners = rules.best_of(pot.eligible, ranking.strength[0])
            for seat in range(hand.seats):
                if winners >> seat & 1:
                    self.number(b'{"player_id":', seat)
                    self.amount(b',"win_amount":', rules.share_of(hand, pot.amount, winners, seat))
                    self.put(b"},")
            self.close(b"]},")
            number += 1


def encode_hand(GameState state not None, names, game_number, str date not None=NO_DATE):
    cdef Hand* hand = &state.hand
    cdef tuple quoted = quoted_names(tuple(names))
    cdef Line line = Line.__new__(Line)
    cdef int seat
    if hand.round != rules.COMPLETE:
        raise InputError(f"only a finished hand can be written; this one is in {state.round}")
    if len(quoted) != hand.seats:
        raise InputError(f"{len(quoted)} names for a table of {hand.seats} seats")
    line.unit = state.hand.rules.unit
    line.put(table_heading(date, hand.rules.max_raises, to_amount(state.hand.rules.unit, 1)))
    line.put(b"%d" % game_number)
    line.number(b'","table_size":', hand.seats)
    line.number(b',"dealer_seat":', hand.dealer + 1)
    line.amount(b',"small_blind_amount":', hand.rules.small_blind)
    line.amount(b',"big_blind_amount":', hand.rules.big_blind)
    line.amount(b',"ante_amount":', hand.rules.ante)
    line.put(b',"players":[')
    for seat in range(hand.seats):
        line.number(b'{"id":', seat)
        line.number(b',"seat":', seat + 1)
        line.put(b',"name":')
        line.put(quoted[seat])
        line.amount(b',"starting_stack":', starting_stack(hand, seat))
        line.put(b"}," if hand.dealt_in >> seat & 1 else b',"is_sitting_out":true},')
    line.close(b'],"rounds":[')
    line.rounds(state)
    line.close(b'],"pots":[')
    line.pots(state)
    line.close(b"]}}\n\n")
    return line.text[:line.size]


def count_hands(bytes encoded not None):
    cdef const char* at = encoded
    cdef const char* end = at + len(encoded)
    cdef size_t lines = 0
    while (at := <const char*>memchr(at, c"\n", end - at)) != NULL:
        at, lines = at + 1, lines + 1
    return lines // 2
