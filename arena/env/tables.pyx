"""Tables: many hands, stepped together without the GIL."""

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from arena.cards.stream cimport child_seed, next_below, next_bits, next_unit, seed_bits
from arena.env.encoder cimport (
    CALL_ACTION, FIRST_SIZE, FOLD_ACTION, Encoder, Format, list_offers, said_by, write_masks,
)
from arena.env.observation cimport (
    Context, note_raise, read_context, start_context, write_betting, write_cards,
)
from arena.env.prefetch cimport CACHE_LINE, prefetch
from arena.env.public_tree cimport NO_NODE, PublicTree
from arena.env.sampling cimport as_weights, describe_fault, legal_weight, pick, pick_evenly
from arena.game cimport rules
from arena.game.actions cimport Action
from arena.game.dealing cimport MAX_AUTOMATIC_MOVES, Cards, decide, draw_cards, draw_hand, play_on
from arena.game.rules cimport MAX_SEATS, Chips, Hand, Move
from arena.game.state cimport GameState, state_of

from collections import namedtuple

import numpy as np

from arena._util.numbers import whole_number
from arena.cards.rng import fresh_seed
from arena.env.arguments import checked_array, checked_table
from arena.env.encoder import DEFAULT_BETS
from arena.errors import InputError

MAX_TABLES = 1_000_000

cdef enum:  # coordinates under the seed
    HANDS, SAMPLES

cdef enum:
    LOOKAHEAD = 8  # how many tables early one is prefetched
    MOST_NODES = 4096  # of about 2.6 kB each
    EXACT_AMOUNT = -1  # in place of an action

Step = namedtuple("Step", "observations masks seats done rewards", module=__name__)
Step.__doc__ = """What each of N tables shows after a step. The arrays are the caller's to keep.

Attributes:
    observations: (N, F) float32, for the seat to act. A finished table shows its next hand.
    masks: (N, A) bool, the legal actions.
    seats: (N,) int64, the seat to act.
    done: (N,) bool, whether this step finished a hand.
    rewards: (N, seats) float32, each seat's profit in that hand in big blinds; 0 unless done.
"""

# A hand is kept as its seed and its decisions, and played again when its GameState is asked for.
cdef struct Played:
    uint64_t seed
    int decisions

cdef struct TableSlot:
    uint64_t hand_seeds  # a random stream
    Played played[2]  # the present hand, and the last finished one
    uint8_t present  # which of the two is which
    uint8_t has_finished
    Cards cards
    # These two are in use only while the table is at no node of the PublicTree.
    Context context
    Hand hand  # only its `size_of` is allocated, so that more tables fit in the cache

# A state that hands begin at. Its hidden cards are drawn for each.
cdef struct Opening:
    const Hand* hand
    int node

cdef struct Choice:
    int action
    Chips code

# The arrays of one Step.
cdef struct Outputs:
    float* observations
    uint8_t* masks
    int64_t* seats
    uint8_t* done
    float* rewards


cdef inline Chips as_code(int said, Chips total) noexcept nogil:
    """A decision as one number: a bet's total, or else below 0."""
    return total if said == rules.SAY_BET else ~said


cdef inline int said_in(Chips code) noexcept nogil:
    return rules.SAY_BET if code >= 0 else ~code


cdef inline const Hand* play_code(TableSlot* table, Chips code) noexcept nogil:
    """Play a decision by the rules, and go on to the next one or the end."""
    cdef Move[MAX_AUTOMATIC_MOVES] moves
    rules.act(&table.hand, said_in(code), code, moves)
    if rules.is_raise(moves[0].kind):
        note_raise(&table.context, moves, table.hand.pot)
    if not rules.awaits_action(&table.hand):
        play_on(&table.hand, &table.cards, moves)
    return &table.hand


cdef inline void copy_with_cards(Hand* hand, const Hand* public, const Cards* cards) noexcept nogil:
    rules.copy_hand(hand, public)
    memcpy(hand.hole, cards.hole, sizeof(cards.hole))
    memcpy(hand.board, cards.board, hand.board_size)


cdef inline Chips least_raise(const Hand* hand) noexcept nogil:
    return min(hand.current_bet + hand.min_raise, rules.most_total(hand, hand.to_act))


@cython.final
@cython.boundscheck(False)
@cython.wraparound(False)
@cython.initializedcheck(False)
cdef class Tables:
    """Tables(count, *, seats=2, stack_bb=100, bets=DEFAULT_BETS, small_blind=5, big_blind=10,
        ante=0, big_blind_ante=0, straddle=0, rake_percent=0, rake_cap=None, max_raises=3,
        chip=0.01, start=None, hand_strength=False, observation_version=1, seed=None)
--

    `count` tables that each wait for one decision, and deal a new hand when one ends.

    Call `reset` once, and then `step` with an action for each table. Action 0 folds, 1 checks or
    calls, the last is all-in, and those between are the sizes in `bets`. The blinds and the other
    rules are the keywords of `TableRules`.

    Args:
        count: How many tables there are.
        seats: The players at each.
        stack_bb: Every stack in big blinds, or a (low, high) to draw each from.
        bets: The bet sizes, such as "50%,100%,2.5x".
        start: A `GameState` that every hand begins at. The cards that it lacks are drawn afresh.
        hand_strength: Whether observations also say what the hand has made.
        observation_version: The layout of the observations.
        seed: Fixes the cards, the stacks and what `sample` draws. By default it is random.
    """

    cdef readonly Encoder encoder
    """Gives these tables' observations, masks and actions for any `GameState`."""
    cdef readonly object seed
    """The seed in use, which repeats these hands."""
    cdef readonly int seats
    """How many players each table has."""
    cdef Format format
    cdef Py_ssize_t count
    cdef char* tables
    cdef size_t table_size
    cdef PublicTree tree
    cdef int[::1] node  # by table: where it is in the tree, or NO_NODE
    cdef Chips[:, ::1] offers  # by table and action, for those at no node
    cdef Choice* chosen  # by table, for the step that is being taken
    cdef Hand spare
    cdef Chips[:, :, ::1] codes  # by table, Played and decision
    cdef int most_decisions  # in any hand so far
    cdef rules.Rules rules
    cdef list opening_states  # the caller's start, or one for each button if stacks are fixed
    cdef Opening openings[MAX_SEATS]
    cdef int opening_count
    cdef bint draws_stacks, is_reset, is_busy
    cdef double low_stack, high_stack
    cdef uint64_t samples

    def __cinit__(self, count, *, bets=DEFAULT_BETS, hand_strength=False, observation_version=1,
                  start=None, seed=None, **table):
        self.count = whole_number("the number of tables", count, 1, MAX_TABLES)
        self.encoder = Encoder(bets, hand_strength, observation_version)
        self.format = self.encoder.format
        self.opening_states, stacks = checked_table(start, table)
        self.opening_count, self.draws_stacks = len(self.opening_states), stacks is not None
        self.low_stack, self.high_stack = stacks or (0, 0)
        cdef GameState state
        cdef Context context
        cdef int index
        self.tree = PublicTree(self.encoder, min(64 + 8 * self.count, <int>MOST_NODES))
        for index, state in enumerate(self.opening_states):
            read_context(&context, state)
            self.openings[index] = Opening(&state.hand, self.tree.add(&state.hand, &context))
        self.seats, self.rules = state.hand.seats, state.hand.rules
        self.table_size = sizeof(TableSlot) - sizeof(Hand) + rules.size_of(&state.hand)
        self.table_size += -self.table_size % CACHE_LINE
        self.offers = np.zeros((self.count, self.format.actions), np.int64)
        self.node = np.zeros(self.count, np.intc)
        self.codes = np.zeros((self.count, 2, 16), np.int64)
        self.tables = <char*>PyMem_Calloc(self.count, self.table_size)
        self.chosen = <Choice*>PyMem_Calloc(self.count, sizeof(Choice))
        if not (self.tables and self.chosen):
            raise MemoryError
        self.reseed(fresh_seed() if seed is None else checked_seed(seed), NULL)

    def __dealloc__(self):
        PyMem_Free(self.tables)
        PyMem_Free(self.chosen)

    def __len__(self):
        return self.count

    def __repr__(self):
        return f"<Tables: {self.count} of {self.seats} seats, bets={self.encoder.bets!r}>"

    cdef inline TableSlot* table(self, Py_ssize_t index) noexcept nogil:
        return <TableSlot*>(self.tables + index * self.table_size)

    cdef inline const Hand* hand_at(self, Py_ssize_t index) noexcept nogil:
        """Its cards may be missing or placeholders."""
        if self.node[index]:
            return &self.tree.nodes[self.node[index]].hand
        return &self.table(index).hand

    cdef inline Chips* offers_at(self, Py_ssize_t index) noexcept nogil:
        if self.node[index]:
            return self.tree.offers + self.node[index] * self.format.actions
        return &self.offers[index, 0]

    # Stepping

    def reset(self, seed=None, *, where=None):
        """Deal new hands, at all tables or `where` is true. A seed restarts their sequence."""
        cdef const uint8_t[::1] flags = self.checked_where(where)
        cdef const uint8_t* wanted = NULL if flags is None or not self.is_reset else &flags[0]
        cdef Outputs out
        cdef Py_ssize_t index
        step = self.new_step(&out)
        if seed is not None:
            seed = checked_seed(seed)
        self.check_idle()
        self.is_busy = True
        if seed is not None:
            self.reseed(seed, wanted)
        with nogil:
            for index in range(self.count):
                if not wanted or wanted[index]:
                    self.table(index).has_finished = False
                    self.deal(index)
                self.show(index, &out)
        self.is_busy, self.is_reset = False, True
        return step

    def step(self, actions, amounts=None, *, where=None):
        """Play an action at each table, or only `where` is true. If one is refused, none is played.

        An entry of `amounts` other than 0 replaces the size of that table's bet, raise or all-in
        with an exact total for the street, in big blinds.
        """
        actions = checked_array("actions", actions, self.count, "iu")
        cdef const int64_t[::1] indices = np.ascontiguousarray(actions, np.int64)
        cdef const uint8_t[::1] flags = self.checked_where(where)
        cdef const double[::1] exact = None
        if amounts is not None:
            exact = checked_array("amounts", amounts, self.count, "fiu").astype(np.float64)
        cdef const uint8_t* wanted = NULL if flags is None else &flags[0]
        cdef const double* totals = NULL if exact is None else &exact[0]
        cdef Outputs out
        cdef Py_ssize_t refused
        step = self.new_step(&out)
        self.check_ready()
        self.is_busy = True
        try:
            if self.most_decisions == self.codes.shape[2]:
                self.codes = np.pad(self.codes, ((0, 0), (0, 0), (0, self.most_decisions)))
            with nogil:
                refused = self.choose(&indices[0], totals, wanted)
                if refused < 0:
                    self.play_chosen(wanted, &out)
        finally:
            self.is_busy = False
        if refused >= 0:
            self.encoder.checked_action(actions[refused], self.offers_at(refused), refused)
            low, high = self.bet_limits()[refused]
            raise InputError(
                f"the amount {totals[refused] if totals else 0:g} at table {refused} is not a "
                f"legal total: it must be from {low:g} to {high:g} big blinds, or 0 for none"
            )
        return step

    cdef Py_ssize_t choose(
        self, const int64_t* actions, const double* totals, const uint8_t* wanted
    ) noexcept nogil:
        """Fill `chosen` and return -1, or else return the first table whose action is refused."""
        cdef Py_ssize_t index
        cdef int64_t action
        cdef const Hand* hand
        cdef Chips offer
        cdef double total
        for index in range(self.count):
            if wanted and not wanted[index]:
                continue
            action = actions[index]
            if not 0 <= action < self.format.actions:
                return index
            offer = self.offers_at(index)[action]
            if not offer:
                return index
            self.chosen[index] = Choice(action, as_code(said_by(&self.format, action), offer))
            if totals and totals[index] != 0 and action >= FIRST_SIZE:
                hand = self.hand_at(index)
                total = totals[index] * hand.rules.big_blind + 0.5
                if not least_raise(hand) <= total < rules.most_total(hand, hand.to_act) + 1:
                    return index
                self.chosen[index] = Choice(EXACT_AMOUNT, <Chips>total)
        return -1

    cdef void play_chosen(self, const uint8_t* wanted, const Outputs* out) noexcept nogil:
        cdef Py_ssize_t index, ahead
        for index in range(self.count):
            ahead = min(index + <int>LOOKAHEAD, self.count - 1)
            prefetch(self.table(ahead), 2 * CACHE_LINE if self.node[ahead] else self.table_size)
            if not wanted or wanted[index]:
                self.play(index, out)
            self.show(index, out)

    cdef inline void play(self, Py_ssize_t index, const Outputs* out) noexcept nogil:
        cdef TableSlot* table = self.table(index)
        cdef Played* played = &table.played[table.present]
        cdef const Hand* hand
        cdef int seat
        self.codes[index, table.present, played.decisions] = self.chosen[index].code
        played.decisions += 1
        self.most_decisions = max(self.most_decisions, played.decisions)
        if self.node[index]:
            hand = self.play_in_tree(index)
        else:
            hand = play_code(table, self.chosen[index].code)
        if hand.round != rules.COMPLETE:
            return
        out.done[index] = True
        for seat in range(hand.seats):
            out.rewards[index * self.seats + seat] = (
                <double>(hand.seat[seat].won - hand.seat[seat].paid) / hand.rules.big_blind
            )
        table.present, table.has_finished = not table.present, True
        self.deal(index)

    cdef inline const Hand* play_in_tree(self, Py_ssize_t index) noexcept nogil:
        """Return the hand afterwards. Exact amounts, a full tree and showdowns leave the tree."""
        cdef TableSlot* table = self.table(index)
        cdef int action = self.chosen[index].action, parent = self.node[index], child = NO_NODE
        if action != EXACT_AMOUNT:
            child = self.tree.children[parent * self.format.actions + action]
            child = child or self.tree.add_child(parent, action)
        self.node[index] = child
        if not child:
            copy_with_cards(&table.hand, &self.tree.nodes[parent].hand, &table.cards)
            table.context = self.tree.nodes[parent].context
            return play_code(table, self.chosen[index].code)
        if self.tree.nodes[child].hand.round != rules.SHOWDOWN:
            return &self.tree.nodes[child].hand
        copy_with_cards(&self.spare, &self.tree.nodes[child].hand, &table.cards)
        rules.run_on(&self.spare)
        return &self.spare

    cdef inline void show(self, Py_ssize_t index, const Outputs* out) noexcept nogil:
        cdef const TableSlot* table = self.table(index)
        cdef const Hand* hand = self.hand_at(index)
        cdef float* row = out.observations + index * self.format.inputs
        cdef int actions = self.format.actions
        if self.node[index]:
            memcpy(row, &self.tree.nodes[self.node[index]], self.format.inputs * sizeof(float))
        else:
            memset(row, 0, self.format.inputs * sizeof(float))
            write_betting(hand, &table.context, hand.to_act, row)
            list_offers(&self.format, hand, self.offers_at(index))
        write_cards(
            table.cards.hole[hand.to_act], table.cards.board, hand.board_size,
            self.format.with_strength, row,
        )
        write_masks(self.offers_at(index), actions, out.masks + index * actions)
        out.seats[index] = hand.to_act

    cdef void deal(self, Py_ssize_t index) noexcept nogil:
        """Start the table's next hand that has a decision in it."""
        cdef TableSlot* table = self.table(index)
        cdef Move[MAX_AUTOMATIC_MOVES] moves
        cdef uint64_t seed = next_bits(&table.hand_seeds)
        cdef const Opening* opening
        if self.draws_stacks:
            self.open_hand(&table.hand, &table.cards, seed, moves)
            while table.hand.round == rules.COMPLETE:
                seed = next_bits(&table.hand_seeds)
                self.open_hand(&table.hand, &table.cards, seed, moves)
            start_context(&table.context, &table.hand)
        else:
            opening = &self.openings[self.opening_of(seed)]
            rules.copy_hand(&self.spare, opening.hand)
            draw_cards(&table.cards, &self.spare, seed)
            self.node[index] = opening.node
        table.played[table.present] = Played(seed, 0)

    cdef inline int opening_of(self, uint64_t seed) noexcept nogil:
        return next_below(&seed, self.opening_count)

    cdef int open_hand(self, Hand* hand, Cards* cards, uint64_t seed, Move* moves) noexcept nogil:
        """Play the hand of a seed up to its first decision, and return the number of moves."""
        cdef uint64_t stream = seed
        if self.draws_stacks:
            draw_hand(
                hand, &self.rules, &stream, self.seats, self.seats, self.low_stack,
                self.high_stack,
            )
        else:
            rules.copy_hand(hand, self.openings[self.opening_of(seed)].hand)
        draw_cards(cards, hand, seed)
        return play_on(hand, cards, moves)

    cdef object new_step(self, Outputs* out):
        """New arrays for every step, so that a caller can keep them."""
        step = Step(
            np.empty((self.count, self.format.inputs), np.float32),
            np.empty((self.count, self.format.actions), np.bool_),
            np.empty(self.count, np.int64),
            np.zeros(self.count, np.bool_),
            np.zeros((self.count, self.seats), np.float32),
        )
        out[0] = Outputs(
            <float*>data_of(step.observations), <uint8_t*>data_of(step.masks),
            <int64_t*>data_of(step.seats), <uint8_t*>data_of(step.done),
            <float*>data_of(step.rewards),
        )
        return step

    cdef int reseed(self, seed, const uint8_t* wanted) except -1:
        self.seed = seed
        cdef uint64_t bits = seed_bits(self.seed)
        cdef Py_ssize_t index
        self.samples = child_seed(bits, SAMPLES)
        for index in range(self.count):
            if not wanted or wanted[index]:
                self.table(index).hand_seeds = child_seed(child_seed(bits, HANDS), index)
        return 0

    # Choosing actions

    def sample(self, weights=None):
        """A legal action for each table, drawn by these (N, A) weights or else evenly."""
        result = np.empty(self.count, np.int64)
        cdef int64_t* drawn = <int64_t*>data_of(result)
        cdef Py_ssize_t index
        if weights is not None:
            weights = as_weights(weights, self.count, self.format.actions)
        self.check_ready()
        cdef uint64_t stream = self.samples
        if weights is None:
            with nogil:
                for index in range(self.count):
                    drawn[index] = pick_evenly(self.offers_at(index), self.format.actions, &stream)
        else:
            self.draw_by_weight(weights, &stream, drawn)
        self.samples = stream
        return result

    cdef int draw_by_weight(self, weights, uint64_t* stream, int64_t* drawn) except -1:
        cdef const double[:, ::1] rows = weights
        cdef int actions = self.format.actions
        cdef Py_ssize_t index
        cdef double total = 0
        with nogil:
            for index in range(self.count):
                total = legal_weight(&rows[index, 0], self.offers_at(index), actions)
                if total < 0:
                    break
                drawn[index] = pick(
                    &rows[index, 0], self.offers_at(index), actions, total * next_unit(stream)
                )
        if total < 0:
            raise InputError(f"at table {index}, {describe_fault(<int>total, weights[index])}")
        return 0

    def bet_limits(self):
        """(N, 2): the least and greatest legal entry of `amounts`; 0 where no raise is allowed."""
        result = np.zeros((self.count, 2))
        cdef double[:, ::1] limits = result
        cdef double big_blind = self.rules.big_blind
        cdef Py_ssize_t index
        self.check_ready()
        for index in range(self.count):
            if self.offers_at(index)[self.format.actions - 1]:
                limits[index, 0] = least_raise(self.hand_at(index)) / big_blind
                limits[index, 1] = self.offers_at(index)[self.format.actions - 1] / big_blind
        return result

    # One table

    def state(self, table):
        """A table's present state, with every seat's cards."""
        cdef Py_ssize_t index = self.checked_index(table)
        return self.replay(index, self.table(index).present)

    def final_state(self, table):
        """The end of the last hand that a table finished since it was reset."""
        cdef Py_ssize_t index = self.checked_index(table)
        if not self.table(index).has_finished:
            return None
        return self.replay(index, not self.table(index).present)

    def action(self, table, index):
        """What an action's index means at a table now."""
        return self.encoder.action(self.state(table), index)

    def translate(self, table, Action action):
        """The index and the amount that play `action` at a table, as the rules would correct it.

        None stands for an agent that failed: it checks if that is free, and folds otherwise.
        """
        cdef GameState state = self.state(table)
        state.take_action(action)
        cdef const Move* move = &state.log.moves[state.logged - 1]
        if rules.is_raise(move.kind):
            return self.format.actions - 1, <double>move.total / state.hand.rules.big_blind
        return <int>(FOLD_ACTION if move.kind == rules.FOLD else CALL_ACTION), 0.0

    cdef GameState replay(self, Py_ssize_t index, int which):
        cdef Played played = self.table(index).played[which]
        cdef Hand hand
        cdef Cards cards
        cdef GameState start = self.opening_states[self.opening_of(played.seed)]
        cdef Chips code
        cdef int decision, logged = start.logged
        # Automatic moves open the hand and end each of its four streets.
        cdef Move* moves = <Move*>PyMem_Malloc(
            (logged + played.decisions + 5 * MAX_AUTOMATIC_MOVES) * sizeof(Move)
        )
        if not moves:
            raise MemoryError
        if logged:
            memcpy(moves, start.log.moves, logged * sizeof(Move))
        logged += self.open_hand(&hand, &cards, played.seed, moves + logged)
        for decision in range(played.decisions):
            code = self.codes[index, which, decision]
            decide(&hand, said_in(code), max(code, 0), moves + logged)
            logged += 1 + play_on(&hand, &cards, moves + logged + 1)
        try:
            return state_of(&hand, moves, logged)
        finally:
            PyMem_Free(moves)

    # Checks

    cdef int check_idle(self) except -1:
        if self.is_busy:
            raise RuntimeError("another thread is stepping these Tables; give each thread its own")
        return 0

    cdef int check_ready(self) except -1:
        if not self.is_reset:
            raise InputError("call reset() first, to deal the first hands")
        return self.check_idle()

    cdef Py_ssize_t checked_index(self, table) except -1:
        cdef Py_ssize_t index = whole_number("the table", table, 0, self.count - 1)
        self.check_ready()
        return index

    cdef object checked_where(self, where):
        if where is None:
            return None
        return checked_array("where", where, self.count, "b").astype(np.uint8)


cdef object checked_seed(seed):
    return whole_number("the seed", seed, 0, 2**64 - 1)


cdef void* data_of(array) except NULL:
    """The memory of a contiguous array, for as long as the caller holds the array."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_WRITABLE)
    PyBuffer_Release(&view)
    return view.buf
