"""HoldemSimulation: deals one hand, awaits its agents and tells its historians."""

cimport cython
from cpython.method cimport PyMethod_Check, PyMethod_GET_FUNCTION
from cpython.ref cimport Py_DECREF, Py_INCREF, PyObject
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from arena.cards.evaluator cimport checked_card
from arena.cards.stream cimport Rng, child_seed, next_bits, seed_bits
from arena.game cimport rules
from arena.game.actions cimport Action
from arena.game.dealing cimport (
    HAND_ID_STREAM, agent_stream, copy_known_cards, draw_missing_cards, known_cards, next_step,
)
from arena.game.rules cimport (
    DEAL_BOARD, DEAL_HOLE, MAX_SEATS, OPEN, UNKNOWN_CARD, Hand, Move, Seats,
)

import inspect
import logging
import os
import secrets
from collections.abc import Iterable

from arena._util.numbers import whole_number
from arena.errors import InputError, InputTypeError, RunError
from arena.game import mistakes
from arena.simulation import event_dispatch
from arena.simulation import events
from arena.simulation.agent import Agent
from arena.game.deal import Deal, complete_from
from arena.simulation.coroutines import resume
from arena.simulation.hidden_cards import note_if_cards_were_hidden
from arena.simulation.notes import classes_with_notes, take_note

cdef extern from "Python.h":
    bint PyCoro_CheckExact(object)
    int PyIter_Send(object iterator, object value, PyObject** result) except -1
    Py_ssize_t Py_REFCNT(object)

cdef enum:  # a bit for each step that is a decision
    DECISIONS = (1 << (rules.RAISE + 1)) - (1 << rules.FOLD)

cdef enum:
    SPARE_BITS = 11  # dropped from seeds and ids, so that a JSON number holds them exactly

cdef struct HoleCards:
    uint8_t by_seat[MAX_SEATS][2]

cdef type AGENT = Agent
cdef object NO_HISTORIAN = Agent.historian
cdef set CLASSES_WITH_NOTES = classes_with_notes
cdef uint64_t entropy


def _gather_entropy():
    global entropy
    entropy = secrets.randbits(64)


_gather_entropy()
os.register_at_fork(after_in_child=_gather_entropy)


cdef inline HoleCards hole_cards_of(const Hand* hand) noexcept:
    cdef HoleCards cards
    memcpy(cards.by_seat, hand.hole, sizeof(HoleCards))
    return cards


cdef inline void hide_others(GameState state, int seat) noexcept:
    """Hide the cards in the state itself, which costs less than a copy for each decision."""
    cdef uint8_t first = state.hand.hole[seat][0], second = state.hand.hole[seat][1]
    memset(state.hand.hole, UNKNOWN_CARD, 2 * state.hand.seats)
    state.hand.hole[seat][0], state.hand.hole[seat][1] = first, second
    state._hidden_hand_was_read = False


cdef inline void put_back(Hand* hand, const HoleCards* cards) noexcept:
    memcpy(hand.hole, cards.by_seat, sizeof(HoleCards))


async def _awaiting(awaitable):
    if not inspect.isawaitable(awaitable):
        raise TypeError(mistakes.not_awaitable(awaitable))
    return await awaitable


@cython.final
cdef class HoldemSimulation:
    """HoldemSimulation(state, agents, *, historians=(), seed=None, deal=None, hide_cards=True,
        strict=False, hand_id=None)
--

    Plays one hand from any point in it: `final_state = await simulation.run()`.

    Args:
        state: The `GameState` to start from. The cards that it lacks are drawn from the seed.
        agents: An `Agent` for each seat.
        historians: Each `Historian` is told of every event.
        seed: Fixes the cards and the agents' random streams. By default it is random.
        deal: A `Deal` that fixes some or all of the cards.
        hide_cards: With False, every agent is shown all hole cards.
        strict: Raise the errors of agents and historians instead of playing on.
        hand_id: The number that agents and historians get. By default it derives from the seed.
    """

    def __init__(self, state, agents, *, historians=(), seed=None, deal=None,
                 bint hide_cards=True, bint strict=False, hand_id=None):
        if self.state is not None:
            raise TypeError("a HoldemSimulation is set up only once")
        if not isinstance(state, GameState):
            raise InputTypeError(f"{state!r:.200} is not a GameState")
        if deal is not None:
            if not isinstance(deal, Deal):
                raise InputTypeError(f"{deal!r:.200} is not a Deal: write Deal(hands, board)")
            self.deal = complete_from(deal, state)
        if seed is None:
            seed = next_bits(&entropy) >> SPARE_BITS
        elif type(seed) is not int:
            seed = whole_number("seed", seed)
        if hand_id is None:
            hand_id = child_seed(seed_bits(seed), HAND_ID_STREAM) >> SPARE_BITS
        agents, historians = as_tuple(agents, "agents"), as_tuple(historians, "historians")
        self.set_up(state, agents, historians, seed, 0, strict, hand_id)
        cdef int seat
        for seat in range(len(agents)):
            if not hide_cards or agents[seat].sees_all_cards:
                self.open_to |= 1 << seat

    cdef int set_up(self, GameState state, tuple agents, tuple historians, seed, Seats open_to,
                    bint strict, hand_id) except -1:
        if len(agents) != state.hand.seats:
            raise InputError(f"{len(agents)} agents for a table of {state.hand.seats} seats")
        for agent in agents:
            if not isinstance(agent, AGENT):
                raise InputTypeError(mistakes.not_an_instance(agent, Agent))
        self.state, self.agents, self.historians, self.seed = state, agents, historians, seed
        self.open_to, self.strict, self.hand_id, self.errors = open_to, strict, hand_id, []
        return 0

    cdef int draw_cards(self, Hand* hand, uint64_t seed) except -1:
        """Fix every card now, so that they depend on the seed alone and not on the play."""
        cdef uint64_t used = known_cards(hand)
        cdef int seat, index
        copy_known_cards(&self.cards, hand)
        if self.deal is not None:
            for seat, cards in enumerate(self.deal.hands):
                for index, card in enumerate(cards):
                    self.cards.hole[seat][index] = checked_card(card)
                    used |= 1ULL << self.cards.hole[seat][index]
            for index, card in enumerate(self.deal.board):
                self.cards.board[index] = checked_card(card)
                used |= 1ULL << self.cards.board[index]
        draw_missing_cards(&self.cards, hand, seed, used)
        return 0

    cdef object seat_agents(self, uint64_t seed):
        """Seed each agent's stream, and return a Dispatcher if anybody listens."""
        cdef int seat
        dispatcher = new_dispatcher(self) if self.historians else None
        for seat in range(len(self.agents)):
            agent = self.agents[seat]
            rng = agent.rng
            if type(rng) is Rng:
                (<Rng>rng).state = agent_stream(seed, seat)
            method = agent.historian
            if PyMethod_Check(method) and PyMethod_GET_FUNCTION(method) == <PyObject*>NO_HISTORIAN:
                continue
            dispatcher = dispatcher or new_dispatcher(self)
            dispatcher.ask_for_historian(agent, seat)
        return dispatcher

    cdef int note_error(self, int seat, error) except -1:
        self.errors.append((seat, error))
        note_if_cards_were_hidden(error)
        if self.timer is None:
            mistakes.note_if_never_opened(self.agents[seat], error)
        if self.strict or isinstance(error, RunError):
            raise error
        if self.timer is None and len(self.errors) == 1:
            logging.getLogger("arena").warning(
                "%s in seat %d failed to act", self.agents[seat].name, seat, exc_info=error
            )
        return 0

    cdef int keep_note(self, int seat, GameState after) except -1:
        if note := take_note(self.agents[seat]):
            self.notes = self.notes or {}
            self.notes[len(after.actions) - 1] = note
        return 0

    cdef object failure_of(self, error, bint suspended):
        """What the agent is charged with, or None if `error` must end the hand."""
        if self.timer is not None:
            self.timer.leave()
        if isinstance(error, (Exception, SystemExit)):
            return error
        if suspended or self.timer is None or isinstance(error, KeyboardInterrupt):
            return None
        # Not yet suspended, so this is no real cancellation, and must not end the table.
        failure = RuntimeError(f"the agent raised {type(error).__name__}")
        failure.__cause__ = error
        return failure

    cdef object ask(self, int seat, GameState view, bint* suspended):
        """The agent's answer or, if it suspends, an awaitable for that.

        Most agents never do, and driving them directly costs much less than `await`.
        """
        cdef PyObject* sent
        cdef DecisionTimer timer = self.timer
        if CLASSES_WITH_NOTES:
            take_note(self.agents[seat])  # one from outside `act` belongs to no decision
        if timer is not None:
            timer.begin(self.numbers[seat])
        decision = self.agents[seat].act(self.hand_id, view)
        if not PyCoro_CheckExact(decision):
            decision = _awaiting(decision)
        suspended[0] = PyIter_Send(decision, None, &sent)
        if timer is not None:
            timer.leave()
        answer = <object>sent
        Py_DECREF(answer)
        if timer is None:
            return resume(decision, answer) if suspended[0] else answer
        if suspended[0]:
            return timer.finish(self.numbers[seat], decision, answer)
        timer.check_time()
        return answer

    async def run(self):
        """Play the hand out and return its final state."""
        if self.state is None:
            raise TypeError("this HoldemSimulation was never set up")
        cdef GameState state = self.state.copy()  # changed in place while nobody else has it
        cdef GameState view = None
        cdef bint suspended = False
        cdef Hand* hand = &state.hand
        cdef uint64_t seed = seed_bits(self.seed)
        cdef int step, seat = 0
        cdef Move move
        cdef HoleCards dealt
        if self.errors:
            self.errors = []
        self.notes = None
        if state.seat_names is None:
            state.seat_names = self.names or names_of(self.agents)
        self.draw_cards(hand, seed)
        dispatcher = self.seat_agents(seed)
        cdef int wanted = 0 if dispatcher is None else dispatcher.wanted_steps
        # Whether an agent may have learnt of a card. Only runs, which start afresh, keep track.
        cdef bint looked = self.timer is None or state.hand.round != rules.STARTING
        looked = looked or (dispatcher is not None and dispatcher.tells_agents)
        if wanted >> OPEN & 1:
            await dispatcher.tell(state.copy(), event_dispatch.opening(state, self.agents))
        while True:
            if rules.awaits_action(hand):
                seat, failure, action, suspended = hand.to_act, None, None, False
                view, dealt = state, hole_cards_of(hand)
                if not self.open_to >> seat & 1:
                    hide_others(state, seat)
                if not looked:
                    state.log.looked = False
                try:
                    answer = self.ask(seat, view, &suspended)
                    action = await answer if suspended else answer
                    if not isinstance(action, Action):
                        raise TypeError(f"act returned {mistakes.not_an_action(action)}")
                    looked = looked or state.log.looked
                    # Copied only if somebody besides `state` and `view` could see it change.
                    # Copying always would cost simple agents a tenth of their speed.
                    if Py_REFCNT(state) > 2 or wanted & DECISIONS:
                        state = state.copy()
                    put_back(&state.hand, &dealt)
                    step = state.take_action(<Action>action)
                except BaseException as error:
                    failure, looked = self.failure_of(error, suspended), True
                    if failure is None:
                        raise
                if failure is not None:
                    self.note_error(seat, failure)
                    state = state.copy()
                    put_back(&state.hand, &dealt)
                    step = state.take_action(None)
                hand = &state.hand
                if CLASSES_WITH_NOTES:
                    self.keep_note(seat, state)
                if wanted >> step & 1:
                    await dispatcher.tell(
                        state.copy(), event_dispatch.decision(view, state, action, failure)
                    )
                continue
            step = next_step(hand, &self.cards, &move)
            if rules.is_move(step):
                state.record(&move)
            elif step == rules.WAIT and not rules.awaits_action(hand):
                state.unseen = not looked
                return state
            if wanted >> step & 1:
                await dispatcher.tell(state.copy(), events_of(step, state, move.seat))


def timed_hand(GameState state not None, tuple agents not None, tuple names not None,
               tuple historians not None, seed, Seats open_to, bint strict, hand_id,
               DecisionTimer timer, tuple numbers not None, deal=None):
    """A simulation whose decisions `timer` times, knowing each seat's agent by `numbers`.

    `open_to` has a bit for each seat whose agent is shown all hole cards. A `deal` must have an
    entry for every seat.
    """
    cdef HoldemSimulation simulation = HoldemSimulation.__new__(HoldemSimulation)
    simulation.set_up(state, agents, historians, seed, open_to, strict, hand_id)
    simulation.timer, simulation.numbers, simulation.names = timer, numbers, names
    simulation.deal = deal
    return simulation


cdef tuple names_of(tuple agents):
    cdef tuple names = PyTuple_New(len(agents))  # a comprehension would build a list first
    cdef Py_ssize_t seat
    for seat in range(len(agents)):
        name = agents[seat].name
        Py_INCREF(name)
        PyTuple_SET_ITEM(names, seat, name)
    return names


cdef tuple as_tuple(items, str what):
    if type(items) is not list and type(items) is not tuple and not isinstance(items, Iterable):
        raise InputTypeError(f"{what} must be a list, not {items!r:.200}")
    return tuple(items)


cdef object new_dispatcher(HoldemSimulation hand):
    return event_dispatch.Dispatcher(
        hand.hand_id, hand.historians, hand.open_to, hand.strict, hand.errors, hand.timer,
        hand.numbers,
    )


cdef list events_of(int step, GameState state, int seat):
    if step == rules.NEXT_ROUND:
        return [events.RoundAdvance(state.round)]
    if step == DEAL_HOLE:
        return [events.HoleCards(seat, state.cards_of(seat))]
    if step == DEAL_BOARD:
        return [events.BoardCard(state.board[-1])]
    if step == rules.SETTLE:
        return event_dispatch.awards(state)
    return event_dispatch.chips_moved(state)
