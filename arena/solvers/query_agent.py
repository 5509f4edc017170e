"""How an agent would play hands that it does not hold: by its own word, or by asking `act`."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from arena.cards.ranges import COMBOS
from arena.errors import RunError
from arena.game.actions import Action, Bet, Call, Fold
from arena.game.agent import Agent
from arena.game.deal import Deal
from arena.game.historian import Historian
from arena.game.records import Kind, Move
from arena.game.simulation import HoldemSimulation
from arena.game.state import GameState
from arena.solvers.range_strategy import HasRangeStrategy

_HOLDS = np.array([[card in combo for combo in COMBOS] for card in range(52)])
_FIRST_PROBE_ID = 2**52  # clear of the ids of real hands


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
    return np.logical_not(_HOLDS[list(cards)].any(axis=0))


def opening_of(state: GameState) -> GameState:
    return GameState(
        state.starting_stacks,
        small_blind=state.small_blind,
        big_blind=state.big_blind,
        ante=state.ante,
        dealer=state.dealer,
        max_raises=state.max_raises,
        chip=state.chip,
    )


def with_cards_dealt(state: GameState, board: tuple[int, ...]) -> GameState:
    """The state after the cards that are due: hole cards unknown, the others from `board`."""
    state = state.advance()
    while state.to_deal is not None:
        state = state.deal(None)
    shown = len(state.board)
    if state.cards_due and len(board) >= shown + state.cards_due:
        state = state.deal(board[shown : shown + state.cards_due])
    return state


def decisions(state: GameState) -> Iterator[tuple[GameState, Move]]:
    """Each decision so far, with the public state in which it was made."""
    before = opening_of(state)
    for move in state.actions:
        before = with_cards_dealt(before, state.board)
        yield before, move
        before = before.apply(_as_action(move))


def _as_action(move: Move) -> Action:
    if move.kind in (Kind.BET, Kind.RAISE):
        return Bet(move.total)
    return Fold() if move.kind is Kind.FOLD else Call()


@dataclass
class Failures:
    """Decisions that an agent failed to make."""

    count: int = 0
    first: str | None = None

    def settle(self, answer: Action | BaseException, state: GameState) -> Action:
        """The answer, or what the rules make of a failure."""
        if isinstance(answer, Action):
            return answer
        self.count += 1
        self.first = self.first or f"{type(answer).__name__}: {answer}"
        return _give_up(state)


class _Tally:
    """Chances by outcome. Sizes within about 3% share an entry, as some bots never repeat one."""

    def __init__(self, state: GameState) -> None:
        self.bands: dict[tuple[Kind, bool, int], tuple[Outcome, NDArray[np.float64]]] = {}
        self._state = state
        self._known: dict[Action, NDArray[np.float64]] = {}

    def chances_of(self, action: Action) -> NDArray[np.float64]:
        if (chances := self._known.get(action)) is None:
            outcome = Outcome.of(self._state.apply(action).actions[-1])
            size = round(30 * math.log(outcome.total)) if outcome.raises else 0
            band = outcome.kind, outcome.all_in, size
            if band not in self.bands:
                self.bands[band] = outcome, np.zeros(len(COMBOS))
            chances = self._known[action] = self.bands[band][1]
        return chances


class Prober:
    """Questions an agent. One that must be probed should not be the instance that is playing."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self.states_range = isinstance(agent, HasRangeStrategy)
        self.failures = Failures()
        self._hand_ids = count(_FIRST_PROBE_ID)
        self._replays = type(agent).historian is not Agent.historian

    async def play(self, state: GameState, combos: Iterable[int], repeats: int) -> Play:
        """The agent's play in a public state. When it is probed, other combos than these get 0."""
        tally = _Tally(state)
        if self.states_range:
            for action, chances in self._ask(state):
                tally.chances_of(action)[:] += chances
        else:
            for combo in combos:
                for _ in range(repeats):
                    tally.chances_of(await self._probe(state, combo))[combo] += 1 / repeats
        return dict(tally.bands.values())

    def _ask(self, state: GameState) -> Iterable[tuple[Action, NDArray[np.float64]]]:
        try:
            actions, table = cast(HasRangeStrategy, self.agent).range_strategy(state)
            possible = unblocked(state.board)[:, None]
            if np.shape(table) != (len(COMBOS), len(actions)):
                raise ValueError(f"the shape is {np.shape(table)}, not (1326, {len(actions)})")
            chances = np.where(possible, np.asarray(table, np.float64), 0)
            totals = chances @ np.ones((len(actions), 1))
            if not (chances.min() > -1e-6 and np.abs(totals - possible).max() < 0.02):
                raise ValueError("each row must hold probabilities that add up to 1")
            if not all(isinstance(action, Action) for action in actions):
                raise ValueError(f"{actions!r:.200} are not all actions")
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise RunError(f"{self.agent.name}.range_strategy failed: {cause}") from error
        return zip(actions, chances.T, strict=True)

    async def _probe(self, state: GameState, combo: int) -> Action:
        seat = state.to_act
        assert seat is not None
        if not self._replays:
            view = state.with_hands({seat: COMBOS[combo]})
            answer = await answer_of(self.agent, next(self._hand_ids), view)
            # An agent that fails in the middle of a hand may have expected to see its start.
            self._replays = not isinstance(answer, Action)
        if self._replays:
            answer = await self._replay(state, seat, combo)
        return self.failures.settle(answer, state)

    async def _replay(self, state: GameState, seat: int, combo: int) -> Action | BaseException:
        """Take the agent and its historian through the whole hand, holding other cards."""
        script = _Script(self.agent, iter(state.actions), seat)
        await HoldemSimulation(
            opening_of(state),
            [_ScriptedSeat(script, index) for index in range(state.seats)],
            deal=Deal([None] * seat + [COMBOS[combo]], state.board),
            hide_cards=True,
            seed=combo,
            hand_id=next(self._hand_ids),
        ).run()
        assert script.answer is not None
        return script.answer


@dataclass
class _Script:
    agent: Agent
    moves: Iterator[Move]
    seat: int
    answer: Action | BaseException | None = None


class _ScriptedSeat(Agent):
    """Repeats a seat's moves. At the end of the script the agent answers and the hand winds up."""

    def __init__(self, script: _Script, seat: int) -> None:
        self._script, self._is_agent = script, seat == script.seat
        self.name = script.agent.name if self._is_agent else "Opponent"

    def historian(self) -> Historian | None:
        return self._script.agent.historian() if self._is_agent else None

    async def act(self, hand_id: int, state: GameState) -> Action:
        script = self._script
        move = next(script.moves, None)
        if self._is_agent and script.answer is None:
            answer = await answer_of(script.agent, hand_id, state)
            if move is None:
                script.answer = answer
        return _give_up(state) if move is None else _as_action(move)


async def answer_of(agent: Agent, hand_id: int, state: GameState) -> Action | BaseException:
    try:
        action: object = await agent.act(hand_id, state)
    except RunError:
        raise
    except (Exception, SystemExit) as error:
        return error
    if isinstance(action, Action):
        return action
    return TypeError(f"act returned {action!r:.200}, which is not an action")


def _give_up(state: GameState) -> Action:
    return Fold() if state.to_call else Call()
