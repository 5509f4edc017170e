"""One sitting at the table: the hands so far, and what the user may do next.

All state is here and none is in the page. Every request names the turn that it is meant for, and
is checked and accepted without awaiting anything, so a repeated one finds that turn already over.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.display.console import note
from arena.errors import InputError, RunError
from arena.game.actions import Action, Bet, Call, Fold
from arena.game.state import GameState
from arena.histories.hand_writer import HandWriter
from arena.play.hint_job import Hint
from arena.play.hints import Advisers
from arena.play.lineup import USER_NAME, Lineup
from arena.play.table_job import USER, Reply, Request
from arena.report.amounts import Amounts
from arena.simulation.notes import Notes
from arena.stats.ledger_builder import LedgerBuilder
from arena.workers.job import Fault

Loader = Callable[[], tuple[Lineup, Advisers]]


class StaleRequest(InputError):
    """A request for a turn that is over, as from a second click or a second tab."""


class Totals(NamedTuple):
    """What the user has won, in big blinds."""

    real: float = 0.0
    adjusted: float = 0.0


@dataclass
class PlayedHand:
    number: int
    labels: list[str]  # what the seats are shown as
    state: GameState  # with every seat's cards and name
    errors: dict[int, str] = field(default_factory=dict)  # by the index in `state.actions`
    notes: Notes = field(default_factory=dict)  # the bots', once the hand is complete
    faults: list[Fault] = field(default_factory=list)  # each bot's first traceback
    abandoned: str = ""  # why it could not be finished
    totals: Totals | None = None  # the session's, once this hand is counted

    @property
    def seen_by_user(self) -> GameState:
        return self.state.seen_by(USER, showdown=self.state.is_complete)

    @property
    def is_over(self) -> bool:
        return self.state.is_complete or bool(self.abandoned)


class Session:
    def __init__(self, load: Loader) -> None:
        self._load = load
        self.lineup, self.advisers = load()
        self.file: HandWriter | None = None
        self.hands: list[PlayedHand] = []
        self.show_cards = False
        self.reloaded: Lineup | None = None  # takes the seats at the next deal
        self.save_error = ""
        self.restart_notice = ""  # what became of the bots after this hand was abandoned
        self.counted = 0  # the hands that were played to the end
        self.totals = Totals()
        self.version = 0  # of all that the page shows
        self._ledger = LedgerBuilder()
        self._changed = asyncio.Event()
        self._playing: asyncio.Task[None] | None = None
        self._reloading = asyncio.Lock()

    @property
    def hand(self) -> PlayedHand:
        return self.hands[-1]

    @property
    def turn(self) -> str | None:
        """Names the user's decision, or the deal that they can ask for. None while bots play."""
        if self._playing:
            return None
        step = "end" if self.hand.is_over else len(self.hand.state.actions)
        return f"{self.hand.number}.{step}"

    def next_change(self) -> Awaitable[object]:
        return self._changed.wait()

    def publish(self) -> None:
        self.version += 1
        self._changed.set()
        self._changed = asyncio.Event()

    def start(self) -> None:
        self._deal()

    def deal(self, turn: object) -> None:
        self._check_turn(turn, hand_is_over=True)
        self._deal()

    def act(self, turn: object, kind: object, total: object) -> None:
        self._check_turn(turn, hand_is_over=False)
        self._play(Request(self.hand.number, action=_legal(self.hand.state, kind, total)))

    def set_show_cards(self, show: bool) -> None:
        self.show_cards = show
        self.publish()

    async def hint(self, turn: object, agent: str) -> Hint:
        self._check_turn(turn, hand_is_over=False)
        hand = self.hand
        return await asyncio.to_thread(self.advisers.ask, agent, hand.number, hand.seen_by_user)

    async def reload(self) -> None:
        """Load every bot afresh. If one fails to load, all stay as they are."""
        async with self._reloading:
            lineup, advisers = await asyncio.to_thread(self._load)
            unused, earlier = self.reloaded, self.advisers
            self.reloaded, self.advisers = lineup, advisers
            self.restart_notice = ""
            self.publish()
            await asyncio.to_thread(earlier.close)
            if unused:
                await asyncio.to_thread(unused.worker.close)

    def close(self) -> None:
        if self._playing:
            self._playing.cancel()
        self.advisers.close()
        for lineup in filter(None, (self.lineup, self.reloaded)):
            lineup.worker.close()

    def _check_turn(self, turn: object, hand_is_over: bool) -> None:
        if self.turn is None or turn != self.turn or self.hand.is_over != hand_is_over:
            raise StaleRequest("The table has moved on.")

    def _deal(self) -> None:
        replaced = None
        if self.reloaded:
            replaced = self.lineup
            self.lineup = self.reloaded
            self.reloaded = None
        self.restart_notice = ""
        number, job = len(self.hands) + 1, self.lineup.job
        dealt, *_ = job.hand(number)
        first = dealt.advance().with_players(job.names)
        self.hands.append(PlayedHand(number, self.lineup.labels, first))
        self._play(Request(number, starts=True), replaced)

    def _play(self, request: Request, replaced: Lineup | None = None) -> None:
        self._playing = asyncio.create_task(self._play_until_the_user(request, replaced))
        self.publish()

    async def _play_until_the_user(self, request: Request, replaced: Lineup | None) -> None:
        hand = self.hand
        try:
            if replaced:
                await asyncio.to_thread(replaced.worker.close)
            await self._step(request)
            while hand.state.to_act not in (None, USER):
                self.publish()
                await self._step(Request(hand.number))
        except (InputError, RunError) as error:
            hand.abandoned = str(error)
            note(f"Hand {hand.number} was abandoned: {error}")
            self.publish()
            await self._restart_bots()
        else:
            if hand.state.is_complete:
                self._finish(hand)
        self._playing = None
        self.publish()

    async def _restart_bots(self) -> None:
        """Start them as they were or, if their files have changed since, as they are now."""
        await asyncio.to_thread(self.lineup.worker.close)
        self.lineup.restart()
        if self.reloaded:
            return
        try:
            await asyncio.to_thread(self.lineup.open)
        except (InputError, RunError):
            try:
                await self.reload()
                self.restart_notice = "The bots were reloaded, as they could not start as before."
            except (InputError, RunError) as error:
                self.restart_notice = (
                    f"The bots cannot start: {error}\nFix that, and press Reload bots."
                )
            note(self.restart_notice)

    async def _step(self, request: Request) -> None:
        played = await asyncio.to_thread(self.lineup.worker.play, request)
        reply: Reply = played.result
        hand = self.hand
        if reply.error:
            hand.errors[len(hand.state.actions)] = reply.error
        hand.state = reply.state.with_players(hand.state.names)
        hand.notes = reply.notes or {}
        hand.faults += played.faults

    def _finish(self, hand: PlayedHand) -> None:
        for fault in hand.faults:
            note(f"{fault.agent} failed to act in hand {hand.number}:\n{fault.traceback}")
        self._ledger.add(hand.state, hand.state.names)
        line = self._ledger.ledger()[USER_NAME]
        self.counted = line.hands
        self.totals = hand.totals = Totals(line.bb_per_hand * line.hands, line.rate * line.hands)
        if self.file:
            try:
                self.file.add(hand.state, hand.state.names, hero=USER_NAME, clock=True)
            except RunError as error:
                self.save_error = f"Hand {hand.number} was not saved: {error}"
                note(self.save_error)


def _legal(state: GameState, kind: object, total: object) -> Action:
    """The action that the page asks for. One that the rules would correct is refused."""
    if kind == "fold" and state.to_call:
        return Fold()
    if kind == ("call" if state.to_call else "check"):
        return Call()
    if kind != "bet" or not state.can_raise:
        raise InputError(f"You cannot {kind!s:.20} here.")
    if (
        isinstance(total, int | float)
        and not isinstance(total, bool)
        and state.min_bet <= total <= state.max_bet
    ):
        return Bet(total)
    amounts = Amounts.in_chips(state.chip)
    raise InputError(
        f"The total must be from {amounts[state.min_bet]} to {amounts[state.max_bet]}."
    )
