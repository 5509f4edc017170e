"""GameState: an immutable hand, over the struct of the rules. state.pyi documents each member."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.string cimport memcmp, memcpy

from arena.cards.stream cimport Stream, next_unit
from arena.game cimport rules
from arena.game.actions cimport Bet, as_number
from arena.game.rules cimport (
    MAX_SEATS, NO_CAP, SAY_BET, SAY_NOTHING, UNKNOWN_CARD, WAIT, Pot, awaits_action,
    size_of,
)
from arena.game.chips cimport read_unit, set_table, to_amount, to_chips

from arena.cards.card import DECK, parse_cards
from arena.errors import InputError
from arena.game import records, snapshot
from arena.game.actions import AllIn, Call, Fold

cdef tuple CARDS = DECK, ROUNDS = tuple(records.Round), KINDS = tuple(records.Kind)
cdef tuple CORRECTIONS = (None, *records.Correction), SAID = (Fold(), Call(), None, AllIn(), None)
cdef object PublicMove = records.Move, new_tuple = tuple.__new__


@cython.final
cdef class Log:
    def __dealloc__(self):
        PyMem_Free(self.moves)


cdef inline void note_look(GameState state) noexcept:
    if state.log is not None:
        state.log.looked = True


cdef tuple seats_in(Seats seats):
    cdef int seat
    return tuple([seat for seat in range(MAX_SEATS) if seats >> seat & 1])


@cython.final
@cython.no_gc
@cython.freelist(16)
cdef class GameState:
    """One moment of a hand. Immutable: every transition returns a new state."""

    def __init__(self, stacks, *, small_blind, big_blind, ante=0, dealer=0, max_raises=3,
                 chip=0.01):
        if self.hand.seats:
            raise TypeError("a GameState is immutable")
        self.unit = read_unit(chip)
        set_table(&self.hand, self.unit, stacks, small_blind, big_blind, ante, dealer, max_raises)

    cdef GameState copy(self):
        cdef GameState twin = GameState.__new__(GameState)
        note_look(self)  # a copy could be played on to its showdown
        twin.become(self)
        return twin

    cdef GameState showing(self, Seats visible):
        cdef GameState view = self.copy()
        view.hide_all_but(visible)
        return view

    cdef void become(self, GameState other) noexcept:
        self.log, self.logged, self.unit = other.log, other.logged, other.unit
        self.ranked, self.standings = other.ranked, other.standings
        memcpy(&self.hand, &other.hand, size_of(&other.hand))

    cdef void hide_all_but(self, Seats visible) noexcept:
        cdef int seat
        kept_standings(self)
        for seat in range(self.hand.seats):
            if not visible >> seat & 1:
                self.hand.hole[seat][0] = self.hand.hole[seat][1] = UNKNOWN_CARD

    cdef uint64_t known_cards(self) noexcept:
        cdef uint64_t known = 0
        cdef int index
        for index in range(self.hand.seats):
            known |= 1ULL << self.hand.hole[index][0] | 1ULL << self.hand.hole[index][1]
        for index in range(self.hand.board_size):
            known |= 1ULL << self.hand.board[index]
        return known & ~(1ULL << UNKNOWN_CARD)

    cdef int checked_seat(self, seat) except -1:
        if seat not in range(self.hand.seats):
            raise InputError(f"there is no seat {seat!r} at this table of {self.hand.seats}")
        return seat

    cdef tuple cards_of(self, int seat):
        note_look(self)
        if self.hand.hole[seat][0] == UNKNOWN_CARD:
            return ()
        return CARDS[self.hand.hole[seat][0]], CARDS[self.hand.hole[seat][1]]

    cdef object read_move(self, int index):
        cdef Move move = self.log.moves[index]
        return new_tuple(PublicMove, ((
            ROUNDS[move.round], move.seat, KINDS[move.kind], to_amount(self.unit, move.added),
            to_amount(self.unit, move.total), move.all_in != 0,
            Bet(move.tried) if move.said == SAY_BET else SAID[move.said],
            CORRECTIONS[move.correction],
        )))

    cdef int record(self, const Move* move) except -1:
        cdef Log log = self.log
        cdef Move* grown
        if log is None or log.size != self.logged:  # another line of play went on from here
            log = Log.__new__(Log)
        if log.size == log.capacity:
            grown = <Move*>PyMem_Realloc(log.moves, (2 * self.logged + 16) * sizeof(Move))
            if not grown:
                raise MemoryError
            log.moves, log.capacity = grown, 2 * self.logged + 16
        if log is not self.log:
            if self.logged:
                memcpy(log.moves, self.log.moves, self.logged * sizeof(Move))
            self.log = log
        log.moves[self.logged] = move[0]
        log.size = self.logged = self.logged + 1
        return 0

    cdef int take_step(self) except -1:
        cdef Move move
        cdef int kind = rules.step(&self.hand, &move)
        if kind <= rules.RETURN:
            self.record(&move)
        return kind

    cdef int take_action(self, Action action) except -1:
        """Play an action, or with None what the rules give an agent that failed."""
        cdef Move move
        cdef int said = SAY_NOTHING if action is None else action.said
        if said == SAY_NOTHING and action is not None:
            raise TypeError(f"{action!r} is not an action: its __init__ has not been called")
        cdef double tried = as_number((<Bet>action).total) if said == SAY_BET else 0
        if not awaits_action(&self.hand):
            raise InputError(f"no decision is due in the round {self.round}: {self._waiting_for()}")
        cdef bint could_raise = rules.may_raise(&self.hand)
        rules.act(&self.hand, said, to_chips(self.unit, tried) if tried else 0, &move)
        move.could_raise, move.tried = could_raise, tried
        self.record(&move)
        return move.kind

    cdef int take_cards(self, cards) except -1:
        cdef int due = rules.cards_due(&self.hand)
        cdef tuple dealt = not_yet_dealt(self, cards)
        cdef bint to_seat = self.hand.round == rules.DEAL_PREFLOP
        if not due:
            raise InputError(f"no cards are due in the round {self.round}: {self._waiting_for()}")
        if not (len(dealt) in (0, 2) if to_seat else 0 < len(dealt) <= due):
            raise InputError(f"the round {self.round} needs {due} card(s), not {len(dealt)}")
        if to_seat:
            first, second = dealt or (UNKNOWN_CARD, UNKNOWN_CARD)
            rules.deal_hole(&self.hand, first, second)
        else:
            for card in dealt:
                rules.deal_board(&self.hand, card)
        return 0

    # Transitions

    def advance(self):
        return advanced(self.copy())

    def deal(self, cards):
        cdef GameState after = advanced(self.copy())
        after.take_cards(cards)
        return advanced(after)

    def apply(self, Action action not None):
        cdef GameState after = self.copy()
        after.take_action(action)
        return advanced(after)

    def seen_by(self, seat, *, showdown=False):
        cdef Seats shown = self.hand.live if showdown and self.went_to_showdown else 0
        return self.showing(shown | 1 << self.checked_seat(seat))

    def with_hands(self, hands):
        cdef Seats changed = 0, dealt = self.hand.dealt_in
        cdef int seat
        if self.hand.round <= rules.DEAL_PREFLOP:
            dealt &= ~self.hand.due if self.hand.round == rules.DEAL_PREFLOP else 0
        pairs = hands.items() if hasattr(hands, "items") else enumerate(hands)
        given = {self.checked_seat(key): cards for key, cards in pairs if cards}
        for seat in given:
            if not dealt >> seat & 1:
                raise InputError(f"seat {seat} has not been dealt any cards")
            changed |= 1 << seat
        cdef GameState after = self.showing(~changed)
        for seat, cards in given.items():
            pair = not_yet_dealt(after, cards)
            if len(pair) != 2:
                raise InputError(f"seat {seat} needs two cards, not {len(pair)}")
            after.hand.hole[seat][0], after.hand.hole[seat][1] = pair
        return after

    def muck_unknown(self):
        cdef GameState after = advanced(self.copy())
        return advanced(after._nudge()) if after.hand.round == rules.SHOWDOWN else after

    def _nudge(self, what=None):
        cdef GameState after = self.copy()
        cdef int[MAX_SEATS] strengths
        if awaits_action(&self.hand):
            after.take_action(what)
        elif rules.cards_due(&self.hand):
            after.take_cards(what)
        elif self.hand.round == rules.SHOWDOWN and not self.hand.settled:
            after.standings = standings_of(&self.hand) if what is None else what
            after.ranked = True
            unpack(after.standings, strengths)
            rules.settle(&after.hand, strengths)
        else:
            after.take_step()
        return after

    def _redrawn(self, Stream rng not None, int fewest, int most, double low, double high):
        cdef GameState new = GameState.__new__(GameState)
        cdef int seats = fewest + <int>(next_unit(&rng.state) * (most - fewest + 1))
        stacks = [low + (high - low) * next_unit(&rng.state) for _ in range(seats)]
        new.unit = self.unit
        set_table(
            &new.hand, new.unit, stacks, self.small_blind, self.big_blind, self.ante,
            <int>(next_unit(&rng.state) * seats), self.max_raises,
        )
        return new

    def _with_dead_small_blind(self):
        if self.hand.round != rules.STARTING or self.hand.small_blind:
            raise InputError("only a new hand without a small blind can have a dead one")
        cdef GameState after = self.copy()
        after.hand.dead_small_blind = True
        return after

    @property
    def _dead_small_blind(self):
        return self.hand.dead_small_blind != 0

    def _progress(self):
        cdef Hand* at = &self.hand
        return (
            at.round, self.logged, at.blinds_posted, at.due, at.board_size, at.settled,
            kept_standings(self),
        )

    def _waiting_for(self):
        if awaits_action(&self.hand):
            return f"seat {self.hand.to_act} is to act"
        if self.cards_due:
            return "deal() the cards first"
        return "the hand is over" if self.is_complete else "advance() it, with all hands known"

    # The table

    @property
    def seats(self):
        return self.hand.seats

    @property
    def dealer(self):
        return self.hand.dealer

    @property
    def small_blind(self):
        return to_amount(self.unit, self.hand.small_blind)

    @property
    def big_blind(self):
        return to_amount(self.unit, self.hand.big_blind)

    @property
    def ante(self):
        return to_amount(self.unit, self.hand.ante)

    @property
    def max_raises(self):
        return None if self.hand.max_raises == NO_CAP else self.hand.max_raises

    @property
    def chip(self):
        return to_amount(self.unit, 1)

    def position(self, seat=None):
        return records.POSITIONS[position_name(&self.hand, playing_seat(self, seat))]

    def position_index(self, seat=None):
        return position_of(&self.hand, playing_seat(self, seat))

    # The hand

    @property
    def round(self):
        return ROUNDS[self.hand.round]

    @property
    def is_complete(self):
        return self.hand.round == rules.COMPLETE

    @property
    def went_to_showdown(self):
        return self.hand.round >= rules.SHOWDOWN and rules.several(self.hand.live)

    @property
    def cards_due(self):
        return rules.cards_due(&self.hand)

    @property
    def to_deal(self):
        if self.hand.round == rules.DEAL_PREFLOP and self.hand.due:
            return rules.seat_after(self.hand.due, self.hand.dealer)

    @property
    def board(self):
        note_look(self)
        return tuple([CARDS[card] for card in self.hand.board[:self.hand.board_size]])

    @property
    def pot(self):
        return to_amount(self.unit, self.hand.pot)

    @property
    def current_bet(self):
        return to_amount(self.unit, self.hand.current_bet)

    @property
    def min_raise(self):
        return to_amount(self.unit, self.hand.min_raise)

    @property
    def raises(self):
        return self.hand.raises

    @property
    def moves(self):
        return tuple([self.read_move(index) for index in range(self.logged)])

    @property
    def last_move(self):
        return self.read_move(self.logged - 1) if self.logged else None

    @property
    def actions(self):
        return tuple([
            self.read_move(index) for index in range(self.logged)
            if rules.FOLD <= self.log.moves[index].kind <= rules.RAISE
        ])

    @property
    def pots(self):
        cdef int[MAX_SEATS] strengths
        cdef Pot pot = Pot(0, 0, 0)
        cdef Seats winners
        unpack(kept_standings(self), strengths)
        pots = []
        while rules.next_pot(&self.hand, &pot):
            winners = rules.best_of(pot.eligible, strengths) if self.hand.settled else 0
            awards = tuple([
                (seat, to_amount(self.unit, rules.share_of(&self.hand, pot.amount, winners, seat)))
                for seat in seats_in(winners)
            ])
            amount = to_amount(self.unit, pot.amount)
            pots.append(records.Pot(amount, seats_in(pot.eligible), awards))
        return tuple(pots)

    # By seat

    @property
    def hands(self):
        return tuple([self.cards_of(seat) for seat in range(self.hand.seats)])

    @property
    def stacks(self):
        return weighed(self, 1, 0, 0, 0)

    @property
    def starting_stacks(self):
        return weighed(self, 1, 0, 1, -1)

    @property
    def bets(self):
        return weighed(self, 0, 1, 0, 0)

    @property
    def paid(self):
        return weighed(self, 0, 0, 1, 0)

    @property
    def winnings(self):
        return weighed(self, 0, 0, 0, 1)

    @property
    def profits(self):
        return weighed(self, 0, 0, -1, 1)

    @property
    def dealt_in(self):
        return seats_in(self.hand.dealt_in)

    @property
    def in_hand(self):
        return seats_in(self.hand.live)

    @property
    def active(self):
        return seats_in(self.hand.live & ~self.hand.all_in)

    @property
    def all_in(self):
        return seats_in(self.hand.all_in)

    # The seat to act

    @property
    def to_act(self):
        return self.hand.to_act if awaits_action(&self.hand) else None

    @property
    def hole_cards(self):
        return self.cards_of(self.hand.to_act) if awaits_action(&self.hand) else ()

    @property
    def turns_due(self):
        return count_bits(self.hand.due) if awaits_action(&self.hand) else 0

    @property
    def to_call(self):
        return to_amount(self.unit, rules.to_call(&self.hand) if awaits_action(&self.hand) else 0)

    @property
    def can_raise(self):
        return awaits_action(&self.hand) and rules.may_raise(&self.hand)

    @property
    def min_bet(self):
        cdef Chips full_raise = self.hand.current_bet + self.hand.min_raise
        return to_amount(self.unit, min(full_raise, all_in_total(&self.hand)))

    @property
    def max_bet(self):
        return to_amount(self.unit, all_in_total(&self.hand))

    @property
    def legal_actions(self):
        if not awaits_action(&self.hand):
            return ()
        legal = (Fold(), Call()) if rules.to_call(&self.hand) else (Call(),)
        if not rules.may_raise(&self.hand):
            return legal
        return legal + ((Bet(self.min_bet), AllIn()) if self.min_bet < self.max_bet else (AllIn(),))

    # As a value

    def __eq__(self, other):
        if not isinstance(other, GameState):
            return NotImplemented
        cdef GameState twin = other
        note_look(self)
        note_look(twin)
        return (
            memcmp(&self.hand, &twin.hand, size_of(&self.hand)) == 0
            and self.chip == twin.chip
            and [move[:5] for move in self.moves] == [move[:5] for move in twin.moves]
        )

    def __hash__(self):
        note_look(self)
        return hash((<char*>&self.hand)[:size_of(&self.hand)])

    def __reduce__(self):
        return snapshot.restore, (GameState, snapshot.take(self))

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self

    def __repr__(self):
        return snapshot.describe(self)


cdef GameState advanced(GameState state):
    while state.take_step() != WAIT:
        pass
    return state


cdef uint64_t standings_of(const Hand* hand) noexcept:
    cdef int[MAX_SEATS] strengths
    cdef uint64_t standings = 0
    cdef int seat, other
    if rules.several(hand.live):
        rules.rank_hands(hand, strengths)
        for seat in range(hand.seats):
            for other in range(hand.seats):
                if hand.live >> seat & hand.live >> other & 1:
                    standings += <uint64_t>(strengths[seat] > strengths[other]) << 4 * seat
    return standings


cdef inline uint64_t kept_standings(GameState state) noexcept:
    if state.hand.settled and not state.ranked:
        state.ranked, state.standings = True, standings_of(&state.hand)
    return state.standings


cdef void unpack(uint64_t standings, int* strengths) noexcept:
    cdef int seat
    for seat in range(MAX_SEATS):
        strengths[seat] = standings >> 4 * seat & 15


cdef tuple not_yet_dealt(GameState state, cards):
    cdef tuple parsed = parse_cards(cards) if cards is not None else ()
    for card in parsed:
        if state.known_cards() >> <int>card & 1:
            raise InputError(f"the card {card} is already in this hand")
    return parsed


cdef int playing_seat(GameState state, seat) except -1:
    if seat is None and not awaits_action(&state.hand):
        raise InputError("nobody is to act: name a seat")
    cdef int chosen = state.hand.to_act if seat is None else state.checked_seat(seat)
    if not state.hand.dealt_in >> chosen & 1:
        raise InputError(f"seat {chosen} sits out and has no position")
    return chosen


cdef inline Chips all_in_total(const Hand* hand) noexcept:
    return rules.most_total(hand, hand.to_act) if awaits_action(hand) else 0


cdef tuple weighed(GameState state, int stack, int bet, int paid, int won):
    """For each seat, a sum of its four counters with these weights."""
    cdef rules.Seat at
    return tuple([
        to_amount(state.unit, stack * at.stack + bet * at.bet + paid * at.paid + won * at.won)
        for at in state.hand.seat[:state.hand.seats]
    ])
