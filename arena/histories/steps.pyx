"""Sorts a parsed hand into seats, forced bets, cards and decisions."""

cimport cython
from libc.string cimport memcpy, memset

from arena.game cimport rules
from arena.game.rules cimport NOBODY, UNKNOWN_CARD

from operator import attrgetter

from arena._util.names import unique_names
from arena.cards.card import DECK, format_cards, parse_cards
from arena.errors import InputError
from arena.game import records
from arena.histories.parsed_hand import (
    MAX_NAME_LENGTH, STREET_NAMES, InvalidHand, UnsupportedHand, Vocabulary, amount_text,
    known_cards,
)

cdef enum:  # actions that are no move of a player
    CARDS = rules.WAIT + 1, MUCK, NOTE, HOUSE

cdef object STREETS = Vocabulary("street", {name: n for n, name in enumerate(STREET_NAMES)})
cdef object ACTIONS = Vocabulary("action", {
    "Post Ante": rules.POST_ANTE,
    "Post Dead Ante": rules.POST_BIG_BLIND_ANTE,  # not in Open Hand History
    "Post SB": rules.POST_SMALL_BLIND,
    "Post BB": rules.POST_BIG_BLIND,
    "Straddle": rules.POST_STRADDLE,
    "Post Dead": rules.POST_DEAD_BLIND,
    "Post Extra Blind": rules.POST_EXTRA_BLIND,
    "Fold": rules.FOLD,
    "Check": rules.CHECK,
    "Call": rules.CALL,
    "Bet": rules.BET,
    "Raise": rules.RAISE,
    **dict.fromkeys(["Dealt Cards", "Dealt Card", "Shows Cards"], CARDS),
    "Mucks Cards": MUCK,
    **dict.fromkeys(["Added Chips", "Sits Down", "Stands Up", "Payout"], NOTE),
    **dict.fromkeys(["Add to Pot", "Added To Pot"], HOUSE),
})
cdef dict CARD_CODES = {str(card): card for card in DECK}  # the usual spelling, found quickly
cdef tuple KINDS = records.KINDS
cdef tuple CARDS_BY_STREET = (0, 3, 1, 1, 0)  # in the order of STREET_NAMES
cdef object by_seat = attrgetter("seat")


@cython.final
@cython.no_gc
@cython.freelist(64)
cdef class Step:
    @property
    def kind(self):
        return KINDS[self.code]


cdef list read_cards(names):
    cdef list cards = [CARD_CODES.get(name) for name in names]
    for card in cards:
        if card is None:
            try:
                return list(parse_cards(" ".join(known_cards(names))))
            except InputError as error:
                raise InvalidHand(f"{error!s:.200}") from None
    return cards


@cython.final
cdef class Steps:
    def __cinit__(self, hand):
        cdef int street, seat, board, index
        cdef uint64_t used = 0
        if hand.unsupported:
            raise UnsupportedHand(hand.unsupported)
        self.hand, self.forced, self.decisions, self.boards = hand, [], [], 1
        memset(self.hole, UNKNOWN_CARD, sizeof(self.hole))
        memset(self.board, UNKNOWN_CARD, sizeof(self.board))
        self.add_players()
        for recorded in hand.streets:
            street = STREETS[recorded.street]
            if cards := recorded.cards:
                self.add_board_cards(street, cards)
            for action in recorded.actions:
                self.add_action(street, action)
        for seat in range(len(self.names)):
            if self.hole[seat][1] == UNKNOWN_CARD:  # one card that was shown is of no use
                self.hole[seat][0] = UNKNOWN_CARD
            self.check_distinct(&used, self.hole[seat][0])
            self.check_distinct(&used, self.hole[seat][1])
        for board in range(self.boards):
            for index in range(5):
                self.check_distinct(&used, self.board[board][index])
        self.complete_boards()

    @property
    def dealt_in(self):
        return [seat for seat in range(len(self.names)) if self.dealt >> <int>seat & 1]

    def largest_post(self, kind):
        cdef Step step
        cdef double largest = 0
        for step in self.forced:
            if KINDS[step.code] is kind:
                largest = max(largest, step.amount)
        return largest

    def blame(self, Step step not None, cause):
        action = step.action
        number = "" if action.action_number is None else f" {action.action_number}"
        to = " to" if self.hand.raises_are_totals and step.code == rules.RAISE else ""
        amount = f"{to} {amount_text(step.amount)}" if step.amount else ""
        who = "" if step.seat == NOBODY else f"{self.names[step.seat]}: "
        did = f"{who}{action.action}{amount}"
        return InvalidHand(f"{STREET_NAMES[step.street]} action{number} ({did}): {cause}")

    cpdef int seat(self, player_id) except -1:
        if (seat := self.seat_of.get(player_id)) is None:
            raise InvalidHand(f"no player has the player_id {player_id}")
        return seat

    cdef int add_players(self) except -1:
        cdef list players = sorted(self.hand.players, key=by_seat)
        if len(players) > MAX_SEATS:
            raise UnsupportedHand(f"more than {MAX_SEATS} players")
        self.names = unique_names([player.name for player in players])
        self.seat_numbers = [player.seat for player in players]
        self.stacks = [player.starting_stack for player in players]
        self.seat_of = {player.id: seat for seat, player in enumerate(players)}
        if not len(self.seat_of) == len(set(self.seat_numbers)) == len(players):
            raise InvalidHand("two players have the same id or the same seat")
        if cap := self.hand.cap:
            self.stacks = [min(stack, cap) for stack in self.stacks]
        for seat, player in enumerate(players):
            if len(player.name) > MAX_NAME_LENGTH:
                raise InvalidHand(f"a name may have at most {MAX_NAME_LENGTH} characters")
            if cards := player.cards:
                self.add_hole_cards(seat, cards)

    cdef int add_action(self, int street, action) except -1:
        cdef int code = ACTIONS[action.action], seat
        cdef double amount = action.amount or 0.0
        cdef Step step
        if code == NOTE or code == HOUSE:
            if code == HOUSE:
                self.house += amount
            return 0
        player_id = action.player_id
        if player_id is None and self.hand.calls_are_implied and rules.is_decision(code):
            seat = NOBODY  # whoever is to act
        else:
            seat = self.seat(player_id)
        if code == CARDS or code == MUCK:
            if amount:
                what = f"the {action.action} of {self.names[seat]}"
                raise InvalidHand(f"{STREET_NAMES[street]}: {what} has an amount")
            if cards := action.cards:
                self.add_hole_cards(seat, cards)
            if code == MUCK:
                self.mucked |= 1 << seat
            return 0
        step = Step.__new__(Step)
        step.street, step.seat, step.code, step.amount = street, seat, code, amount
        step.all_in, step.action = action.is_allin is True, action
        if seat != NOBODY:
            self.dealt |= 1 << seat
        if rules.is_decision(code):
            if self.boards > 1 and (amount or code == rules.FOLD):
                raise UnsupportedHand("betting on two boards")
            self.decisions.append(step)
        elif self.decisions or street:
            raise self.blame(step, "a forced bet comes after the betting has begun")
        else:
            self.forced.append(step)

    cdef int add_hole_cards(self, int seat, names) except -1:
        cdef list cards = read_cards(names)
        cdef uint8_t* hole = self.hole[seat]
        if len(cards) > 2:
            raise InvalidHand(f"{self.names[seat]} holds {len(cards)} cards")
        self.dealt |= 1 << seat
        if hole[0] != UNKNOWN_CARD:
            known = [DECK[card] for card in hole[:2] if card != UNKNOWN_CARD]
            if len({*cards, *known}) > 2:
                both = f"{format_cards(known)} and {format_cards(cards)}"
                raise InvalidHand(f"{self.names[seat]} holds both {both}")
            cards = known + [card for card in cards if card not in known]
        for index, card in enumerate(cards[:2]):
            hole[<int>index] = card

    cdef int add_board_cards(self, int street, names) except -1:
        cdef list cards = read_cards(names)
        cdef int due = CARDS_BY_STREET[street], index
        if len(cards) != due:
            raise InvalidHand(f"{STREET_NAMES[street]} adds {due} card(s), not {len(cards)}")
        if not due:
            return 0
        if self.runs[street] == MAX_BOARDS:
            raise UnsupportedHand(f"more than {MAX_BOARDS} boards")
        for index in range(due):
            self.board[self.runs[street]][rules.board_size_of(street - 1) + index] = cards[index]
        self.runs[street] += 1
        self.boards = max(self.boards, self.runs[street])

    cdef int check_distinct(self, uint64_t* used, int card) except -1:
        if card != UNKNOWN_CARD and used[0] >> card & 1:
            raise InvalidHand(f"the card {DECK[card]} is already in this hand")
        used[0] |= 1ULL << card

    cdef int complete_boards(self) except -1:
        """A further board shares the streets that were dealt only once."""
        cdef int board, shared, index
        for board in range(1, self.boards):
            shared = 0
            while shared < 4 and self.board[board][shared] == UNKNOWN_CARD:
                shared += 1
            memcpy(self.board[board], self.board[0], shared)
            for index in range(5):
                if self.board[board][index] == UNKNOWN_CARD:
                    raise InvalidHand(f"board {board + 1} has fewer than five cards")
