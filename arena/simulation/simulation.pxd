cimport cython
from libc.stdint cimport uint64_t

from arena.game.dealing cimport Cards
from arena.simulation.decision_timer cimport DecisionTimer
from arena.game.rules cimport Hand, Seats
from arena.game.state cimport GameState


@cython.final
cdef class HoldemSimulation:
    cdef readonly GameState state
    """The state that the hand starts from."""
    cdef readonly tuple agents
    """The agents, by seat."""
    cdef readonly tuple historians
    """The historians that were given, without the agents' own."""
    cdef readonly object seed
    """The seed in use, which repeats this hand."""
    cdef readonly object hand_id
    """The number that agents and historians get for this hand."""
    cdef readonly list errors
    """The seat and the cause of each decision that an agent failed to make."""
    cdef readonly dict notes
    """What agents noted, by the index in the final state's `actions`. None if nothing."""
    cdef object deal
    cdef Seats open_to  # the seats whose agents are shown all hole cards
    cdef bint strict
    cdef DecisionTimer timer
    cdef tuple numbers  # what the timer calls the agent in each seat
    cdef tuple names  # by seat, or None to ask the agents
    cdef Cards cards

    cdef int set_up(self, GameState state, tuple agents, tuple historians, seed, Seats open_to,
                    bint strict, hand_id) except -1
    cdef int draw_cards(self, Hand* hand, uint64_t seed) except -1
    cdef object seat_agents(self, uint64_t seed)
    cdef object failure_of(self, error, bint suspended)
    cdef object ask(self, int seat, GameState view, bint* suspended)
    cdef int note_error(self, int seat, error) except -1
    cdef int keep_note(self, int seat, GameState after) except -1
