cimport cython
from libc.stdint cimport uint8_t, uint64_t

from arena.game.rules cimport MAX_BOARDS, MAX_SEATS, Seats


@cython.final
@cython.no_gc
@cython.freelist(64)
cdef class Step:
    cdef readonly int street, seat
    cdef int code  # the kind, as the rules number it
    cdef readonly double amount
    cdef readonly bint all_in
    cdef object action


@cython.final
cdef class Steps:
    cdef readonly object hand
    cdef readonly list names, seat_numbers, stacks, forced, decisions
    cdef readonly double house
    cdef dict seat_of
    cdef Seats dealt, mucked
    cdef uint8_t hole[MAX_SEATS][2]  # UNKNOWN_CARD where the history lacks one
    cdef uint8_t board[MAX_BOARDS][5]
    cdef int runs[4]  # by street, how many times it was dealt
    cdef int boards

    cpdef int seat(self, player_id) except -1
    cdef int add_players(self) except -1
    cdef int add_action(self, int street, action) except -1
    cdef int add_hole_cards(self, int seat, names) except -1
    cdef int add_board_cards(self, int street, names) except -1
    cdef int complete_boards(self) except -1
    cdef int check_distinct(self, uint64_t* used, int card) except -1
