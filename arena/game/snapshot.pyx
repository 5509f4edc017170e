"""Restores a saved GameState. encoding.pxd has the format.

A state is restored by replaying it through the rules, so no data can forge an impossible one.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from arena.game cimport rules
from arena.game.chips cimport read_unit, table_rules_of, to_amount
from arena.game.encoding cimport INEXACT, VERSION, rule_count
from arena.game.rules cimport Hand, Rules, Unit
from arena.game.state cimport GameState

from arena.cards.card import parse_cards
from arena.errors import InputError, InputTypeError
from arena.game.actions import AllIn, Bet, Call, Fold
from arena.game.records import Kind

cdef tuple SAID = (Fold(), Call(), None, AllIn(), None), KINDS = tuple(Kind)


@cython.final
cdef class Reader:
    cdef bytes data
    cdef Py_ssize_t at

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

    cdef double amount(self, Unit unit) except? 0:
        return to_amount(unit, self.number())

    cdef GameState opening(self, list hands):
        """The hand's first state. Its hole cards go into `hands`."""
        cdef Rules table
        cdef int index
        memset(&table, 0, sizeof(table))
        table.unit = read_unit(self.real() or 0.01)
        for index in range(self.below(rule_count() + 1)):
            (<int64_t*>&table.small_blind)[index] = self.number() - 1
        seats, dealer, stacks = self.below(rules.MAX_SEATS + 1), self.number(), []
        for _ in range(seats):
            stacks.append(self.amount(table.unit))
            cards = self.number(), self.number()
            hands.append(None if cards[0] == rules.UNKNOWN_CARD else cards)
        if not (count := self.below(rules.MAX_POSTS + 2)):
            return GameState.from_rules(table_rules_of(&table), stacks, dealer)
        house, first, posts = self.amount(table.unit), self.below(rules.MAX_SEATS + 1), []
        for _ in range(count - 1):
            posts.append((self.number(), KINDS[self.below(len(KINDS))], self.amount(table.unit)))
        return GameState._recorded(
            stacks, table_rules_of(&table), dealer, posts, house, first - 1 if first else None
        )

    cdef tuple decision(self, Unit unit):
        cdef int code = self.below(2 * INEXACT), said = code % rules.AS_RECORDED
        if said > rules.SAY_NOTHING:
            raise InputError("an action is unknown")
        action = SAID[said]
        if said == rules.SAY_BET:
            action = Bet(self.real() if code & INEXACT else self.amount(unit))
        return action, code & rules.AS_RECORDED

    cdef GameState state(self):
        if (version := self.number()) != VERSION:
            raise InputError(f"it has version {version}, and this release reads {VERSION}")
        hands, boards, standings, decisions = [], [], [], []
        cdef GameState state = self.opening(hands)
        progress = (
            self.number(), self.number(), self.number(), self.number(), self.below(6), self.number()
        )
        for _ in range(self.below(rules.MAX_BOARDS + 1)):
            boards.append(parse_cards([self.number() for _ in range(progress[4])]))
            standings.append(self.number())
        while self.at < len(self.data):
            decisions.append(self.decision(state.hand.rules.unit))
        return replayed(state, hands, boards, decisions, progress, standings)


cdef GameState replayed(GameState state, hands, boards, decisions, tuple progress, standings):
    """Change a hand's first state, which nobody else has, until it has got as far as `progress`."""
    cdef Hand* hand = &state.hand
    decisions = list(reversed(decisions))
    reached = None
    while True:
        if hand.round == rules.SHOWDOWN and hand.boards < len(boards):
            state.take_other_boards(boards[1:])
        before = reached
        reached = hand.round, state.logged, hand.posted, hand.due, hand.board_size, hand.settled
        if reached == progress and not decisions and hand.boards == len(boards):
            return state
        if reached == before:
            raise InputError("the rules cannot reach it")
        if rules.awaits_action(hand) and decisions:
            action, flags = decisions.pop()
            state.take_action(action, flags)
        elif hand.round == rules.DEAL_PREFLOP and hand.due:
            state.take_cards(hands[rules.seat_after(hand.due, hand.dealer)])
        elif rules.cards_due(hand) and boards and hand.board_size < len(boards[0]):
            state.take_cards([boards[0][hand.board_size]])
        elif hand.round == rules.SHOWDOWN and not hand.settled and boards:
            state.take_standings(standings)
        else:
            state.take_step()


def decode(data, names=None, tournament=None):
    if not isinstance(data, (bytes, bytearray, memoryview)):
        raise InputTypeError(f"a saved state is bytes, not {type(data).__name__}")
    try:
        state = Reader(bytes(data)).state()
    except InputError as error:
        raise InputError(f"this is not a saved GameState: {error}") from None
    return state.with_players(names, tournament) if names or tournament else state


def restore(state_class, taken):
    """Pickles from before `to_bytes` name this function."""
    table, dead_small_blind, hands, board, said, progress = taken
    round, moves, blinds_posted, due, board_size, settled, standings = progress
    return replayed(
        state_class(**table, dead_small_blind=dead_small_blind), hands, [board],
        [(action, 0) for action in said],
        (round, moves, blinds_posted + 1, due, board_size, settled), standings,
    )
