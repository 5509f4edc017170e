"""Calls a PolicyAgent's `policy`, so that a decision comes out the same in a batch as alone.

A decision asked alone is the reference. A batch stands in for it, except where the two could
differ: when the call fails, is late or uses the agent's `rng`, or when a draw is within rounding
of the border between two actions. Those decisions are asked again, alone.
"""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memset

from arena.cards.stream cimport Rng, next_unit
from arena.env.encoder cimport (
    MAX_ACTIONS, as_action, decision_of, list_offers, said_by, write_masks, write_observation,
)
from arena.env.observation cimport read_context
from arena.env.prefetch cimport CACHE_LINE, prefetch
from arena.env.sampling cimport (
    TOO_CLOSE, as_weights, describe_fault, legal_weight, pick, pick_clearly,
)
from arena.game.rules cimport SAY_BET, SAY_NOTHING
from arena.game.state cimport GameState

from time import monotonic

import numpy as np

from arena._util.numbers import whole_number
from arena.errors import InputError, RunError

# Matrix libraries round differently for different numbers of rows, by much less than this.
cdef double ROUNDING = 1e-5
# A batch aims to take no more than this part of the time-out, and grows by this factor at most.
cdef double TIME_SHARE = 0.25, GROWTH = 8


@cython.final
cdef class PolicyCaller:
    """Speaks to one agent. In a run, `timer` watches it as agent `number`."""

    def __cinit__(self, agent, Encoder encoder not None, DecisionTimer timer=None, int number=0):
        self.agent, self.encoder, self.timer, self.number = agent, encoder, timer, number
        if timer is not None:
            self.batch_size = self.max_batch = whole_number("max_batch", agent.max_batch, 1, 2**31)
            if timer.timeout is not None:
                self.batch_size, self.time_limit = 1, timer.timeout * TIME_SHARE

    def action(self, GameState state not None):
        cdef Context context
        cdef Decision decision = start_decision(state, &context, 0)
        self.decide_alone(&decision)
        return as_action(decision.said, decision.total, decision.hand)

    def actions(self, list asked not None):
        contexts = bytearray(len(asked) * sizeof(Context))
        memory = bytearray(len(asked) * sizeof(Decision))
        cdef Decision* decisions = <Decision*><char*>memory
        cdef GameState state
        cdef Rng rng
        cdef Py_ssize_t index
        for index, (state, rng) in enumerate(asked):
            if state is None or rng is None:
                raise TypeError("each decision needs a state and a stream")
            decisions[index] = start_decision(state, <Context*><char*>contexts + index, rng.state)
        errors = self.decide(decisions, len(asked))
        for index, (_, rng) in enumerate(asked):
            rng.state = decisions[index].stream
        return [
            errors[index] if decisions[index].said == SAY_NOTHING
            else as_action(decisions[index].said, decisions[index].total, decisions[index].hand)
            for index in range(len(asked))
        ]

    def probabilities(self, GameState state not None, holdings):
        cdef Chips[MAX_ACTIONS] offers
        cdef int actions = self.encoder.format.actions
        cdef Py_ssize_t row
        mask = self.encoder.mask(state)
        observations = self.encoder.observe_holdings(state, holdings)
        try:
            output = self.call(observations, np.tile(mask, (len(holdings), 1)))
        except RunError:
            raise
        except (Exception, SystemExit) as error:
            return np.full((len(holdings), actions), np.nan), error
        cdef const double[:, ::1] weights = output
        cdef double[::1] totals = np.empty(len(holdings))
        list_offers(&self.encoder.format, &state.hand, offers)
        failure = None
        for row in range(totals.shape[0]):
            totals[row] = legal_weight(&weights[row, 0], offers, actions)
            if totals[row] < 0:
                failure = failure or InputError(describe_fault(<int>totals[row], output[row]))
                totals[row] = np.nan
        return np.where(mask, output, 0) / np.asarray(totals)[:, None], failure

    cdef dict decide(self, Decision* decisions, Py_ssize_t count):
        """Answer each decision, and return the errors of those that failed, by index."""
        cdef dict errors = {}, batch_errors
        cdef Py_ssize_t start = 0, size
        while start < count:
            size, batch_errors = min(self.batch_size, count - start), {}
            self.decide_batch(decisions + start, size, batch_errors)
            for row, error in batch_errors.items():
                decisions[start + <Py_ssize_t>row].said = SAY_NOTHING
                decisions[start + <Py_ssize_t>row].total = 0
                errors[start + row] = error
            start += size
        return errors

    @cython.boundscheck(False)
    @cython.wraparound(False)
    cdef int decide_batch(self, Decision* decisions, Py_ssize_t count, dict errors) except -1:
        cdef Rng rng = self.agent.rng
        cdef uint64_t stream, rng_before = rng.state
        cdef int action, actions = self.encoder.format.actions
        cdef Chips[:, ::1] offers = np.empty((count, actions), np.int64)
        cdef const double[:, ::1] weights
        cdef double total, point
        cdef Py_ssize_t row
        output = failure = None
        if count > 1:
            try:
                output = self.weights_for(decisions, count, &offers[0, 0])
            except BaseException as error:
                failure = counted_error(error)
        if output is None or rng.state != rng_before:
            for row in range(count):
                if (own_failure := self.try_alone(&decisions[row])) is not None:
                    errors[row] = own_failure
            if not (failure is None or errors or isinstance(failure, TimeoutError)):
                errors.update(dict.fromkeys(range(count), failure))  # it fails only on batches
            return 0
        weights = output
        for row in range(count):
            total = legal_weight(&weights[row, 0], &offers[row, 0], actions)
            if total < 0:
                errors[row] = InputError(describe_fault(<int>total, output[row]))
                continue
            stream = decisions[row].stream
            point = next_unit(&stream)
            action = pick_clearly(
                &weights[row, 0], &offers[row, 0], actions, total * point, total * ROUNDING
            )
            if action != TOO_CLOSE:
                decisions[row].stream = stream
                self.answer(&decisions[row], action, &offers[row, 0])
            elif (own_failure := self.try_alone(&decisions[row])) is not None:
                errors[row] = own_failure
        return 0

    cdef object try_alone(self, Decision* decision):
        """Decide as `act` would with the seat's stream, and return the error, if any."""
        cdef Rng rng = self.agent.rng
        rng.state = decision.stream
        try:
            self.decide_alone(decision)
        except BaseException as error:
            return counted_error(error)
        finally:
            decision.stream = rng.state

    cdef int decide_alone(self, Decision* decision) except -1:
        cdef Chips[MAX_ACTIONS] offers
        cdef int action, actions = self.encoder.format.actions
        output = self.weights_for(decision, 1, offers)
        cdef const double[:, ::1] weights = output
        cdef double total = legal_weight(&weights[0, 0], offers, actions)
        if total < 0:
            raise InputError(describe_fault(<int>total, output[0]))
        action = pick(&weights[0, 0], offers, actions, total * self.agent.rng.random())
        self.answer(decision, action, offers)
        return 0

    cdef void answer(self, Decision* decision, int action, const Chips* offers) noexcept:
        decision.said = said_by(&self.encoder.format, action)
        decision.total = offers[action] if decision.said == SAY_BET else 0

    @cython.boundscheck(False)
    @cython.wraparound(False)
    cdef object weights_for(self, const Decision* decisions, Py_ssize_t count, Chips* offers):
        cdef int actions = self.encoder.format.actions
        cdef Py_ssize_t row
        cdef const Decision* ahead
        observations = np.empty((count, self.encoder.format.inputs), np.float32)
        masks = np.empty((count, actions), np.bool_)
        cdef float[:, ::1] rows = observations
        cdef uint8_t[:, ::1] flags = masks
        for row in range(count):
            ahead = &decisions[min(row + <int>LOOKAHEAD, count - 1)]
            prefetch(ahead.hand, 5 * CACHE_LINE)
            prefetch(ahead.context, 2 * CACHE_LINE)
            memset(&rows[row, 0], 0, rows.shape[1] * sizeof(float))
            write_observation(
                &self.encoder.format, decisions[row].hand, decisions[row].context, &rows[row, 0]
            )
            list_offers(&self.encoder.format, decisions[row].hand, offers + row * actions)
        write_masks(offers, count * actions, &flags[0, 0])
        return self.call(observations, masks)

    cdef object call(self, observations, masks):
        cdef Py_ssize_t rows = len(observations)
        cdef int actions = self.encoder.format.actions
        if self.timer is None:
            return as_weights(self.agent.policy(observations, masks), rows, actions)
        began = monotonic()
        self.timer.begin(self.number)
        try:  # a GPU's arrays are only computed when they are read, so that is timed too
            weights = as_weights(self.agent.policy(observations, masks), rows, actions)
        finally:
            self.timer.leave()
            self.resize_batches(rows, monotonic() - began)
        self.timer.check_time()
        return weights

    cdef void resize_batches(self, Py_ssize_t rows, double seconds) noexcept:
        """Keep a batch well within the time-out of one decision."""
        if not self.time_limit:
            return
        cdef double size = rows * min(self.time_limit / max(seconds, 1e-9), GROWTH)
        if seconds < self.time_limit:
            size = max(size, self.batch_size)
        self.batch_size = <Py_ssize_t>max(1, min(size, self.max_batch))


cdef Decision start_decision(GameState state, Context* context, uint64_t stream) except *:
    cdef const Hand* hand = decision_of(state)
    state.cards_of(hand.to_act)  # the luck adjustment must know that cards were looked at
    read_context(context, state)
    return Decision(hand, context, stream, 0, SAY_NOTHING, 0)


cdef object counted_error(error):
    """The error that the agent is charged with. One that must end the run is raised again."""
    if isinstance(error, (RunError, KeyboardInterrupt)):
        raise error
    if isinstance(error, (Exception, SystemExit)) and not isinstance(error, StopIteration):
        return error
    failure = RuntimeError(f"the agent raised {type(error).__name__}")
    failure.__cause__ = error
    return failure
