"""A finished hand as one line of Open Hand History. Compiled, because it bounds `generate`."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp, memcpy, memset, strlen

from arena.game cimport rules
from arena.game.chips cimport to_amount, to_chips
from arena.game.rules cimport (
    MAX_SEATS, UNKNOWN_CARD, Chips, Hand, Move, Pot, Ranking, Rules, Seats, Unit,
)
from arena.game.state cimport GameState

from arena.errors import InputError
from arena.histories.finished_hand import FinishedHand
from arena.histories.ohh.header import heading, quoted, quoted_names, recorded_pots
from arena.histories.parsed_hand import UnsupportedHand

cdef const char* RANKS = b"23456789TJQKA"
cdef const char* SUITS = b"cdhs"
cdef tuple STREETS = (b"Preflop", b"Flop", b"Turn", b"River", b"Showdown")
cdef tuple ACTIONS = (  # by kind of move
    b"Post Ante", b"Post SB", b"Post BB", b"Fold", b"Check", b"Call", b"Bet", b"Raise", None,
    b"Straddle", b"Post Extra Blind", b"Post Ante", b"Post Dead",
)
cdef int MANY_MOVES = 10_000  # far below the longest text that can be read back
cdef dict table_names = {}  # by the bytes of their rules


@cython.final
cdef class Line:
    """A growing JSON text. Every list item is written with a comma, which `close` takes back."""

    cdef char* text
    cdef size_t size, capacity
    cdef Unit unit
    cdef int round_id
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
        if self.text[self.size - 1] == c",":
            self.size -= 1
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
            self.add(b".0", 2 if cents % 100 < 10 else 1)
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

    cdef int moves(self, GameState state, int index, int last_round, bint only_forced) except -1:
        """Write the log from `index` as far as these bounds allow, and return where it stopped."""
        cdef Move* move
        while index < state.logged:
            move = &state.log.moves[index]
            if move.round > last_round or only_forced and not rules.is_forced(move.kind):
                break
            if move.kind != rules.RETURN:
                self.action(move.seat, ACTIONS[move.kind], move.added, move.all_in)
                self.put(b"},")
            index += 1
        return index

    cdef int open_round(self, int street, const uint8_t* board) except -1:
        self.number(b'{"id":', self.round_id)
        self.put(b',"street":"')
        self.put(STREETS[street])
        self.put(b'"')
        if 1 <= street <= 3:
            self.cards(board + rules.board_size_of(street - 1), 3 if street == 1 else 1)
        self.put(b',"actions":[')
        self.round_id, self.actions = self.round_id + 1, 0

    cdef int rounds(self, GameState state, Seats dealt, Seats mucked) except -1:
        """`dealt` are the seats whose cards are written before the betting."""
        cdef Hand* hand = &state.hand
        cdef int street, board, last, index = 0
        for street in range(max(hand.board_size - 1, 1)):
            self.open_round(street, hand.board)
            if street == 0:
                if hand.recorded and hand.posts.house:
                    self.put(b'{"action_number":0,"action":"Add to Pot"')
                    self.amount(b',"amount":', hand.posts.house)
                    self.put(b',"is_allin":false},')
                    self.actions = 1
                index = self.moves(state, index, rules.PREFLOP, True)
                self.hole_cards(hand, dealt, b"Dealt Cards")
            index = self.moves(state, index, rules.round_of(street), False)
            self.close(b"]},")
        for board in range(1, hand.boards):
            for street in range(1, 4):
                last = rules.board_size_of(street) - 1
                if rules.board_of(hand, board)[last] != hand.board[last]:
                    self.open_round(street, rules.board_of(hand, board))
                    self.close(b"]},")
        if rules.several(hand.live):
            self.open_round(4, NULL)
            self.hole_cards(hand, hand.live & ~mucked, b"Shows Cards")
            self.hole_cards(hand, mucked, b"Mucks Cards")
            self.close(b"]},")

    cdef int stakes(self, const Hand* hand, int size, int dealer, Chips small_blind) except -1:
        self.number(b',"table_size":', size)
        self.number(b',"dealer_seat":', dealer)
        self.amount(b',"small_blind_amount":', small_blind)
        self.amount(b',"big_blind_amount":', hand.rules.big_blind)
        self.amount(b',"ante_amount":', hand.rules.ante)

    cdef int players(self, const Hand* hand, tuple names, const int* seat_numbers) except -1:
        cdef int seat
        if hand.boards > 1:
            self.put(b',"flags":["Run_It_Twice"]')
        self.put(b',"players":[')
        for seat in range(hand.seats):
            self.number(b'{"id":', seat)
            self.number(b',"seat":', seat_numbers[seat] if seat_numbers else seat + 1)
            self.put(b',"name":')
            self.put(names[seat])
            self.amount(b',"starting_stack":', rules.starting_stack(hand, seat))
            self.put(b"}," if hand.dealt_in >> seat & 1 else b',"is_sitting_out":true},')
        self.close(b'],"rounds":[')

    cdef int pots(self, GameState state) except -1:
        cdef Hand* hand = &state.hand
        cdef Pot pot = rules.before_pots()
        cdef Ranking ranking
        cdef Chips[MAX_SEATS] won
        cdef int seat, board, number = 0
        cdef Seats winners
        state.rank(&ranking)
        while rules.next_pot(hand, &pot):
            self.number(b'{"number":', number)
            self.amount(b',"amount":', pot.amount + pot.rake)
            self.amount(b',"rake":', pot.rake)
            self.put(b',"player_wins":[')
            memset(won, 0, sizeof(won))
            rules.add_awards(hand, pot.amount, pot.eligible, &ranking, won)
            winners = 0
            for board in range(hand.boards):
                winners |= rules.best_of(pot.eligible, ranking.strength[board])
            for seat in range(hand.seats):
                if winners >> seat & 1:
                    self.number(b'{"player_id":', seat)
                    self.amount(b',"win_amount":', won[seat])
                    self.put(b"},")
            self.close(b"]},")
            number += 1


cdef str table_of(finished, const Hand* hand):
    if finished.info.table is not None or hand.recorded:
        return finished.table
    key = (<const char*>&hand.rules)[:sizeof(Rules)]
    if (name := table_names.get(key)) is None:
        if len(table_names) > 100:
            table_names.clear()
        name = table_names[key] = finished.table
    return name


def encode(finished):
    cdef GameState state = <GameState?>finished.state
    cdef Hand* hand = &state.hand
    cdef tuple names = quoted_names(tuple(finished.names))
    cdef Line line = Line.__new__(Line)
    cdef Seats dealt = hand.dealt_in, mucked = 0
    cdef int seat, size = hand.seats
    if hand.round != rules.COMPLETE:
        raise InputError(f"only a finished hand can be written; this one is in {state.round}")
    if len(names) != hand.seats:
        raise InputError(f"{len(names)} names for a table of {hand.seats} seats")
    info, numbers = finished.info, finished.seat_numbers
    cdef str game_number = finished.number
    cdef int[MAX_SEATS] seat_numbers
    for seat in range(hand.seats):
        seat_numbers[seat] = seat + 1 if numbers is None else numbers[seat]
    line.unit = hand.rules.unit
    line.put(heading(info, table_of(finished, hand)))
    if game_number.isascii() and game_number.isalnum():
        line.put(b'"')
        line.put(game_number.encode())
        line.put(b'"')
    else:
        line.put(quoted(game_number))
    line.stakes(
        hand, max(seat_numbers[size - 1], <int>info.table_size), seat_numbers[hand.dealer],
        hand.rules.small_blind or to_chips(line.unit, info.small_blind),
    )
    if (hero := info.hero) is not None:
        if rules.several(hand.live):  # those cards are shown at the showdown
            dealt &= ~hand.live
        if hero in finished.names:
            seat = finished.names.index(hero)
            line.number(b',"hero_player_id":', seat)
            dealt |= hand.dealt_in & 1 << seat
    line.players(hand, names, seat_numbers)
    for seat in finished.mucked:
        mucked |= 1 << seat
    line.rounds(state, dealt, mucked)
    line.close(b'],"pots":[')
    if finished.rake is None and not finished.cashouts:
        line.pots(state)
    else:
        line.put(recorded_pots(finished))
    line.close(b"]}}\n\n")
    return line.text[:line.size]


@cython.final
cdef class RunRecorder:
    """`encode` for a run's own hands, without a FinishedHand and with its fixed parts cached."""

    cdef object names, otherwise
    cdef list encoded
    cdef uint64_t run
    cdef dict quoted  # names by seating
    cdef Rules rules  # of `head`
    cdef bytes head
    cdef Line line

    def __cinit__(self, names, uint64_t run, list encoded not None, otherwise):
        self.names, self.run, self.encoded, self.otherwise = names, run, encoded, otherwise
        self.quoted, self.line = {}, Line.__new__(Line)

    def record(self, GameState state not None, tuple seating not None, uint64_t hand_id, seed):
        cdef Hand* hand = &state.hand
        cdef Line line = self.line
        cdef tuple names = self.quoted.get(seating) or self.quote(seating)
        if (
            len(names) != hand.seats or hand.round != rules.COMPLETE or hand.recorded
            or state.logged > MANY_MOVES
        ):
            return self.otherwise(state, seating, hand_id, seed)
        if self.head is None or memcmp(&self.rules, &hand.rules, sizeof(Rules)):
            finished = FinishedHand(state, (), "")
            self.head, self.rules = heading(finished.info, finished.table) + b'"', hand.rules
        line.size, line.round_id, line.unit = 0, 0, hand.rules.unit
        line.number(self.head, self.run + hand_id + 1)
        line.put(b'"')
        line.stakes(hand, hand.seats, hand.dealer + 1, hand.rules.small_blind)
        line.players(hand, names, NULL)
        line.rounds(state, hand.dealt_in, 0)
        line.close(b'],"pots":[')
        line.pots(state)
        line.close(b"]}}\n\n")
        self.encoded.append((hand_id + 1, line.text[:line.size]))

    cdef tuple quote(self, tuple seating):
        """No names, if one cannot be written."""
        try:
            return self.quoted.setdefault(
                seating, quoted_names(tuple([self.names[agent] for agent in seating]))
            )
        except UnsupportedHand:
            return ()
