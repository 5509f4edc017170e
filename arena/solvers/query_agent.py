"""How an agent would play hands that it does not hold: by its own word, or by asking `act`."""

import math
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from arena.cards.ranges import COMBOS
from arena.errors import RunError
from arena.game.actions import Action, Call, Fold
from arena.game.deal import Deal
from arena.game.records import Kind, Move
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.simulation.historian import Historian
from arena.simulation.simulation import HoldemSimulation
from arena.solvers.range_strategy import HasRangeStrategy, RangeStrategy

HOLDS = np.array([[card in combo for combo in COMBOS] for card in range(52)])
_FIRST_PROBE_ID = 2**52  # clear of the ids of real hands
_PROBE_BITS = 20  # each hand has room for this many bits of probes
_BANDS_PER_E = 30  # so a band of bet sizes is about 3% wide


class Outcome(NamedTuple):
    """What an action comes to under the rules."""

    kind: Kind
    total: float
    all_in: bool

    @classmethod
    def of(cls, move: Move) -> "Outcome":
        return cls(move.kind, move.total, move.all_in)

    @property
    def raises(self) -> bool:
        return self.kind in (Kind.BET, Kind.RAISE)


Play = dict[Outcome, NDArray[np.float64]]
"""Each outcome's chance with each of `COMBOS`."""


def unblocked(cards: Iterable[int]) -> NDArray[np.bool_]:
    """Which of `COMBOS` hold none of these cards."""
    return np.logical_not(HOLDS[list(cards)].any(axis=0))


Timed = Callable[[Coroutine[Any, Any, Any]], Awaitable[Any]]
"""Awaits a call of the agent's code within its time-out."""


class _Chances:
    """Chances by outcome. Sizes within about 3% share an entry, as some bots never repeat one."""

    def __init__(self, state: GameState) -> None:
        self.bands: dict[tuple[Kind, bool, float], tuple[Outcome, NDArray[np.float64]]] = {}
        self._state = state
        self._known: dict[Action, NDArray[np.float64]] = {}

    def chances_of(self, action: Action) -> NDArray[np.float64]:
        if (chances := self._known.get(action)) is None:
            outcome = Outcome.of(self._state.apply(action).actions[-1])
            size = round(_BANDS_PER_E * math.log(outcome.total)) if outcome.raises else 0
            band = outcome.kind, outcome.all_in, size
            if band not in self.bands:
                self.bands[band] = outcome, np.zeros(len(COMBOS))
            _, chances = self.bands[band]
            self._known[action] = chances
        return chances


def stated_strategy(agent: Agent, state: GameState) -> RangeStrategy:
    """What the agent's `range_strategy` says of a public state, checked."""
    try:
        actions, table = cast(HasRangeStrategy, agent).range_strategy(state)
        possible = unblocked(state.board)[:, None]
        if np.shape(table) != (len(COMBOS), len(actions)):
            raise ValueError(f"the shape is {np.shape(table)}, not ({len(COMBOS)}, {len(actions)})")
        chances = np.where(possible, np.asarray(table, np.float64), 0)
        # A PolicyAgent marks the hands for which its output was bad with a row of NaN.
        if getattr(agent, "range_failure", None) and np.isnan(chances[:, 0]).any():
            failed = np.isnan(chances[:, 0])
            actions = [*actions, _give_up(state)]
            chances = np.column_stack([np.where(failed[:, None], 0, chances), failed])
        totals = chances @ np.ones((len(actions), 1))
        if not (chances.min() > -1e-6 and np.abs(totals - possible).max() < 0.02):
            raise ValueError("each row must hold probabilities that add up to 1")
        if not all(isinstance(action, Action) for action in actions):
            raise ValueError(f"{actions!r:.200} are not all actions")
    except RunError:
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise RunError(f"{agent.name}.range_strategy failed: {cause}") from error
    return list(actions), np.ascontiguousarray(chances)


def stated_play(agent: Agent, state: GameState) -> Play:
    actions, chances = stated_strategy(agent, state)
    by_outcome = _Chances(state)
    for action, column in zip(actions, chances.T, strict=True):
        by_outcome.chances_of(action)[:] += column
    return dict(by_outcome.bands.values())


class AgentQuery:
    """Questions an agent. One that must be probed should not be the instance that is playing."""

    def __init__(self, agent: Agent, timed: Timed, strict: bool = False) -> None:
        """If `strict`, a failure to act ends the run. Otherwise it counts as a check or a fold."""
        self.agent, self._timed, self._strict = agent, timed, strict
        self.states_range = isinstance(agent, HasRangeStrategy)
        self.start_over(0)

    def start_over(self, hand_id: int) -> None:
        """Make the next probes depend on this hand alone, whichever were probed before."""
        self._hand_ids = count(_FIRST_PROBE_ID + (hand_id << _PROBE_BITS) % _FIRST_PROBE_ID)
        self._replays = type(self.agent).historian is not Agent.historian

    async def play(self, state: GameState, combos: Iterable[int], repeats: int) -> Play:
        """The agent's play in a public state. When it is probed, other combos than these get 0."""
        if self.states_range:
            return await self._ask(state)
        by_outcome = _Chances(state)
        for combo in combos:
            for _ in range(repeats):
                by_outcome.chances_of(await self._probe(state, combo))[combo] += 1 / repeats
        return dict(by_outcome.bands.values())

    async def _ask(self, state: GameState) -> Play:
        async def stated() -> Play:
            return stated_play(self.agent, state)

        try:
            play: Play = await self._timed(stated())
        except TimeoutError as error:
            raise RunError(f"{self.agent.name}.range_strategy failed: {error}") from error
        if failure := getattr(self.agent, "range_failure", None):
            self._settle(failure, state)
        return play

    async def _probe(self, state: GameState, combo: int) -> Action:
        seat = state.to_act
        assert seat is not None
        if not self._replays:
            view = state.with_hands({seat: COMBOS[combo]})
            answer = await self.answer(next(self._hand_ids), view)
            # An agent that fails in the middle of a hand may have expected to see its start.
            self._replays = not isinstance(answer, Action)
        if self._replays:
            answer = await self._replay(state, seat, combo)
        return self._settle(answer, state)

    def _settle(self, answer: Action | BaseException, state: GameState) -> Action:
        if isinstance(answer, Action):
            return answer
        if self._strict:
            raise RunError(f"{self.agent.name} failed to act: {type(answer).__name__}: {answer}")
        return _give_up(state)

    async def _replay(self, state: GameState, seat: int, combo: int) -> Action | BaseException:
        """Take the agent and its historian through the whole hand, holding other cards."""
        script = _Script(self, iter(state.actions), seat)
        await HoldemSimulation(
            state.opening(),
            [_ScriptedSeat(script, index) for index in range(state.seats)],
            deal=Deal([None] * seat + [COMBOS[combo]], state.board),
            hide_cards=True,
            seed=combo,
            hand_id=next(self._hand_ids),
        ).run()
        assert script.answer is not None
        return script.answer

    async def answer(self, hand_id: int, state: GameState) -> Action | BaseException:
        async def decide() -> object:
            return await self.agent.act(hand_id, state)

        try:
            action = await self._timed(decide())
        except RunError:
            raise
        except (Exception, SystemExit) as error:
            return error
        if isinstance(action, Action):
            return action
        return TypeError(f"act returned {action!r:.200}, which is not an action")


@dataclass
class _Script:
    query: AgentQuery
    moves: Iterator[Move]
    seat: int
    answer: Action | BaseException | None = None


class _ScriptedSeat(Agent):
    """Repeats a seat's moves. At the end of the script the agent answers and the hand winds up."""

    def __init__(self, script: _Script, seat: int) -> None:
        self._script, self._is_agent = script, seat == script.seat
        self.name = script.query.agent.name if self._is_agent else "Opponent"

    def historian(self) -> Historian | None:
        return self._script.query.agent.historian() if self._is_agent else None

    async def act(self, hand_id: int, state: GameState) -> Action:
        script = self._script
        move = next(script.moves, None)
        if self._is_agent and script.answer is None:
            answer = await script.query.answer(hand_id, state)
            if move is None:
                script.answer = answer
        return _give_up(state) if move is None else move.action


def _give_up(state: GameState) -> Action:
    return Fold() if state.to_call else Call()
