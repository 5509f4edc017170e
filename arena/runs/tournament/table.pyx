"""One tournament between its hands. Compiled, because it runs once per hand."""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from arena.cards.evaluator cimport count_bits, lowest_bit
from arena.cards.stream cimport child_seed, seed_bits
from arena.game cimport rules
from arena.game.rules cimport MAX_SEATS, Chips, Hand, Move, Rules, Seats, seat_after
from arena.game.state cimport GameState

from arena.errors import RunError
from arena.game.records import TournamentInfo

cdef object new_tuple = tuple.__new__


cdef int seat_before(Seats seats, int seat) noexcept:
    cdef int found = seat
    while seat_after(seats, found) != seat:
        found = seat_after(seats, found)
    return found


@cython.final
cdef class TournamentTable:
    cdef tuple levels, payouts, seating
    cdef Rules table
    cdef uint64_t seed
    cdef int64_t hand_id
    cdef int players, level, hands_left_in_level
    cdef int big_blind_seat  # in the last hand
    cdef readonly int hands
    cdef bint in_play
    cdef Seats left
    cdef Chips stacks[MAX_SEATS]
    cdef int place_of[MAX_SEATS]
    cdef double prize_of[MAX_SEATS]
    cdef int64_t decided[MAX_SEATS][3]

    def __cinit__(self, given, seed, int64_t hand_id=0, tuple seating=()):
        cdef int seat
        self.players, self.levels, self.payouts = given.players, given.levels, given.payouts
        if not 2 <= self.players <= MAX_SEATS or given.stack < 1:
            raise ValueError("a tournament needs 2 to 16 players with chips")
        self.seed, self.hand_id, self.seating = seed_bits(seed), hand_id, seating
        self.table = rules.plain_rules(
            0, 0, rules.NO_CAP if given.max_raises is None else given.max_raises
        )
        self.left = (1 << self.players) - 1
        self.big_blind_seat = 1 if self.players > 2 else 0  # so that seat 0 has the first button
        for seat in range(self.players):
            self.stacks[seat] = given.stack

    def __iter__(self):
        return self

    def __next__(self):
        if self.in_play:
            raise RunError("a tournament's hand was dealt before the last one had ended")
        if not rules.several(self.left):
            raise StopIteration
        if not self.hands_left_in_level:
            self.next_level()
        cdef GameState state = GameState.__new__(GameState)
        self.open_hand(&state.hand)
        self.hands, self.in_play = self.hands + 1, True
        state.tournament = new_tuple(
            TournamentInfo, (self.payouts, self.level, self.hands, self.hands_left_in_level)
        )
        self.hands_left_in_level -= 1
        return state, self.seating, self.hand_id + self.hands, child_seed(self.seed, self.hands)

    cdef int next_level(self) except -1:
        (
            self.table.small_blind, self.table.big_blind, self.table.ante,
            self.table.big_blind_ante, self.hands_left_in_level,
        ) = self.levels[min(self.level, len(self.levels) - 1)]
        self.level += 1
        return 0

    cdef void open_hand(self, Hand* hand) noexcept:
        """The big blind moves on by one player, and the small blind is where it last was.

        A dead button acts in the same order as one on the player before it, so it is put there.
        """
        cdef Rules table = self.table
        cdef int small_blind_seat = self.big_blind_seat
        self.big_blind_seat = seat_after(self.left, self.big_blind_seat)
        cdef int dealer = seat_before(self.left, self.big_blind_seat)
        if count_bits(self.left) > 2:
            if self.left >> small_blind_seat & 1:
                dealer = seat_before(self.left, small_blind_seat)
            else:
                table.small_blind, table.dead_small_blind = 0, True
        rules.open_hand(hand, &table, self.players, dealer, self.stacks)

    def record(self, GameState final not None):
        cdef Seats busted = 0
        cdef Move* move
        cdef int seat, index
        if not self.in_play or final.hand.round != rules.COMPLETE:
            raise ValueError("only the end of the hand in play can be recorded")
        for index in range(final.logged):
            move = &final.log.moves[index]
            self.decided[move.seat][
                (move.correction != rules.AS_SAID) + (move.correction == rules.AGENT_ERROR)
            ] += rules.is_decision(move.kind)
        for seat in range(self.players):
            busted |= (self.left >> seat & 1 and not final.hand.seat[seat].stack) << seat
        if busted:
            self.give_places(busted, final.hand.dealer)
        for seat in range(self.players):
            self.stacks[seat] = final.hand.seat[seat].stack
        self.in_play = False

    cdef int give_places(self, Seats busted, int dealer) except -1:
        """By the stacks that the hand began with. Equal ones share the prizes for their places."""
        cdef int seat, other, first, tied, ahead
        self.left &= ~busted
        for seat in range(self.players):
            if not busted >> seat & 1:
                continue
            first, tied, ahead, other = count_bits(self.left), 0, 0, dealer
            for _ in range(count_bits(busted)):  # ties are listed from the button's left
                other = seat_after(busted, other)
                ahead = tied if other == seat else ahead
                first += self.stacks[other] > self.stacks[seat]
                tied += self.stacks[other] == self.stacks[seat]
            self.place_of[seat] = first + ahead + 1
            self.prize_of[seat] = <double>sum(self.payouts[first:first + tied]) / tied
        if not rules.several(self.left):
            seat = lowest_bit(self.left)
            self.place_of[seat], self.prize_of[seat] = 1, self.payouts[0]
        return 0

    @property
    def places(self):
        return tuple([place for place in self.place_of[:self.players]])

    @property
    def prizes(self):
        return tuple([prize for prize in self.prize_of[:self.players]])

    @property
    def decisions(self):
        cdef int seat
        return tuple([
            (self.decided[seat][0], self.decided[seat][1], self.decided[seat][2])
            for seat in range(self.players)
        ])
