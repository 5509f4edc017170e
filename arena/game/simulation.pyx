"""HoldemSimulation: deals one hand, awaits its agents and tells its historians."""

cimport cython
from cpython.method cimport PyMethod_Check, PyMethod_GET_FUNCTION
from cpython.ref cimport Py_DECREF, PyObject
from libc.string cimport memcpy

from arena.cards.evaluator cimport checked_card
from arena.cards.stream cimport Stream, child_seed, draw_card, next_bits, scramble, seed_bits
from arena.game cimport rules
from arena.game.actions cimport Action
from arena.game.rules cimport UNKNOWN_CARD, Hand

import logging
import os
import secrets

from arena.cards.rng import Rng
from arena.errors import InputError, RunError
from arena.game import events
from arena.game import event_dispatch as narration
from arena.game.agent import Agent
from arena.game.deal import Deal, complete_from
from arena.game.coroutines import resume

cdef extern from "Python.h":
    bint PyCoro_CheckExact(object)
    int PyIter_Send(object iterator, object value, PyObject** result) except -1
    Py_ssize_t Py_REFCNT(object)

cdef enum:  # steps beyond those of the rules
    DEAL_HOLE = rules.WAIT + 1, DEAL_BOARD, OPEN

cdef enum:  # a bit for each step that is a decision
    DECISIONS = (2 << rules.RAISE) - (1 << rules.FOLD)

cdef enum:  # coordinates under a hand's seed; seats come first
    CARDS = rules.MAX_SEATS, HAND_ID

cdef type AGENT = Agent, RNG = Rng
cdef object NO_HISTORIAN = Agent.historian
cdef uint64_t entropy


def _gather_entropy():
    global entropy
    entropy = secrets.randbits(64)


_gather_entropy()
os.register_at_fork(after_in_child=_gather_entropy)


async def _awaiting(awaitable):
    return await awaitable


@cython.final
cdef class HoldemSimulation:
    """Plays one hand from any point in it: `final_state = await simulation.run()`."""

    def __init__(self, GameState state not None, agents, *, historians=(), seed=None, deal=None,
                 bint hide_cards=False, bint strict=False, hand_id=None):
        if self.state is not None:
            raise TypeError("a HoldemSimulation is set up only once")
        if deal is not None:
            if not isinstance(deal, Deal):
                raise TypeError(f"{deal!r} is not a Deal")
            self.deal = complete_from(deal, state)
        if seed is None:
            seed = next_bits(&entropy) >> 11
        if hand_id is None:
            hand_id = child_seed(seed_bits(seed), HAND_ID) >> 11
        self.set_up(state, tuple(agents), tuple(historians), seed, hide_cards, strict, hand_id)

    cdef int set_up(self, GameState state, tuple agents, tuple historians, seed, bint hide_cards,
                    bint strict, hand_id) except -1:
        if len(agents) != state.hand.seats:
            raise InputError(f"{len(agents)} agents for a table of {state.hand.seats} seats")
        for agent in agents:
            if not isinstance(agent, AGENT):
                raise TypeError(f"{agent!r} is not an instance of Agent")
        self.state, self.agents, self.historians, self.seed = state, agents, historians, seed
        self.hide_cards, self.strict, self.hand_id, self.errors = hide_cards, strict, hand_id, []
        return 0

    cdef int draw_cards(self, GameState state, uint64_t seed) except -1:
        """Fix every card now, so that they depend on the seed alone and not on the play."""
        cdef Hand* hand = &state.hand
        cdef uint64_t used = state.known_cards(), stream = child_seed(seed, CARDS)
        cdef int index, fixed = hand.board_size
        memcpy(self.hole, hand.hole, sizeof(self.hole))
        memcpy(self.board, hand.board, sizeof(self.board))
        if self.deal is not None:
            for index, cards in enumerate(self.deal.hands):
                if cards:
                    self.hole[index][0] = checked_card(cards[0])
                    self.hole[index][1] = checked_card(cards[1])
                    used |= 1ULL << self.hole[index][0] | 1ULL << self.hole[index][1]
            fixed = len(self.deal.board)
            for index in range(fixed):
                self.board[index] = checked_card(self.deal.board[index])
                used |= 1ULL << self.board[index]
        for index in range(hand.seats):
            if self.hole[index][0] == UNKNOWN_CARD:
                self.hole[index][0] = draw_card(&stream, &used)
                self.hole[index][1] = draw_card(&stream, &used)
            if has_been_dealt(hand, index) and not hand.settled:
                memcpy(hand.hole[index], self.hole[index], 2)
        for index in range(fixed, 5):
            self.board[index] = draw_card(&stream, &used)
        return 0

    cdef object seat_agents(self, uint64_t seed):
        """Seed each agent's stream, and return a Narrator if anybody listens."""
        cdef int seat
        narrator = new_narrator(self) if self.historians else None
        for seat in range(len(self.agents)):
            agent = self.agents[seat]
            rng = agent.rng
            if type(rng) is RNG:
                (<Stream>rng).state = scramble(child_seed(seed, seat))
            method = agent.historian
            if PyMethod_Check(method) and PyMethod_GET_FUNCTION(method) == <PyObject*>NO_HISTORIAN:
                continue
            narrator = narrator or new_narrator(self)
            narrator.ask_for_historian(agent, seat)
        return narrator

    cdef int note_error(self, int seat, error) except -1:
        self.errors.append((seat, error))
        if self.strict or isinstance(error, RunError):
            raise error
        if self.referee is None and len(self.errors) == 1:
            logging.getLogger("arena").warning(
                "%s in seat %d failed to act", self.agents[seat].name, seat, exc_info=error
            )
        return 0

    cdef object failure_of(self, error, bint suspended):
        """What the agent is charged with, or None if `error` must end the hand."""
        if self.referee is not None:
            self.referee.leave()
        if isinstance(error, (Exception, SystemExit)):
            return error
        if suspended or self.referee is None or isinstance(error, KeyboardInterrupt):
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
        cdef DecisionTimer referee = self.referee
        if referee is not None:
            referee.begin(self.numbers[seat])
        decision = self.agents[seat].act(self.hand_id, view)
        if not PyCoro_CheckExact(decision):
            decision = _awaiting(decision)
        suspended[0] = PyIter_Send(decision, None, &sent)
        if referee is not None:
            referee.leave()
        answer = <object>sent
        Py_DECREF(answer)
        if referee is None:
            return resume(decision, answer) if suspended[0] else answer
        if suspended[0]:
            return referee.finish(self.numbers[seat], decision, answer)
        referee.check_time()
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
        if self.errors:
            self.errors = []
        self.draw_cards(state, seed)
        narrator = self.seat_agents(seed)
        cdef int wanted = 0 if narrator is None else narrator.wanted_steps
        # Whether an agent may have learnt of a card. Only runs, which start afresh, keep track.
        cdef bint looked = self.referee is None or state.hand.round != rules.STARTING
        looked = looked or (narrator is not None and narrator.tells_agents)
        if wanted >> OPEN & 1:
            await narrator.tell(state.copy(), narration.opening(state, self.agents))
        while True:
            if rules.awaits_action(hand):
                seat, failure, action, suspended = hand.to_act, None, None, False
                view = state.showing(1 << seat) if self.hide_cards else state
                if not looked:
                    state.log.looked = False
                try:
                    answer = self.ask(seat, view, &suspended)
                    action = await answer if suspended else answer
                    if not isinstance(action, Action):
                        raise TypeError(f"act returned {action!r:.200}, which is not an action")
                    looked = looked or state.log.looked
                    # Copied only if somebody besides `state` and `view` could see it change.
                    if Py_REFCNT(state) > 1 + (view is state) or wanted & DECISIONS:
                        state = state.copy()
                    step = state.take_action(<Action>action)
                except BaseException as error:
                    failure, looked = self.failure_of(error, suspended), True
                    if failure is None:
                        raise
                if failure is not None:
                    self.note_error(seat, failure)
                    state = state.copy()
                    step = state.take_action(None)
                hand = &state.hand
                if wanted >> step & 1:
                    await narrator.tell(
                        state.copy(), narration.decision(view, state, action, failure)
                    )
                continue
            step = state.take_step()
            if step == rules.WAIT:
                if hand.round == rules.DEAL_PREFLOP:
                    step, seat = DEAL_HOLE, rules.seat_after(hand.due, hand.dealer)
                    rules.deal_hole(hand, self.hole[seat][0], self.hole[seat][1])
                elif rules.cards_due(hand):
                    step = DEAL_BOARD
                    rules.deal_board(hand, self.board[hand.board_size])
                elif not rules.awaits_action(hand):
                    state.unseen = not looked
                    return state
            if wanted >> step & 1:
                await narrator.tell(state.copy(), events_of(step, state, seat))


def referee_hand(GameState state not None, tuple agents not None, tuple historians not None, seed,
                 bint hide_cards, bint strict, hand_id, DecisionTimer referee, tuple numbers not None):
    cdef HoldemSimulation simulation = HoldemSimulation.__new__(HoldemSimulation)
    simulation.set_up(state, agents, historians, seed, hide_cards, strict, hand_id)
    simulation.referee, simulation.numbers = referee, numbers
    return simulation


cdef object new_narrator(HoldemSimulation hand):
    return narration.Narrator(
        hand.hand_id, hand.historians, hand.hide_cards, hand.strict, hand.errors, hand.referee,
        hand.numbers,
    )


cdef inline bint has_been_dealt(const Hand* hand, int seat) noexcept:
    if hand.round == rules.DEAL_PREFLOP:
        return (hand.dealt_in & ~hand.due) >> seat & 1
    return hand.round > rules.DEAL_PREFLOP and hand.dealt_in >> seat & 1


cdef list events_of(int step, GameState state, int seat):
    if step == rules.NEXT_ROUND:
        return [events.RoundAdvance(state.round)]
    if step == DEAL_HOLE:
        return [events.HoleCards(seat, state.cards_of(seat))]
    if step == DEAL_BOARD:
        return [events.BoardCard(state.board[-1])]
    return narration.awards(state) if step == rules.SETTLE else narration.chips_moved(state)
