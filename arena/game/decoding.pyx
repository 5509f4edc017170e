"""Reads what encoding.pxd writes, as plain values for GameState to replay."""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from arena.game cimport rules
from arena.game.chips cimport read_unit, table_rules_of, to_amount
from arena.game.encoding cimport INEXACT, VERSION, rule_count
from arena.game.rules cimport Rules, Unit

from arena.cards.card import parse_cards
from arena.errors import InputError
from arena.game import records
from arena.game.actions import AllIn, Bet, Call, Fold

cdef tuple SAID = (Fold(), Call(), None, AllIn(), None), KINDS = records.KINDS


@cython.final
cdef class Reader:
    cdef bytes data
    cdef Py_ssize_t at
    cdef Unit unit

    def __cinit__(self, bytes data):
        self.data = data

    cdef uint64_t number(self) except? 0:
        cdef uint64_t number = 0, byte
        cdef int shift
        for shift in range(0, 64, 7):
            if self.at == len(self.data):
                raise InputError("it ends early")
            byte = <unsigned char>self.data[self.at]
            self.at += 1
            number |= (byte & 127) << shift
            if byte < 128:
                return number
        raise InputError("a number is too long")

    cdef int below(self, uint64_t limit) except -1:
        cdef uint64_t number = self.number()
        if number >= limit:
            raise InputError("a number is out of range")
        return number

    cdef double real(self) except? 0:
        cdef uint64_t bits = self.number()
        cdef double number = 0
        memcpy(&number, &bits, sizeof(bits))
        return number

    cdef double amount(self) except? 0:
        return to_amount(self.unit, self.number())

    cdef tuple table(self, list hands):
        """The rules, the stacks and the button. The hole cards go into `hands`."""
        cdef Rules table
        cdef int index
        memset(&table, 0, sizeof(table))
        table.unit = self.unit = read_unit(self.real() or 0.01)
        for index in range(self.below(rule_count() + 1)):
            (<int64_t*>&table.small_blind)[index] = self.number() - 1
        seats, dealer, stacks = self.below(rules.MAX_SEATS + 1), self.number(), []
        for _ in range(seats):
            stacks.append(self.amount())
            cards = self.number(), self.number()
            hands.append(None if cards[0] == rules.UNKNOWN_CARD else cards)
        return table_rules_of(&table), stacks, dealer

    cdef tuple posts(self):
        count = self.below(rules.MAX_POSTS + 2) - 1  # both it and `first` are saved plus 1
        if count < 0:
            return None
        house, first, posts = self.amount(), self.below(rules.MAX_SEATS + 1), []
        for _ in range(count):
            posts.append((self.number(), KINDS[self.below(len(KINDS))], self.amount()))
        return posts, house, first - 1 if first else None

    cdef tuple decision(self):
        cdef int code = self.below(2 * INEXACT), said = code % rules.AS_RECORDED
        if said > rules.SAY_NOTHING:
            raise InputError("an action is unknown")
        action = SAID[said]
        if said == rules.SAY_BET:
            action = Bet(self.real() if code & INEXACT else self.amount())
        return action, code & rules.AS_RECORDED


def decode(bytes data not None):
    cdef Reader reader = Reader(data)
    if (version := reader.number()) != VERSION:
        raise InputError(f"it has version {version}, and this release reads {VERSION}")
    hands, boards, standings, decisions = [], [], [], []
    table, posts = reader.table(hands), reader.posts()
    round, moves, posted, due = reader.number(), reader.number(), reader.number(), reader.number()
    board_size, settled = reader.below(6), reader.number()
    progress = round, moves, posted, due, board_size, settled
    for _ in range(reader.below(rules.MAX_BOARDS + 1)):
        boards.append(parse_cards([reader.number() for _ in range(board_size)]))
        standings.append(reader.number())
    while reader.at < len(data):
        decisions.append(reader.decision())
    return table, posts, (hands, boards, decisions, progress, standings)
