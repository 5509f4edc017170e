"""Turns the steps of a hand into events, and tells them to its historians."""

import warnings
from collections.abc import Coroutine, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from arena.errors import InputTypeError
from arena.game import rules
from arena.game.mistakes import not_an_instance
from arena.game.records import KINDS, Kind
from arena.game.state import GameState
from arena.simulation import events
from arena.simulation.agent import Agent
from arena.simulation.decision_timer import DecisionTimer
from arena.simulation.events import Event
from arena.simulation.hidden_cards import note_if_cards_were_hidden
from arena.simulation.historian import Historian


def _events_of_move(kind: Kind) -> set[type]:
    if kind.is_decision:
        return {events.PlayedAction, events.FailedAction}
    return {events.ForcedBet} if kind.is_forced else {events.ReturnedBet}


# The event types that each step can give, by its number in rules.pxd.
_STEP_EVENTS: dict[int, set[type]] = {
    **{step: _events_of_move(kind) for step, kind in enumerate(KINDS)},
    rules.NEXT_ROUND: {events.RoundAdvance},
    rules.SETTLE: {events.Award},
    rules.DEAL_HOLE: {events.HoleCards},
    rules.DEAL_BOARD: {events.BoardCard},
    rules.OPEN: {events.GameStart, events.PlayerSit},
}


@cache
def _steps_for(listens_to: tuple[type, ...] | None) -> int:
    return sum(
        1 << step
        for step, types in _STEP_EVENTS.items()
        if listens_to is None or not types.isdisjoint(listens_to)
    )


class Listener(NamedTuple):
    historian: Historian
    owner: int | None  # the seat of the agent whose own it is


class Dispatcher:
    """In a run, `timer` times agents' own historians, and their errors join `errors`.

    `open_to` has a bit for each seat whose agent is shown all hole cards.
    """

    def __init__(
        self,
        hand_id: int,
        historians: tuple[Historian, ...],
        open_to: int,
        strict: bool,
        errors: list[tuple[int, BaseException]],
        timer: DecisionTimer | None,
        numbers: tuple[int, ...],
    ) -> None:
        self.hand_id, self.open_to, self.strict = hand_id, open_to, strict
        self.errors, self.timer, self.numbers = errors, timer, numbers
        self.listeners: list[Listener] = []
        self.wanted_steps = 0
        self.tells_agents = False
        for historian in historians:
            self._add(historian, None)

    def _add(self, historian: Historian, owner: int | None) -> None:
        if isinstance(historian, type) or not hasattr(historian, "record_action"):
            raise InputTypeError(not_an_instance(historian, Historian))
        wanted = getattr(historian, "listens_to", None)
        self.wanted_steps |= _steps_for(None if wanted is None else tuple(wanted))
        self.listeners.append(Listener(historian, owner))

    def ask_for_historian(self, agent: Agent, seat: int) -> None:
        if self.timer:
            self.timer.enter(self.numbers[seat])
        try:
            if (historian := agent.historian()) is not None:
                self.tells_agents = True
                if hasattr(historian, "take_seat"):
                    historian.take_seat(seat)
                self._add(historian, seat)
        except (Exception, SystemExit) as error:
            self._failed(f"of {agent.name}", seat, error)
        if self.timer:
            self.timer.leave()

    async def tell(self, state: GameState, happened: Iterable[Event]) -> None:
        for event in happened:
            for listener in self.listeners:
                historian, seat = listener
                wanted = getattr(historian, "listens_to", None)
                if wanted is not None and type(event) not in wanted:
                    continue
                view, told = state, event
                if seat is not None and not self.open_to >> seat & 1:
                    view = state.seen_by(seat, showdown=getattr(historian, "sees_showdown", False))
                    told = _as_seen_by(seat, event)
                try:
                    recording = historian.record_action(self.hand_id, view, told)
                    if self.timer and seat is not None:
                        await _timed(recording, self.timer, self.numbers[seat])
                    else:
                        await recording
                except (Exception, SystemExit) as error:
                    self.listeners = [other for other in self.listeners if other is not listener]
                    self._failed(type(historian).__name__, seat, error)

    def _failed(self, name: str, owner: int | None, error: BaseException) -> None:
        if owner is not None:
            note_if_cards_were_hidden(error)
        if self.timer and owner is not None:
            error.add_note("This was in the agent's historian, which was dropped from the hand.")
            self.errors.append((owner, error))
        elif not self.strict:
            cause = f"{type(error).__name__}: {error}"
            message = f"the historian {name} was dropped from a hand: {cause}"
            warnings.warn(message, RuntimeWarning, stacklevel=1)
        if self.strict:
            raise error


def _as_seen_by(seat: int, event: Event) -> Event:
    if type(event) is events.HoleCards and event.seat != seat:
        return events.HoleCards(event.seat, ())
    if type(event) is events.FailedAction and event.error and event.seat != seat:
        # The error, or what `act` returned in place of an action, might name that seat's cards.
        return event._replace(tried=None, error="the agent failed")
    return event


async def _timed(recording: Coroutine[Any, Any, None], timer: DecisionTimer, agent: int) -> None:
    timer.begin(agent)
    try:
        pending = recording.send(None)
    except StopIteration:
        return
    finally:
        timer.leave()
    await timer.finish(agent, recording, pending)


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
