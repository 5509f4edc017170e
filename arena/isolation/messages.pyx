"""The questions that a bot's process is sent and the answers that it returns, many at a time.

Both ends are the same build, so a question carries a state's raw structs. An answer comes from
code that is not trusted: it is three numbers, and any values of them are safe.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_Resize
from cpython.ref cimport Py_DECREF, PyObject
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from arena.cards.keyed_hash cimport FOR_HAND_ID, FOR_RNG, keyed_hash
from arena.cards.stream cimport Rng, scramble, seed_bits
from arena.game.actions cimport Action, Bet, as_number
from arena.game.rules cimport (
    MAX_BOARDS, SAY_ALL_IN, SAY_BET, SAY_CALL, SAY_FOLD, SAY_NOTHING, Hand, Move, size_of,
)
from arena.game.state cimport GameState

import asyncio

from arena.game.actions import AllIn, Call, Fold
from arena.game.mistakes import not_an_action

cdef extern from "Python.h":
    bint PyCoro_CheckExact(object)
    int PyIter_Send(object iterator, object value, PyObject** result) except -1

cdef struct StateHeader:  # then the hand, then its moves
    uint64_t standings[MAX_BOARDS]
    uint32_t ranked, moves, hand_bytes, names

cdef struct Question:  # then a state
    uint64_t instance, hand_id, seed

cdef struct Answer:
    uint64_t instance, said
    double total

cdef dict PLAIN_ACTIONS = {SAY_FOLD: Fold(), SAY_CALL: Call(), SAY_ALL_IN: AllIn()}
LAYOUT = [sizeof(Hand), sizeof(Move)]


cdef int append(bytearray data, const void* start, Py_ssize_t size) except -1:
    cdef Py_ssize_t end = len(data)
    PyByteArray_Resize(data, end + size)
    memcpy(PyByteArray_AS_STRING(data) + end, start, size)
    return 0


cdef int write_state(bytearray data, GameState state, int names) except -1:
    cdef StateHeader header
    header.standings, header.ranked = state.standings, state.ranked
    header.moves, header.hand_bytes, header.names = state.logged, size_of(&state.hand), names
    append(data, &header, sizeof(header))
    append(data, &state.hand, header.hand_bytes)
    if state.logged:
        append(data, state.log.moves, state.logged * sizeof(Move))
    return 0


cdef GameState read_state(const char** at, list names):
    cdef GameState state = GameState.__new__(GameState)
    cdef StateHeader header
    cdef Move move
    memcpy(&header, at[0], sizeof(header))
    memcpy(&state.hand, at[0] + sizeof(header), header.hand_bytes)
    at[0] += sizeof(header) + header.hand_bytes
    for _ in range(header.moves):
        memcpy(&move, at[0], sizeof(move))
        state.record(&move)
        at[0] += sizeof(move)
    state.standings, state.ranked = header.standings, header.ranked
    state.seat_names = names[header.names]
    return state


@cython.final
cdef class Request:
    """A table's wait for one answer.

    To asyncio it is a future, but it wakes its task directly: scheduling each wake-up on the loop
    would cost more than the rest of the decision.
    """

    cdef public bint _asyncio_future_blocking
    cdef readonly object _loop
    cdef object callback, context, action, error
    cdef bint is_done

    @property
    def times_itself(self):
        return True

    def __await__(self):
        return self

    def __iter__(self):
        return self

    def __next__(self):
        if self.is_done:
            raise StopIteration(self.result())
        self._asyncio_future_blocking = True
        return self

    def add_done_callback(self, callback, *, context):
        self.callback, self.context = callback, context

    cpdef object result(self):
        if self.error is not None:
            raise self.error
        return self.action

    def cancel(self, msg=None):
        if self.is_done:
            return False
        self.is_done, self.error = True, asyncio.CancelledError()
        self._loop.call_soon(self.wake)
        return True

    cpdef wake(self):
        callback, self.callback = self.callback, None
        if callback is not None:
            self.context.run(callback, self)


@cython.final
cdef class Outbox:
    """The arena's end. `on_first` is called when a question comes and none was waiting."""

    cdef readonly dict waiting  # requests, by instance
    cdef readonly Py_ssize_t unsent
    cdef bytearray questions
    cdef dict extras, numbers
    cdef list new_names
    cdef object on_first, loop

    def __init__(self, on_first):
        self.on_first, self.waiting, self.numbers = on_first, {}, {}
        self.questions, self.extras, self.new_names = bytearray(), {}, []

    cdef int number_of(self, names) except -1:
        if (number := self.numbers.get(names)) is None:
            number = self.numbers[names] = len(self.numbers)
            self.new_names.append(names)
        return number

    def pack_state(self, GameState state not None):
        data = bytearray()
        write_state(data, state, self.number_of(state.seat_names))
        return data

    def ask(self, instance, int seat, hand_id, Rng rng not None, GameState state not None,
            events):
        """`rng` is the seat's stream, which is a secret since it leads back to the deck."""
        cdef Request request = Request.__new__(Request)
        cdef Question question = Question(
            instance,
            keyed_hash(rng.state, FOR_HAND_ID, seed_bits(hand_id)) >> 11,
            keyed_hash(rng.state, FOR_RNG, 0),
        )
        if not self.waiting:
            self.loop = asyncio.get_running_loop()
            self.on_first()
        append(self.questions, &question, sizeof(question))
        write_state(self.questions, state.showing(1 << seat), self.number_of(state.seat_names))
        if events or state.tournament is not None:
            self.extras[instance] = seat, events, state.tournament
        self.unsent += 1
        request._loop, self.waiting[instance] = self.loop, request
        return request

    def take(self):
        """All that has not been sent yet, as the arguments of `Inbox.read`."""
        taken = self.questions, self.extras, self.new_names
        self.questions, self.extras, self.new_names, self.unsent = bytearray(), {}, [], 0
        return taken

    def settle(self, bytes answers, dict errors):
        """Give requests their answers and errors, and return how many were waiting for them."""
        cdef Answer answer
        cdef Py_ssize_t index
        cdef list settled = []
        for index in range(len(answers) // sizeof(Answer)):
            memcpy(&answer, <char*>answers + index * sizeof(Answer), sizeof(Answer))
            action = Bet(answer.total) if answer.said == SAY_BET else PLAIN_ACTIONS.get(answer.said)
            self.finish(answer.instance, action, None, settled)
        for instance, error in errors.items():
            self.finish(instance, None, error, settled)
        if settled:
            self.loop.call_soon(wake_all, settled)  # a task cannot be woken from within another
        return len(settled)

    cdef int finish(self, instance, action, error, list settled) except -1:
        cdef Request request = self.waiting.pop(instance, None)
        if request is not None and not request.is_done:
            request.is_done, request.action, request.error = True, action, error
            settled.append(request)
        return 0

    def fail_all(self, error):
        self.questions, self.extras, self.unsent = bytearray(), {}, 0
        self.settle(b"", dict.fromkeys(self.waiting, error))


def wake_all(list requests):
    for request in requests:
        (<Request>request).wake()


@cython.final
cdef class Instance:
    """In the bot's process: an agent, and what it has for its current hand."""

    cdef readonly object agent
    cdef public object historian, historian_error
    cdef uint64_t hand_id

    def __init__(self, agent):
        self.agent, self.hand_id = agent, <uint64_t>-1

    cpdef bint enter_hand(self, uint64_t hand_id, uint64_t seed) except -1:
        """Whether the hand is a new one, in which case `rng` is seeded."""
        if hand_id == self.hand_id:
            return False
        self.hand_id = hand_id
        if type(rng := self.agent.rng) is Rng:
            (<Rng>rng).state = scramble(seed)
        return True

    cpdef object decide(self, hand_id, state):
        decision = self.agent.act(hand_id, state)
        return decision if PyCoro_CheckExact(decision) else awaited(decision)


async def awaited(awaitable):
    return await awaitable


cdef double now() noexcept:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + time.tv_nsec / 1e9


@cython.final
cdef class Inbox:
    """The bot's end."""

    cdef list names
    cdef bytearray answers

    def __init__(self):
        self.names, self.answers = [], bytearray()

    def read(self, bytearray questions not None, dict extras not None, list new_names not None):
        cdef const char* at = questions
        cdef const char* end = at + len(questions)
        cdef Question question
        cdef GameState state
        self.names += new_names
        found = []
        while at < end:
            memcpy(&question, at, sizeof(question))
            at += sizeof(question)
            state, events = read_state(&at, self.names), None
            if extras and (extra := extras.get(question.instance)):
                seat, packed, state.tournament = extra
                if packed:
                    told = [(self.unpack(data, state.tournament), event) for data, event in packed]
                    events = seat, told
            found.append((question.instance, question.hand_id, question.seed, state, events))
        return found

    cdef GameState unpack(self, bytearray data, tournament):
        cdef const char* at = data
        cdef GameState state = read_state(&at, self.names)
        state.tournament = tournament
        return state

    def answer_directly(self, questions, dict instances, double seconds, timeout, on_error):
        """The usual case, at speed: questions without events, for instances that exist.

        It stops at any other, after `seconds`, or at a decision that suspends. That one it returns
        as the instance's number, the coroutine, and what that waits for.
        """
        cdef double began = now(), end = began + seconds, limit = timeout or INFINITY
        cdef PyObject* sent
        cdef Instance instance
        cdef bint suspended
        take = questions.popleft
        while questions and began < end:
            number, hand_id, seed, state, told = <tuple>questions[0]
            if told is not None or (instance := instances.get(number)) is None:
                return None
            take()
            try:
                instance.enter_hand(hand_id, seed)
                decision = instance.decide(hand_id, state)
                suspended = PyIter_Send(decision, None, &sent)
                action = <object>sent
                Py_DECREF(action)
                if suspended:
                    return number, decision, action
                if now() - began > limit:
                    raise TimeoutError(f"no decision within the time-out of {limit:g} s")
                self.answer(number, action)
            except BaseException as error:
                on_error(number, error)
            began = now()

    cpdef answer(self, uint64_t instance, action):
        if not isinstance(action, Action):
            raise TypeError(f"act returned {not_an_action(action)}")
        cdef Answer answer = Answer(instance, (<Action>action).said, 0)
        if answer.said == SAY_NOTHING:
            raise TypeError(f"{action!r} is not an action: its __init__ has not been called")
        if answer.said == SAY_BET:
            answer.total = as_number((<Bet>action).total)
        append(self.answers, &answer, sizeof(answer))

    def take_answers(self):
        answers, self.answers = self.answers, bytearray()
        return answers
