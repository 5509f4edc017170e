"""Turns the steps of a hand into events, and tells them to its historians."""

import warnings
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from arena.game import events
from arena.game.agent import Agent
from arena.game.events import Event
from arena.game.historian import Historian
from arena.game.records import Kind
from arena.game.referee import Referee
from arena.game.state import GameState

# The event types that each kind of step can give, in the order of rules.pxd and simulation.pyx.
_STEP_EVENTS: tuple[set[type], ...] = (
    *({events.ForcedBet} for _ in range(3)),
    *({events.PlayedAction, events.FailedAction} for _ in range(5)),
    {events.ReturnedBet},
    {events.RoundAdvance},
    {events.Award},
    set(),
    {events.HoleCards},
    {events.BoardCard},
    {events.GameStart, events.PlayerSit},
)


@cache
def _steps_for(listens_to: tuple[type, ...] | None) -> int:
    return sum(
        1 << step
        for step, types in enumerate(_STEP_EVENTS)
        if types and (listens_to is None or not types.isdisjoint(listens_to))
    )


class Listener(NamedTuple):
    historian: Historian
    seat: int | None  # the only seat whose cards it may see, or None for all
    number: int | None = None  # what the referee calls the agent that owns it


class Narrator:
    def __init__(
        self, hand_id: int, listeners: list[Listener], strict: bool, referee: Referee | None
    ) -> None:
        self.referee = referee
        self.hand_id = hand_id
        self.listeners = listeners
        self.strict = strict
        self.tells_agents = any(listener.number is not None for listener in listeners)
        self.wanted_steps = 0
        for historian, _, _ in listeners:
            if not hasattr(historian, "record_action"):
                raise TypeError(f"{historian!r} is not a Historian")
            self.wanted_steps |= _steps_for(getattr(historian, "listens_to", None))

    async def tell(self, state: GameState, happened: Iterable[Event]) -> None:
        for event in happened:
            for listener in self.listeners:
                historian, seat, number = listener
                wanted = getattr(historian, "listens_to", None)
                if wanted is not None and type(event) not in wanted:
                    continue
                view, told = state, event
                if seat is not None:
                    view = state.seen_by(seat, showdown=getattr(historian, "sees_showdown", False))
                    if type(event) is events.HoleCards and event.seat != seat:
                        told = events.HoleCards(event.seat, ())
                if self.referee and number is not None:
                    self.referee.enter(number)
                try:
                    await historian.record_action(self.hand_id, view, told)
                except Exception as error:
                    self.drop(listener, error)
                if self.referee:
                    self.referee.leave()

    def drop(self, listener: Listener, error: Exception) -> None:
        if self.strict:
            raise error
        self.listeners = [other for other in self.listeners if other is not listener]
        warn_dropped(type(listener.historian).__name__, error)


def warn_dropped(name: str, error: Exception) -> None:
    message = f"the historian {name} was dropped from a hand: {type(error).__name__}: {error}"
    warnings.warn(message, RuntimeWarning, stacklevel=1)


def opening(state: GameState, agents: Sequence[Agent]) -> list[Event]:
    start = events.GameStart(state.small_blind, state.big_blind, state.ante, state.dealer)
    seated = enumerate(zip(agents, state.starting_stacks, strict=True))
    return [start, *(events.PlayerSit(seat, agent.name, stack) for seat, (agent, stack) in seated)]


def decision(
    before: GameState, after: GameState, tried: object, error: BaseException | None
) -> list[Event]:
    move = after.last_move
    assert move is not None
    played = events.PlayedAction(
        move.round,
        move.seat,
        move.kind,
        move.amount,
        before.pot,
        after.pot,
        before.current_bet,
        after.current_bet,
        before.min_raise,
        after.min_raise,
        before.bets[move.seat],
        move.total,
        after.active,
        after.all_in,
    )
    if move.correction is None:
        return [played]
    cause = None if error is None else f"{type(error).__name__}: {error}"
    return [events.FailedAction(move.seat, tried, move.correction, played, cause), played]


def chips_moved(state: GameState) -> list[Event]:
    move = state.last_move
    assert move is not None
    if move.kind is Kind.RETURN:
        return [events.ReturnedBet(move.seat, move.amount)]
    return [events.ForcedBet(move.seat, move.kind, move.amount, move.all_in)]


def awards(state: GameState) -> list[Event]:
    return [
        events.Award(seat, amount, number, pot.amount)
        for number, pot in enumerate(state.pots)
        for seat, amount in pot.awards
    ]
