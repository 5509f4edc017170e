"""Plays one deal several times, with stand-ins that can repeat or replace their agents' actions.

A replay is a whole hand with a number of its own, from the blinds on. So a historian, a remote
program or a bot that remembers the earlier streets finds nothing odd in it.
"""

from collections.abc import Coroutine, Sequence
from typing import Any, NamedTuple

from arena.errors import RunError
from arena.game.actions import Action, Call, Fold
from arena.game.state import GameState
from arena.runs.leaks.changes import Advice
from arena.runs.leaks.decisions import Decision
from arena.runs.leaks.options import MAX_HANDS
from arena.runs.leaks.reading import profit_and_luck, read_decision
from arena.simulation.agent import Agent
from arena.simulation.notes import Notes, classes_with_notes, take_note
from arena.stats.luck import Luck
from arena.workers.job import Hand, JobTable

BOT = 0  # its number among a job's agents


class Turn(NamedTuple):
    """One seat's turn in a hand."""

    action: Action | None = None  # None if the agent failed to act
    rng_state: Any = None  # after the turn, of an agent that a replay need not ask


class Choice(NamedTuple):
    """One of the bot's turns."""

    turn: int  # its place among all turns of the hand
    state: GameState  # as the bot saw it
    action: Action
    decision: Decision


class Played(NamedTuple):
    final: GameState
    luck: list[float]  # what the cards of each street gave the bot, in big blinds
    worth: float  # its profit in big blinds, less all that luck
    first_change: int | None  # the first turn at which its action was replaced
    notes: Notes


class Player(NamedTuple):
    agent: Agent
    remembers: bool = True  # whether it may keep something from one turn of a hand for the next
    listens: bool = True  # whether its historian is told of the hand


class Dealer:
    """Deals the same cards at one table, again and again. `play_as_usual` comes first."""

    usual: Played

    def __init__(self, table: JobTable, luck: Luck, hand: Hand) -> None:
        self._table, self._luck = table, luck
        self._opening, self._seating, self.hand_id, self._seed = hand
        self.seat = self._seating.index(BOT)
        self.plays = self.calls = 0  # the second, of the bot's `act`
        # Of the usual play:
        self.turns: list[Turn] = []
        self.choices: list[Choice] = []
        # Of the hand that is being played:
        self.is_recording = False
        self.turn = self.turns_to_repeat = 0
        self.branch: Choice | None = None  # the last turn to repeat, with the action to take there
        self.advice: Advice | None = None
        self.first_change: int | None = None
        self.notes: dict[int, str] = {}

    def stand_ins(self, players: Sequence[Player]) -> tuple[Agent, ...]:
        return tuple(
            _StandIn(self, player, is_bot=seat == self.seat) for seat, player in enumerate(players)
        )

    async def play_as_usual(self, stand_ins: tuple[Agent, ...]) -> None:
        self.is_recording = True
        self.usual = await self.play(stand_ins, None)
        self.is_recording = False

    async def play(
        self, stand_ins: tuple[Agent, ...], advice: Advice | None, branch: Choice | None = None
    ) -> Played:
        """With a `branch`, the hand goes as usual up to that turn. Then the advice applies."""
        self.advice, self.branch, self.first_change, self.notes = advice, branch, None, {}
        self.turn, self.turns_to_repeat = 0, branch.turn + 1 if branch else 0
        hand = self._opening, self._seating, self.hand_id + self.plays * MAX_HANDS, self._seed
        self.plays += 1
        final = await self._table.play_with(stand_ins, hand)
        if branch and self.first_change != branch.turn:
            return self.usual  # a time-out took the hand another way before it got there
        profit, luck = profit_and_luck(self._luck, final, self.seat, self._seed)
        return Played(final, luck, profit - sum(luck), self.first_change, self.notes)

    def worth_of_folding(self, choice: Choice) -> float:
        """What a replay with a fold there would be worth. It needs none."""
        state, streets = choice.state, choice.decision.street + 1
        return -state.paid[self.seat] / state.big_blind - sum(self.usual.luck[:streets])


def first_change(advice: Advice, choices: Sequence[Choice]) -> Choice | None:
    """The first of the choices that the advice changes, with the action that it gives there."""
    for turn, state, _, decision in choices:
        if action := advice.action(state, decision):
            return Choice(turn, state, action, decision)
    return None


class _StandIn(Agent):
    def __init__(self, dealer: Dealer, player: Player, is_bot: bool) -> None:
        self._dealer, self._agent, self._is_bot = dealer, player.agent, is_bot
        self._remembers = player.remembers
        self.name, self.rng = player.agent.name, player.agent.rng
        if player.listens:
            vars(self)["historian"] = player.agent.historian

    def act(self, hand_id: int, state: GameState) -> Coroutine[Any, Any, Action]:
        """It is not `async`, so that most turns cost no more than the agent's own coroutine."""
        dealer = self._dealer
        turn = dealer.turn
        dealer.turn += 1
        if turn < dealer.turns_to_repeat:
            return self._repeat(hand_id, state, turn)
        if self._is_bot:
            dealer.calls += 1
            if dealer.advice:
                return self._follow(dealer.advice, hand_id, state, turn)
        if dealer.is_recording:
            return self._record(hand_id, state, turn)
        return self._agent.act(hand_id, state)

    async def _ask(self, hand_id: int, state: GameState, turn: int) -> Action:
        """The agent's action. Its note is kept, as this hand may become an example."""
        if classes_with_notes:
            take_note(self._agent)  # one from another play of the hand
        action = await self._agent.act(hand_id, state)
        if classes_with_notes and (note := take_note(self._agent)):
            self._dealer.notes[turn] = note
        return action

    async def _record(self, hand_id: int, state: GameState, turn: int) -> Action:
        turns = self._dealer.turns
        turns.append(Turn())  # which stands if the agent fails
        action = await self._ask(hand_id, state, turn)
        if isinstance(action, Action):  # the simulation refuses anything else
            turns[turn] = Turn(action, None if self._remembers else self.rng.getstate())
            if self._is_bot:
                choice = Choice(turn, state, action, read_decision(state, action))
                self._dealer.choices.append(choice)
        return action

    async def _follow(self, advice: Advice, hand_id: int, state: GameState, turn: int) -> Action:
        action = await self._ask(hand_id, state, turn)
        if not isinstance(action, Action):
            return action
        better = advice.action(state, read_decision(state, action))
        if better is None:
            return action
        if self._dealer.first_change is None:
            self._dealer.first_change = turn
        return better

    async def _repeat(self, hand_id: int, state: GameState, turn: int) -> Action:
        dealer = self._dealer
        action, rng_state = dealer.turns[turn]
        if action is None:
            return Fold() if state.to_call else Call()
        if rng_state is not None:
            self.rng.setstate(rng_state)
        else:
            if self._is_bot:
                dealer.calls += 1
            try:
                await self._agent.act(hand_id, state)
            except RunError:
                raise
            except Exception:
                pass  # its answer is not needed
        branch = dealer.branch
        if branch and turn == branch.turn and self._is_bot and state.pot == branch.state.pot:
            dealer.first_change = turn
            return branch.action
        return action
