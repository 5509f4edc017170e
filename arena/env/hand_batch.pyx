"""Plays hands in which every seat has a PolicyAgent, thousands at a time and without Python."""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint64_t

from arena.cards.stream cimport seed_bits
from arena.env.observation cimport Context, note_raise, read_context
from arena.env.policy_caller cimport LOOKAHEAD, Decision, PolicyCaller
from arena.env.prefetch cimport CACHE_LINE, prefetch
from arena.game cimport rules
from arena.game.dealing cimport (
    MAX_AUTOMATIC_MOVES, Cards, agent_stream, decide, draw_cards, play_on,
)
from arena.game.rules cimport MAX_SEATS, Hand, Move
from arena.game.state cimport GameState, Log

cdef extern from "Python.h":
    Py_ssize_t Py_REFCNT(object)

cdef struct SeatedAgent:
    uint64_t stream
    int agent

# What is kept beside a hand's GameState.
cdef struct Slot:
    Context context
    Cards cards
    long long hand_id
    uint64_t seed
    const Move* moves  # only to prefetch them
    SeatedAgent players[MAX_SEATS]

# The decisions that wait for one agent. A hand has one at most.
cdef struct Queue:
    Decision* decisions
    int count


@cython.final
@cython.boundscheck(False)
@cython.wraparound(False)
cdef class HandBatch:
    """Collects hands, plays them together, and records them in the order in which they came."""

    cdef list callers  # by agent: its PolicyCaller, or None
    cdef list names
    cdef dict seat_names  # by seating
    cdef object record, on_error
    cdef list states, seatings  # by slot. The states are used again, unless `record` keeps them.
    cdef dict errors  # by slot: a list of (agent, error)
    cdef int count, capacity, agents
    cdef Slot* slots
    cdef Queue* queues  # by agent

    def __cinit__(self, list callers not None, list names not None, int capacity):
        cdef int agent
        self.callers, self.names, self.capacity = callers, names, capacity
        self.states, self.seatings = [None] * capacity, [None] * capacity
        self.slots = <Slot*>allocate(capacity, sizeof(Slot))
        self.queues, self.agents = <Queue*>allocate(len(callers), sizeof(Queue)), len(callers)
        for agent in range(self.agents):
            if isinstance(callers[agent], PolicyCaller):
                self.queues[agent].decisions = <Decision*>allocate(capacity, sizeof(Decision))
        self.start(None, None)

    def __dealloc__(self):
        cdef int agent
        for agent in range(self.agents):
            PyMem_Free(self.queues[agent].decisions)
        PyMem_Free(self.queues)
        PyMem_Free(self.slots)

    def start(self, record, on_error):
        cdef int agent
        self.record, self.on_error = record, on_error
        self.count, self.errors, self.seat_names = 0, {}, {}
        for agent in range(self.agents):
            self.queues[agent].count = 0

    def sift(self, session):
        for hand in session:
            if not self.take(hand):
                yield hand
            elif self.count == self.capacity:
                self.finish()

    def finish(self):
        cdef int agent, index
        cdef bint waiting = True
        cdef Slot* slot
        try:
            while waiting:
                waiting = False
                for agent in range(self.agents):
                    if self.queues[agent].count:
                        waiting = True
                        self.ask(agent)
            for index in range(self.count):
                slot = &self.slots[index]
                self.fetch(min(index + <int>LOOKAHEAD, self.count - 1))
                if self.errors:
                    for agent, error in self.errors.get(index, ()):
                        self.on_error(slot.hand_id, agent, error)
                self.record(self.states[index], self.seatings[index], slot.hand_id, slot.seed)
        finally:
            self.start(self.record, self.on_error)

    cdef bint take(self, tuple hand) except -1:
        """Deal a hand, unless one of its agents must be awaited."""
        cdef GameState first, state
        cdef tuple seating
        cdef int seat, agent, index = self.count
        cdef Slot* slot = &self.slots[index]
        first, seating, slot.hand_id, seed = hand
        if first is None or len(seating) != first.hand.seats:
            raise ValueError("a hand needs a state, and an agent for each seat")
        slot.seed = seed_bits(seed)
        for seat in range(first.hand.seats):
            agent = seating[seat]
            if not (0 <= agent < self.agents and self.queues[agent].decisions):
                return False
            slot.players[seat] = SeatedAgent(agent_stream(slot.seed, seat), agent)
        self.fetch(min(index + <int>LOOKAHEAD, self.capacity - 1))
        state = self.states[index] = copy_into(self.states[index], first)
        self.seatings[index] = seating
        self.count += 1
        if state.seat_names is None:
            state.seat_names = self.seat_names.get(seating) or self.name_seats(seating)
        read_context(&slot.context, state)
        draw_cards(&slot.cards, &state.hand, slot.seed)
        self.play_to_decision(index, state)
        state.unseen = first.hand.round == rules.STARTING and state.hand.round == rules.COMPLETE
        return True

    cdef tuple name_seats(self, tuple seating):
        return self.seat_names.setdefault(seating, tuple([self.names[n] for n in seating]))

    cdef int ask(self, int agent) except -1:
        """Play every decision that is waiting for one agent."""
        cdef Decision* decisions = self.queues[agent].decisions
        cdef int row, count = self.queues[agent].count
        cdef Decision decision
        cdef Slot* slot
        cdef GameState state
        cdef Move move
        errors = (<PolicyCaller>self.callers[agent]).decide(decisions, count)
        for row, error in errors.items():
            self.errors.setdefault(decisions[row].slot, []).append((agent, error))
        self.queues[agent].count = 0  # the queue refills behind the row that is being read
        for row in range(count):
            self.fetch(decisions[min(row + <int>LOOKAHEAD, count - 1)].slot)
            decision = decisions[row]
            slot, state = &self.slots[decision.slot], <GameState>self.states[decision.slot]
            slot.players[state.hand.to_act].stream = decision.stream
            decide(&state.hand, decision.said, decision.total, &move)
            state.record(&move)
            if rules.is_raise(move.kind):
                note_raise(&slot.context, &move, state.hand.pot)
            self.play_to_decision(decision.slot, state)
        return 0

    cdef int play_to_decision(self, int index, GameState state) except -1:
        cdef Slot* slot = &self.slots[index]
        cdef Hand* hand = &state.hand
        cdef Move[MAX_AUTOMATIC_MOVES] moves
        cdef int move
        cdef Queue* queue
        if not rules.awaits_action(hand):
            for move in range(play_on(hand, &slot.cards, moves)):
                state.record(&moves[move])
        if state.logged:
            slot.moves = state.log.moves
        if rules.awaits_action(hand):
            queue = &self.queues[slot.players[hand.to_act].agent]
            queue.decisions[queue.count] = Decision(
                hand, &slot.context, slot.players[hand.to_act].stream, index, rules.SAY_NOTHING, 0
            )
            queue.count += 1
        return 0

    cdef inline void fetch(self, int index) noexcept:
        """Start loading as much as a short hand at a small table has."""
        prefetch(&self.slots[index], 6 * CACHE_LINE)
        prefetch(<void*>self.states[index], 7 * CACHE_LINE)
        prefetch(self.slots[index].moves, 4 * CACHE_LINE)


cdef GameState copy_into(GameState spare, GameState first):
    """A copy of `first`, in the memory of `spare` if only its slot and this call refer to that."""
    if spare is None or Py_REFCNT(spare) > 2 or first.log is not None:
        return first.copy()
    cdef Log log = spare.log
    spare.become(first)
    if log is not None and Py_REFCNT(log) == 1:
        log.size, spare.log = 0, log
    return spare


cdef void* allocate(size_t count, size_t size) except NULL:
    cdef void* memory = PyMem_Calloc(count, size)
    if not memory:
        raise MemoryError
    return memory
