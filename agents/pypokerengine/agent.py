"""The agent that deals to a PyPokerEngine player."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from numbers import Real
from typing import Any

from arena.agents.hand_follower import HandEnd
from arena.agents.pypokerengine.messages import Message, RoundMessages, is_raise_barred, uuid_of
from arena.agents.pypokerengine.players import base_class_of, missing_methods
from arena.errors import InputError
from arena.game.actions import Action, AllIn, Bet, Call, Fold
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.simulation.historian import Historian

MAX_ROUND = 1000  # a player is told that its game is this long, and then a new one starts


class PyPokerEngineAgent(Agent):
    """Build it where the player's own imports hold, since it may bring its own PyPokerEngine."""

    stateful = True

    def __init__(self, player: Any) -> None:
        self.name, self.player = type(player).__name__, player
        if missing := missing_methods(type(player)):
            raise InputError(f"{self.name} must define {', '.join(missing)}")
        base = base_class_of(player)
        assert base
        package = base.__module__.rpartition(".")[0] or "pypokerengine"
        self._card = import_module(f"{package}.engine.card").Card
        self._evaluator = import_module(f"{package}.engine.hand_evaluator").HandEvaluator
        self._round: RoundMessages | None = None
        self._round_count = 0
        self._seating: tuple[int, tuple[str, ...]] | None = None

    def historian(self) -> Historian:
        return HandEnd(self._finish)

    async def act(self, hand_id: int, state: GameState) -> Action:
        assert state.to_act is not None
        with _global_generators_seeded(self.rng.getrandbits(32)):
            messages = self._catch_up(hand_id, state, state.to_act)
            answer = self.player.respond_to_ask(messages.ask(state))
        return _read_answer(answer, state, messages)

    async def _finish(self, hand_id: int, state: GameState, seat: int) -> None:
        with _global_generators_seeded(self.rng.getrandbits(32)):
            try:
                messages = self._catch_up(hand_id, state, seat)
                self.player.receive_notification(messages.result(state, self._describe_hand))
            finally:
                self._round = None

    def _catch_up(self, hand_id: int, state: GameState, seat: int) -> RoundMessages:
        messages = self._round
        if messages is None or not messages.follower.is_continued_by(hand_id, state, seat):
            messages = self._start_round(hand_id, state, seat)
        for message in messages.notifications(state):
            self.player.receive_notification(message)
        return messages

    def _start_round(self, hand_id: int, state: GameState, seat: int) -> RoundMessages:
        is_new_game = self._seating != (seat, state.names) or self._round_count == MAX_ROUND
        round_count = 1 if is_new_game else self._round_count + 1
        messages = RoundMessages(hand_id, state, seat, round_count)
        if is_new_game:  # if this fails, it is tried again and fails each decision
            self.player.set_uuid(uuid_of(seat))
            self.player.receive_notification(messages.game_start(state, MAX_ROUND))
        self._round, self._round_count, self._seating = messages, round_count, (seat, state.names)
        return messages

    def _describe_hand(self, hole_cards: list[str], board: list[str]) -> Message:
        hole, community = (list(map(self._card.from_str, cards)) for cards in (hole_cards, board))
        described: Message = self._evaluator.gen_hand_rank_info(hole, community)
        return described


def _read_answer(answer: Any, state: GameState, messages: RoundMessages) -> Action:
    """What PyPokerEngine would fold becomes a bet that our rules fold, or else an error."""
    match answer:
        case ("fold", _):
            return Fold()
        case ("call", Real() as amount):
            return _call(float(amount), state, messages)
        case ("raise", Real() as amount):
            return _raise(float(amount), state, messages)
    raise ValueError(
        f'declare_action returned {answer!r:.100}, not "fold", "call" or "raise" with an amount'
    )


def _call(amount: float, state: GameState, messages: RoundMessages) -> Action:
    owed = messages.whole(state.current_bet)
    if amount == owed or amount >= messages.all_in_total:
        return Call()
    if amount < owed:
        return Bet(amount * messages.unit)
    raise ValueError(f"declare_action called {amount:g}, where the amount to call is {owed}")


def _raise(amount: float, state: GameState, messages: RoundMessages) -> Action:
    most = messages.all_in_total
    if amount == most or is_raise_barred(state):  # it must not fold for a rule that it cannot know
        return AllIn()
    if amount > most:
        raise ValueError(f"declare_action raised to {amount:g}, and it has only {most}")
    if not amount >= messages.least_raise:
        return Bet(amount * messages.unit)
    least = state.current_bet + state.min_raise
    return AllIn() if least >= state.max_bet else Bet(max(amount * messages.unit, least))


@contextmanager
def _global_generators_seeded(seed: int) -> Iterator[None]:
    """PyPokerEngine and its players draw from these, and a run's seed must repeat the run."""
    state = random.getstate()
    random.seed(seed)
    position = random.getrandbits(128)  # drawn in any case, so that `random` goes on the same way
    if numpy := sys.modules.get("numpy"):
        generator = numpy.random.get_bit_generator()
        numpy.random.set_bit_generator(_numpy_generator_at(position))
    try:
        yield
    finally:
        random.setstate(state)
        if numpy:
            numpy.random.set_bit_generator(generator)


@cache
def _numpy_generator() -> Any:
    return sys.modules["numpy"].random.PCG64(0)


def _numpy_generator_at(position: int) -> Any:
    """One generator is used over and over, since making one takes longer than most callbacks."""
    generator = _numpy_generator()
    state = generator.state
    state["state"]["state"], state["has_uint32"] = position, 0
    generator.state = state
    return generator
