"""GameState: an immutable hand, over the struct of the rules."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.string cimport memcmp, memcpy, memset

from arena.cards.stream cimport Rng
from arena.game cimport rules
from arena.game.actions cimport Bet, as_number
from arena.game.chips cimport (
    read_posts, read_rules, read_seats, read_table_rules, table_rules_of, to_amount, to_chips,
    whole_below,
)
from arena.game.dealing cimport draw_hand, known_cards, seats_dealt_to
from arena.game.encoding cimport encode
from arena.game.rules cimport (
    MAX_SEATS, NO_CAP, NOBODY, SAY_BET, SAY_NOTHING, UNKNOWN_CARD, WAIT, Chips, Pot, Rules,
    awaits_action, size_of,
)

from collections.abc import Iterable

from arena.cards.card import DECK, cards_by_seat, format_cards, parse_cards
from arena.errors import InputError, InputTypeError
from arena.game import records
from arena.game.actions import AllIn, Call, Fold
from arena.game.decoding import decode
from arena.game.mistakes import not_an_action

cdef tuple CARDS = DECK, ROUNDS = tuple(records.Round), KINDS = records.KINDS
cdef tuple CORRECTIONS = records.CORRECTIONS, SAID = (Fold(), Call(), None, AllIn(), None)
cdef object PublicMove = records.Move, new_tuple = tuple.__new__


@cython.final
cdef class Log:
    def __dealloc__(self):
        PyMem_Free(self.moves)


cdef inline void note_look(GameState state) noexcept:
    if state.log is not None:
        state.log.looked = True


cdef inline double amount_of(GameState state, Chips chips) noexcept:
    return to_amount(state.hand.rules.unit, chips)


cdef tuple seats_in(Seats seats):
    cdef int seat
    return tuple([seat for seat in range(MAX_SEATS) if seats >> seat & 1])


@cython.final
@cython.no_gc
@cython.freelist(16)
cdef class GameState:
    """GameState(stacks, *, small_blind, big_blind, ante=0, dealer=0, max_raises=3, chip=0.01,
        big_blind_ante=0, straddle=0, rake_percent=0, rake_cap=None, dead_small_blind=False)
--

    One moment of a hand. It is immutable: every transition returns a new state.

    The constructor gives the start of a hand, before any forced bet or card. `advance`, `deal`
    and `apply` move it on, and `arena.spot` builds any later decision in one line. Seats count
    from 0, and amounts are plain numbers. The deck is not part of the state.

    Args:
        stacks: Each seat's chips, for 2 to 16 seats. A seat with none sits out.
        dealer: The seat that has the button. `TableRules` describes the other keywords.
    """

    def __init__(self, stacks, *, small_blind, big_blind, ante=0, dealer=0, max_raises=3,
                 chip=0.01, big_blind_ante=0, straddle=0, rake_percent=0, rake_cap=None,
                 dead_small_blind=False):
        cdef Rules table
        if self.hand.seats:
            raise TypeError("a GameState is immutable")
        read_rules(
            &table, small_blind, big_blind, ante, max_raises, chip, big_blind_ante, straddle,
            rake_percent, rake_cap, dead_small_blind,
        )
        read_seats(&self.hand, &table, stacks, dealer)

    @staticmethod
    def from_rules(table_rules, stacks, dealer=0):
        """The start of a hand under these rules."""
        cdef GameState new = GameState.__new__(GameState)
        cdef Rules table
        read_table_rules(&table, table_rules)
        read_seats(&new.hand, &table, stacks, dealer)
        return new

    @staticmethod
    def _recorded(stacks, table_rules, dealer, posts, house=0, first=None):
        """The start of a hand whose forced bets are these (seat, kind, amount), in order.

        `house` goes into the main pot from no seat. `first` opens the betting, by default the
        seat after the last straddle or the big blind. Without a live post there is no preflop bet.
        """
        cdef GameState new = GameState.from_rules(table_rules, stacks, dealer)
        read_posts(&new.hand, posts, house, first)
        return new

    cdef GameState copy(self):
        cdef GameState twin = GameState.__new__(GameState)
        note_look(self)  # a copy could be played on to its showdown
        twin.become(self)
        return twin

    cdef GameState showing(self, Seats visible):
        cdef GameState view = self.copy()
        cdef int seat
        view.keep_standings()
        for seat in range(view.hand.seats):
            if not visible >> seat & 1:
                view.hand.hole[seat][0] = view.hand.hole[seat][1] = UNKNOWN_CARD
        return view

    cdef void become(self, GameState other) noexcept:
        self.log, self.logged = other.log, other.logged
        self.seat_names, self.tournament = other.seat_names, other.tournament
        self.ranked, self.standings = other.ranked, other.standings
        rules.copy_hand(&self.hand, &other.hand)

    cdef void rank(self, Ranking* ranking) noexcept:
        """Who beats whom at the showdown, also if the cards have since been hidden."""
        cdef int board, seat
        if not self.ranked:
            rules.rank_boards(&self.hand, ranking)
            return
        for board in range(self.hand.boards):
            for seat in range(self.hand.seats):
                ranking.strength[board][seat] = self.standings[board] >> 4 * seat & 15

    cdef void keep_standings(self) noexcept:
        cdef Ranking ranking
        cdef int board
        if self.hand.settled and not self.ranked:
            self.rank(&ranking)
            for board in range(self.hand.boards):
                self.standings[board] = standings_of(&self.hand, ranking.strength[board])
            self.ranked = True

    cdef int checked_seat(self, seat) except -1:
        cdef int found = whole_below(seat, self.hand.seats)
        if found < 0:
            raise InputError(f"there is no seat {seat!r} at this table of {self.hand.seats}")
        return found

    cdef tuple cards_of(self, int seat):
        note_look(self)
        if self.hand.hole[seat][0] == UNKNOWN_CARD:
            return ()
        return CARDS[self.hand.hole[seat][0]], CARDS[self.hand.hole[seat][1]]

    cdef object read_move(self, int index):
        cdef Move move = self.log.moves[index]
        return new_tuple(PublicMove, ((
            ROUNDS[move.round], move.seat, KINDS[move.kind], amount_of(self, move.added),
            amount_of(self, move.total), move.all_in != 0,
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
        if rules.is_move(kind):
            self.record(&move)
        return kind

    cdef int take_action(self, Action action, int flags=0) except -1:
        """Play an action, or with None what the rules give an agent that failed."""
        cdef Move move
        cdef int said = SAY_NOTHING if action is None else action.said
        if said == SAY_NOTHING and action is not None:
            raise TypeError(f"{action!r} is not an action: its __init__ has not been called")
        cdef double tried = as_number((<Bet>action).total) if said == SAY_BET else 0
        if not awaits_action(&self.hand):
            raise InputError(f"no decision is due in the round {self.round}: {self._waiting_for()}")
        cdef bint could_raise = rules.may_raise(&self.hand)
        cdef Chips total = to_chips(self.hand.rules.unit, tried) if tried else 0
        rules.act(&self.hand, said | flags, total, &move)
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

    cdef int take_other_boards(self, boards) except -1:
        """At the showdown, add boards that share only their first cards with the first board."""
        cdef tuple first = self.board, board
        cdef int shared, index
        for board in boards:
            shared = 0
            while shared < 4 and board[shared] == first[shared]:
                shared += 1
            not_yet_dealt(self, board[shared:])
            for index in range(5):
                self.hand.other_boards[self.hand.boards - 1][index] = board[index]
            self.hand.boards += 1
        return 0

    cdef int take_standings(self, standings) except -1:
        """Settle the showdown by these standings, or with None by the cards that are known."""
        cdef Ranking ranking
        cdef int board
        if standings is not None:
            self.ranked = True
            for board in range(self.hand.boards):
                self.standings[board] = standings if type(standings) is int else standings[board]
        self.rank(&ranking)
        rules.settle(&self.hand, &ranking)
        return 0

    # Transitions

    def opening(self):
        """The first state of this hand, before any forced bet or card."""
        cdef GameState new = GameState.__new__(GameState)
        rules.reopen(&new.hand, &self.hand)
        new.seat_names, new.tournament = self.seat_names, self.tournament
        return new

    def advance(self):
        """Post forced bets, change rounds and pay pots, until cards or a decision are due."""
        return advanced(self.copy())

    def deal(self, cards):
        """Deal to the seat `to_deal` (None for cards unknown) or to the board, and advance."""
        cdef GameState after = advanced(self.copy())
        after.take_cards(cards)
        return advanced(after)

    def run_out(self, boards):
        """After an all-in, deal one to three whole boards, which split each pot, and advance."""
        cdef GameState after = advanced(self.copy())
        cdef tuple known = after.board
        if isinstance(boards, str) or not isinstance(boards, Iterable):
            raise InputTypeError(f"run_out takes a list of boards, not {boards!r:.200}")
        whole = [parse_cards(board) for board in boards]
        if not 1 <= len(whole) <= MAX_BOARDS:
            raise InputError(f"a hand has 1 to {MAX_BOARDS} boards, not {len(whole)}")
        for board in whole:
            if len(board) != 5 or board[:len(known)] != known:
                raise InputError(
                    f"the board {format_cards(board)} must have five cards, starting with those "
                    f"already dealt ({format_cards(known) or 'none'})"
                )
        if not after.cards_due or after.to_deal is not None:
            raise InputError(f"no board cards are due in the round {after.round}")
        while after.hand.round != rules.SHOWDOWN:
            if awaits_action(&after.hand):
                raise InputError("a board is run out only when the betting is over")
            if rules.cards_due(&after.hand):
                after.take_cards([whole[0][after.hand.board_size]])
            else:
                after.take_step()
        after.take_other_boards(whole[1:])
        return advanced(after)

    def apply(self, action):
        """Play an action for the seat to act, corrected as the rules say, and advance."""
        return applied(self, action, 0)

    def _apply_recorded(self, action):
        """`apply`, but it allows a free fold, and a short raise that nobody could top."""
        return applied(self, action, rules.AS_RECORDED)

    def seen_by(self, seat, *, showdown=False):
        """The state with `()` for other seats' cards; with `showdown`, except those shown."""
        cdef Seats shown = self.hand.live if showdown and self.went_to_showdown else 0
        return self.showing(shown | 1 << self.checked_seat(seat))

    def with_hands(self, hands):
        """The state with these hole cards, by seat. An empty entry leaves that seat as it is."""
        cdef Seats changed = 0, dealt = seats_dealt_to(&self.hand)
        cdef int seat
        given = {self.checked_seat(key): cards for key, cards in cards_by_seat(hands) if cards}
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

    def with_players(self, names=None, tournament=None):
        """The state with these `names` or this `tournament`. Neither counts for `==`."""
        cdef GameState after = self.copy()
        if names is not None:
            is_list = isinstance(names, Iterable) and not isinstance(names, str)
            after.seat_names = tuple(names) if is_list else ()
            if len(after.seat_names) != self.hand.seats or not all(
                [isinstance(name, str) for name in after.seat_names]
            ):
                raise InputError(f"expected {self.hand.seats} names, not {names!r:.200}")
        if tournament is not None:
            if not isinstance(tournament, records.TournamentInfo):
                raise InputTypeError(f"{tournament!r:.200} is not a TournamentInfo")
            after.tournament = tournament
        return after

    def muck_unknown(self):
        """Settle a showdown that waits for unknown cards: they lose to any that are known."""
        cdef GameState after = advanced(self.copy())
        if after.hand.round == rules.SHOWDOWN:
            after.take_standings(None)
        return advanced(after)

    def _fail_to_act(self):
        """`apply` for an agent that gave no action."""
        cdef GameState after = self.copy()
        after.take_action(None)
        return advanced(after)

    def _redrawn(self, Rng rng not None, int fewest, int most, double low, double high):
        """A new hand at these stakes, with its seats, stacks and button drawn."""
        cdef GameState new = GameState.__new__(GameState)
        draw_hand(&new.hand, &self.hand.rules, &rng.state, fewest, most, low, high)
        return new

    def _waiting_for(self):
        if awaits_action(&self.hand):
            return f"seat {self.hand.to_act} is to act"
        if self.cards_due:
            return "deal() the cards first"
        return "the hand is over" if self.is_complete else "advance() it, with all hands known"

    # The table

    @property
    def rules(self):
        """The table's blinds, limits and options, as `TableRules`."""
        return table_rules_of(&self.hand.rules)

    @property
    def _posts(self):
        """The `posts`, `house` and `first` that `_recorded` was given."""
        cdef rules.Posts* posts = &self.hand.posts
        cdef int n
        if self.hand.recorded:
            each = tuple([
                (posts.seat[n], KINDS[posts.kind[n]], amount_of(self, posts.chips[n]))
                for n in range(posts.count)
            ])
            return each, self.house_chips, None if posts.first == NOBODY else posts.first

    @property
    def house_chips(self):
        """What the house added to the pot of a recorded hand."""
        return amount_of(self, self.hand.posts.house if self.hand.recorded else 0)

    @property
    def seats(self):
        """How many seats the table has, empty ones included."""
        return self.hand.seats

    @property
    def dealer(self):
        """The seat that has the button."""
        return self.hand.dealer

    @property
    def small_blind(self):
        """The small blind that the rules ask for."""
        return amount_of(self, self.hand.rules.small_blind)

    @property
    def big_blind(self):
        """The big blind that the rules ask for."""
        return amount_of(self, self.hand.rules.big_blind)

    @property
    def ante(self):
        """The ante that the rules ask of each player."""
        return amount_of(self, self.hand.rules.ante)

    @property
    def max_raises(self):
        """The cap on bets and raises in one street, or None for no cap."""
        return None if self.hand.rules.max_raises == NO_CAP else self.hand.rules.max_raises

    @property
    def chip(self):
        """The smallest amount. Every amount is a whole multiple of it."""
        return amount_of(self, 1)

    def position(self, seat=None):
        """A name such as "BTN", "SB" or "BB", by default of the seat to act."""
        return records.POSITIONS[position_name(&self.hand, playing_seat(self, seat))]

    def position_index(self, seat=None):
        """Places back from the big blind: 0 is the big blind, 1 the small, 2 the button."""
        return position_of(&self.hand, playing_seat(self, seat))

    # The hand

    @property
    def round(self):
        """The `Round` that the hand is in. It also equals its name: `state.round == "flop"`."""
        return ROUNDS[self.hand.round]

    @property
    def is_complete(self):
        """Whether the hand is over and its pots are paid."""
        return self.hand.round == rules.COMPLETE

    @property
    def went_to_showdown(self):
        """Whether two or more players reached the showdown."""
        return self.hand.round >= rules.SHOWDOWN and rules.several(self.hand.live)

    @property
    def cards_due(self):
        """How many cards `deal` is waiting for."""
        return rules.cards_due(&self.hand)

    @property
    def to_deal(self):
        """The seat that is due its hole cards."""
        if self.hand.round == rules.DEAL_PREFLOP and self.hand.due:
            return rules.seat_after(self.hand.due, self.hand.dealer)

    @property
    def board(self):
        """The board cards so far; `()` before the flop."""
        note_look(self)
        return tuple([CARDS[card] for card in self.hand.board[:self.hand.board_size]])

    @property
    def boards(self):
        """`board`, and any others of a hand that was run more than once."""
        cdef int board
        return self.board, *[
            tuple([CARDS[card] for card in self.hand.other_boards[board][:5]])
            for board in range(self.hand.boards - 1)
        ]

    @property
    def rake(self):
        """What the house took; 0 until the pots are paid."""
        cdef rules.Seat at
        return amount_of(self, sum([at.rake for at in self.hand.seat[:self.hand.seats]]))

    @property
    def pot(self):
        """Every chip put in and not yet paid out, this street's bets included."""
        return amount_of(self, self.hand.pot)

    @property
    def current_bet(self):
        """The street total that a seat must match."""
        return amount_of(self, self.hand.current_bet)

    @property
    def min_raise(self):
        """The least that a raise adds to `current_bet`."""
        return amount_of(self, self.hand.min_raise)

    @property
    def raises(self):
        """Bets and raises on this street; blinds do not count."""
        return self.hand.raises

    @property
    def moves(self):
        """Forced bets, decisions and returned bets so far."""
        return tuple([self.read_move(index) for index in range(self.logged)])

    @property
    def last_move(self):
        """The latest of `moves`, or None before the first."""
        return self.read_move(self.logged - 1) if self.logged else None

    @property
    def actions(self):
        """The decisions among `moves`."""
        return tuple([
            self.read_move(index) for index in range(self.logged)
            if rules.is_decision(self.log.moves[index].kind)
        ])

    @property
    def pots(self):
        """The main pot and side pots that the chips put in so far would form."""
        return pots_on(self, range(self.hand.boards))

    @property
    def pots_by_board(self):
        """Each board's part of `pots`."""
        return tuple([pots_on(self, (board,)) for board in range(self.hand.boards)])

    # By seat

    @property
    def names(self):
        """The players by seat. A simulation fills them in; until then they are "Seat 0" on."""
        return self.seat_names or tuple([f"Seat {seat}" for seat in range(self.hand.seats)])

    @property
    def hands(self):
        """Hole cards by seat; `()` where hidden or not dealt."""
        cdef int seat
        for seat in range(self.hand.seats):
            if self.hand.dealt_in >> seat & 1 and self.hand.hole[seat][0] == UNKNOWN_CARD:
                self._hidden_hand_was_read = True
        return tuple([self.cards_of(seat) for seat in range(self.hand.seats)])

    @property
    def stacks(self):
        """What each seat has behind now, without what it has put in."""
        return by_seat(self, stack_of)

    @property
    def starting_stacks(self):
        """What each seat had before the forced bets."""
        return by_seat(self, starting_stack_of)

    @property
    def bets(self):
        """What each seat has in on this street."""
        return by_seat(self, bet_of)

    @property
    def paid(self):
        """What each seat has put in over the hand, less returned bets."""
        return by_seat(self, paid_of)

    @property
    def winnings(self):
        """What each seat took from the pots."""
        return by_seat(self, winnings_of)

    @property
    def profits(self):
        """Each stack less its starting stack."""
        return by_seat(self, profit_of)

    @property
    def rake_paid(self):
        """By seat, what the rake took from its winnings."""
        cdef rules.Seat at
        return tuple([amount_of(self, at.rake) for at in self.hand.seat[:self.hand.seats]])

    @property
    def dealt_in(self):
        """The seats that started with chips."""
        return seats_in(self.hand.dealt_in)

    @property
    def in_hand(self):
        """The seats that have not folded: the active and the all-in ones."""
        return seats_in(self.hand.live)

    @property
    def active(self):
        """The seats that have not folded and can still bet."""
        return seats_in(self.hand.live & ~self.hand.all_in)

    @property
    def all_in(self):
        """The seats that are still in the hand and have no chips left."""
        return seats_in(self.hand.all_in)

    # The seat to act

    @property
    def to_act(self):
        """The seat whose decision is due, or None."""
        return self.hand.to_act if awaits_action(&self.hand) else None

    @property
    def hole_cards(self):
        """The cards of the seat to act."""
        return self.cards_of(self.hand.to_act) if awaits_action(&self.hand) else ()

    @property
    def turns_due(self):
        """How many seats are still due a turn, the one to act included."""
        return count_bits(self.hand.due) if awaits_action(&self.hand) else 0

    @property
    def to_call(self):
        """What a call would cost the seat to act, at most its stack."""
        return amount_of(self, rules.to_call(&self.hand) if awaits_action(&self.hand) else 0)

    @property
    def can_raise(self):
        """Whether a bet or raise would stand."""
        return awaits_action(&self.hand) and rules.may_raise(&self.hand)

    @property
    def min_bet(self):
        """The smallest legal `Bet` total, if `can_raise`."""
        cdef Chips full_raise = self.hand.current_bet + self.hand.min_raise
        return amount_of(self, min(full_raise, all_in_total(&self.hand)))

    @property
    def max_bet(self):
        """The `Bet` total that is all-in."""
        return amount_of(self, all_in_total(&self.hand))

    @property
    def legal_actions(self):
        """What is legal now; the `Bet` is the smallest, and any up to `max_bet` will do."""
        if not awaits_action(&self.hand):
            return ()
        legal = (Fold(), Call()) if rules.to_call(&self.hand) else (Call(),)
        if not rules.may_raise(&self.hand):
            return legal
        if self.min_bet < self.max_bet:
            return legal + (Bet(self.min_bet), AllIn())
        return legal + (AllIn(),)

    # As a value

    def __eq__(self, other):
        if not isinstance(other, GameState):
            return NotImplemented
        cdef GameState twin = other
        note_look(self)
        note_look(twin)
        return (
            memcmp(&self.hand, &twin.hand, size_of(&self.hand)) == 0
            and moves_as_played(self) == moves_as_played(twin)
        )

    def __hash__(self):
        note_look(self)
        return hash((<char*>&self.hand)[:size_of(&self.hand)])

    def __reduce__(self):
        return _unpickle, (self.to_bytes(), self.seat_names, self.tournament)

    cpdef bytes to_bytes(self):
        """The state in a few dozen bytes, without `names` and `tournament`."""
        note_look(self)
        self.keep_standings()
        return encode(
            &self.hand, self.log.moves if self.logged else NULL, self.logged, self.standings
        )

    @staticmethod
    def from_bytes(data):
        """The state that `to_bytes` wrote. It is replayed, so the data need not be trusted."""
        if not isinstance(data, (bytes, bytearray, memoryview)):
            raise InputTypeError(f"a saved state is bytes, not {type(data).__name__}")
        cdef GameState start
        try:
            table, posts, played = decode(bytes(data))
            start = GameState.from_rules(*table)
            if posts is not None:
                forced_bets, house, first = posts
                read_posts(&start.hand, forced_bets, house, first)
            return start._replayed(*played)
        except InputError as error:
            raise InputError(f"this is not a saved GameState: {error}") from None

    def _replayed(self, hands, boards, decisions, tuple progress, standings):
        """Play this first state on to `progress`, so that no saved state can break the rules."""
        cdef GameState state = self.copy()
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

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self

    def __repr__(self):
        parts = {"round": self.round, "dealer": self.dealer, "stacks": listed(self.stacks)}
        if self.is_complete:
            parts["profits"] = listed(self.profits)
        else:
            parts |= {"pot": f"{self.pot:.15g}", "bets": listed(self.bets), "to_act": self.to_act}
        parts["hands"] = f"[{', '.join([format_cards(hand) or '-' for hand in self.hands])}]"
        parts["board"] = "/".join(map(format_cards, self.boards)) or "-"
        parts |= {key: str(value).removesuffix(".0") for key, value in self.rules.options.items()}
        if self.house_chips:
            parts["house_chips"] = f"{self.house_chips:.15g}"
        return f"GameState({', '.join([f'{name}={value}' for name, value in parts.items()])})"


def _unpickle(data, names, tournament):
    cdef GameState state = GameState.from_bytes(data)
    state.seat_names, state.tournament = names, tournament
    return state


cdef list moves_as_played(GameState state):
    """The moves without what was tried, which does not count for `==`."""
    return [(move.round, move.seat, move.kind, move.amount, move.total) for move in state.moves]


cdef str listed(tuple amounts):
    return f"[{', '.join([f'{amount:.15g}' for amount in amounts])}]"


cdef GameState state_of(const Hand* hand, const Move* moves, int count):
    """A state with a copy of this hand and of its moves so far."""
    cdef GameState new = GameState.__new__(GameState)
    cdef int index
    rules.copy_hand(&new.hand, hand)
    for index in range(count):
        new.record(&moves[index])
    return new


cdef GameState advanced(GameState state):
    while state.take_step() != WAIT:
        pass
    return state


cdef GameState applied(GameState state, action, int flags):
    if not isinstance(action, Action):
        raise InputTypeError(f"apply was given {not_an_action(action)}")
    cdef GameState after = state.copy()
    after.take_action(<Action>action, flags)
    return advanced(after)


cdef uint64_t standings_of(const Hand* hand, const int* strengths) noexcept:
    cdef uint64_t standings = 0
    cdef int seat, other
    for seat in range(hand.seats):
        for other in range(hand.seats if hand.live >> seat & 1 else 0):
            if hand.live >> other & 1:
                standings += <uint64_t>(strengths[seat] > strengths[other]) << 4 * seat
    return standings


cdef tuple pots_on(GameState state, boards):
    """The parts of the pots that these boards decide."""
    cdef Hand* hand = &state.hand
    cdef Pot pot = rules.before_pots()
    cdef Ranking ranking
    cdef Chips[MAX_SEATS] won
    cdef Chips amount, share
    cdef Seats winners, best
    cdef int board, seat
    state.rank(&ranking)
    pots = []
    while rules.next_pot(hand, &pot):
        memset(won, 0, sizeof(won))
        amount = winners = 0
        for board in boards:
            amount += rules.board_share(hand, pot.amount + pot.rake, board)
            share = rules.board_share(hand, pot.amount, board)
            best = rules.best_of(pot.eligible, ranking.strength[board]) if hand.settled else 0
            winners |= best
            for seat in seats_in(best):
                won[seat] += rules.share_of(hand, share, best, seat)
        awards = tuple([(seat, amount_of(state, won[seat])) for seat in seats_in(winners)])
        pots.append(records.Pot(amount_of(state, amount), seats_in(pot.eligible), awards))
    return tuple(pots)


cdef tuple not_yet_dealt(GameState state, cards):
    cdef tuple parsed = parse_cards(cards) if cards is not None else ()
    for card in parsed:
        if known_cards(&state.hand) >> <int>card & 1:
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


cdef tuple by_seat(GameState state, Chips (*chips_of)(const rules.Seat*) noexcept):
    cdef int seat
    return tuple([
        amount_of(state, chips_of(&state.hand.seat[seat])) for seat in range(state.hand.seats)
    ])


cdef Chips stack_of(const rules.Seat* seat) noexcept:
    return seat.stack


cdef Chips starting_stack_of(const rules.Seat* seat) noexcept:
    return seat.stack + seat.paid - seat.won


cdef Chips bet_of(const rules.Seat* seat) noexcept:
    return seat.bet


cdef Chips paid_of(const rules.Seat* seat) noexcept:
    return seat.paid


cdef Chips winnings_of(const rules.Seat* seat) noexcept:
    return seat.won


cdef Chips profit_of(const rules.Seat* seat) noexcept:
    return seat.won - seat.paid
