"""Tables: many hands, stepped together without the GIL. tables.pyi documents each member."""

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from arena.cards.stream cimport child_seed, next_below, next_bits, next_unit, seed_bits
from arena.env.encoder cimport (
    CALL_ACTION, FIRST_SIZE, FOLD_ACTION, Encoder, Format, list_offers, said_by, write_masks,
    write_observation,
)
from arena.env.observation cimport Context, note_raise, read_context, start_context
from arena.env.prefetch cimport CACHE_LINE, prefetch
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
    BLOCK = 12  # tables that are played and then shown, while they are in the first-level cache

Step = namedtuple("Step", "observations masks seats done rewards", module=__name__)

# A hand is kept as its seed and its decisions, and played again when its GameState is asked for.
cdef struct Played:
    uint64_t seed
    int decisions

cdef struct Table:
    uint64_t hand_seeds  # a random stream
    Played played[2]  # the present hand, and the last finished one
    uint8_t present  # which of the two is which
    uint8_t has_finished
    Cards cards
    Context context
    Hand hand  # only its `size_of` is allocated, so that more tables fit in the cache

# A state that hands begin at. Its hidden cards are drawn for each.
cdef struct Opening:
    const Hand* hand
    Context context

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


cdef inline Chips least_raise(const Hand* hand) noexcept nogil:
    return min(hand.current_bet + hand.min_raise, rules.most_total(hand, hand.to_act))


@cython.final
@cython.boundscheck(False)
@cython.wraparound(False)
@cython.initializedcheck(False)
cdef class Tables:
    """Many tables that each wait for one decision."""

    cdef readonly Encoder encoder
    cdef readonly object seed
    cdef readonly int seats
    cdef Format format
    cdef Py_ssize_t count
    cdef char* tables
    cdef size_t table_size
    cdef Chips[:, ::1] offers  # by table and action
    cdef Chips[::1] chosen  # the codes of the step that is being taken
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
        cdef int index
        for index, state in enumerate(self.opening_states):
            self.openings[index].hand = &state.hand
            read_context(&self.openings[index].context, state)
        self.seats, self.rules = state.hand.seats, state.hand.rules
        self.table_size = sizeof(Table) - sizeof(Hand) + rules.size_of(&state.hand)
        self.table_size += -self.table_size % CACHE_LINE
        self.offers = np.zeros((self.count, self.format.actions), np.int64)
        self.chosen = np.zeros(self.count, np.int64)
        self.codes = np.zeros((self.count, 2, 16), np.int64)
        self.tables = <char*>PyMem_Calloc(self.count, self.table_size)
        if not self.tables:
            raise MemoryError
        self.reseed(fresh_seed() if seed is None else checked_seed(seed), NULL)

    def __dealloc__(self):
        PyMem_Free(self.tables)

    def __len__(self):
        return self.count

    def __repr__(self):
        return f"<Tables: {self.count} of {self.seats} seats, bets={self.encoder.bets!r}>"

    cdef inline Table* table(self, Py_ssize_t index) noexcept nogil:
        return <Table*>(self.tables + index * self.table_size)

    # Stepping

    def reset(self, seed=None, *, where=None):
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
                    self.deal(self.table(index))
            self.show(0, self.count, &out)
        self.is_busy, self.is_reset = False, True
        return step

    def step(self, actions, amounts=None, *, where=None):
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
            self.encoder.checked_action(actions[refused], &self.offers[refused, 0], refused)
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
            offer = self.offers[index, action]
            if not offer:
                return index
            self.chosen[index] = as_code(said_by(&self.format, action), offer)
            if totals and totals[index] != 0 and action >= FIRST_SIZE:
                hand = &self.table(index).hand
                total = totals[index] * hand.rules.big_blind + 0.5
                if not least_raise(hand) <= total < rules.most_total(hand, hand.to_act) + 1:
                    return index
                self.chosen[index] = <Chips>total
        return -1

    cdef void play_chosen(self, const uint8_t* wanted, const Outputs* out) noexcept nogil:
        cdef Py_ssize_t index, first = 0, stop
        while first < self.count:
            stop = min(first + <int>BLOCK, self.count)
            for index in range(first, stop):
                prefetch(self.table(min(index + <int>BLOCK, self.count - 1)), self.table_size)
                if not wanted or wanted[index]:
                    self.play(index, out)
            self.show(first, stop, out)
            first = stop

    cdef inline void play(self, Py_ssize_t index, const Outputs* out) noexcept nogil:
        cdef Table* table = self.table(index)
        cdef Hand* hand = &table.hand
        cdef Played* played = &table.played[table.present]
        cdef Move[MAX_AUTOMATIC_MOVES] moves
        cdef int seat
        self.codes[index, table.present, played.decisions] = self.chosen[index]
        played.decisions += 1
        self.most_decisions = max(self.most_decisions, played.decisions)
        rules.act(hand, said_in(self.chosen[index]), self.chosen[index], moves)
        if rules.is_raise(moves[0].kind):
            note_raise(&table.context, moves, hand.pot)
        if rules.awaits_action(hand):
            return
        play_on(hand, &table.cards, moves)
        if hand.round != rules.COMPLETE:
            return
        out.done[index] = True
        for seat in range(hand.seats):
            out.rewards[index * self.seats + seat] = (
                <double>(hand.seat[seat].won - hand.seat[seat].paid) / hand.rules.big_blind
            )
        table.present, table.has_finished = not table.present, True
        self.deal(table)

    cdef void show(self, Py_ssize_t first, Py_ssize_t stop, const Outputs* out) noexcept nogil:
        """Short loops, each with one job, let the processor work on several tables at once."""
        cdef int inputs = self.format.inputs, actions = self.format.actions
        cdef const Table* table
        cdef Py_ssize_t index
        memset(out.observations + first * inputs, 0, (stop - first) * inputs * sizeof(float))
        for index in range(first, stop):
            table = self.table(index)
            out.seats[index] = table.hand.to_act
            list_offers(&self.format, &table.hand, &self.offers[index, 0])
        write_masks(&self.offers[first, 0], (stop - first) * actions, out.masks + first * actions)
        for index in range(first, stop):
            table = self.table(index)
            write_observation(
                &self.format, &table.hand, &table.context, out.observations + index * inputs
            )

    cdef void deal(self, Table* table) noexcept nogil:
        """Start the table's next hand that has a decision in it."""
        cdef Move[MAX_AUTOMATIC_MOVES] moves
        cdef uint64_t seed
        while True:
            seed = next_bits(&table.hand_seeds)
            self.open_hand(&table.hand, &table.cards, seed, moves)
            if table.hand.round != rules.COMPLETE:
                break
        table.played[table.present] = Played(seed, 0)
        if self.draws_stacks:
            start_context(&table.context, &table.hand)
        else:
            table.context = self.openings[self.opening_of(seed)].context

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
            <float*>data_of(step[0]), <uint8_t*>data_of(step[1]), <int64_t*>data_of(step[2]),
            <uint8_t*>data_of(step[3]), <float*>data_of(step[4]),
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
                    drawn[index] = pick_evenly(&self.offers[index, 0], self.format.actions, &stream)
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
                total = legal_weight(&rows[index, 0], &self.offers[index, 0], actions)
                if total < 0:
                    break
                drawn[index] = pick(
                    &rows[index, 0], &self.offers[index, 0], actions, total * next_unit(stream)
                )
        if total < 0:
            raise InputError(f"at table {index}, {describe_fault(<int>total, weights[index])}")
        return 0

    def bet_limits(self):
        result = np.zeros((self.count, 2))
        cdef double[:, ::1] limits = result
        cdef double big_blind = self.rules.big_blind
        cdef Py_ssize_t index
        self.check_ready()
        for index in range(self.count):
            if self.offers[index, self.format.actions - 1]:
                limits[index, 0] = least_raise(&self.table(index).hand) / big_blind
                limits[index, 1] = self.offers[index, self.format.actions - 1] / big_blind
        return result

    # One table

    def state(self, table):
        cdef Py_ssize_t index = self.checked_index(table)
        return self.replay(index, self.table(index).present)

    def final_state(self, table):
        cdef Py_ssize_t index = self.checked_index(table)
        if not self.table(index).has_finished:
            return None
        return self.replay(index, not self.table(index).present)

    def action(self, table, index):
        return self.encoder.action(self.state(table), index)

    def translate(self, table, Action action):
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
