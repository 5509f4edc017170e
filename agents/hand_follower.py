"""For seating a bot of another platform, which must be told each step of a hand in order."""

from collections.abc import Awaitable, Callable, Iterator

from arena.game.records import STREETS, Kind, Move, Round
from arena.game.state import GameState
from arena.simulation import events
from arena.simulation.historian import Historian


class HandFollower:
    """Keeps track of how much of one hand a seat has been told.

    The bot catches up when it must act and when the hand ends, so it can join a hand at any point.
    """

    def __init__(self, hand_id: int, state: GameState, seat: int) -> None:
        self.seat = seat
        self._hand_id, self._cards = hand_id, state.hands[seat]
        self._told: list[Move] = []
        self._streets_opened = 0

    def is_continued_by(self, hand_id: int, state: GameState, seat: int) -> bool:
        if (hand_id, seat, state.hands[seat]) != (self._hand_id, self.seat, self._cards):
            return False
        earlier = state.moves[: len(self._told)]
        return list(map(_effect, earlier)) == list(map(_effect, self._told))

    def new_steps(self, state: GameState) -> Iterator[Move | Round]:
        """The forced bets, the decisions and the streets that open. Preflop follows the blinds."""
        for move in state.moves[len(self._told) :]:
            if move.kind.is_decision:
                yield from self._open_streets(move.round.board_size)
            self._told.append(move)
            if move.kind is not Kind.RETURN:
                yield move
        yield from self._open_streets(len(state.board))

    def _open_streets(self, board_size: int) -> Iterator[Round]:
        for street in STREETS[self._streets_opened :]:
            if street.board_size <= board_size:
                self._streets_opened += 1
                yield street


def _effect(move: Move) -> tuple[int, Kind, float]:
    return move.seat, move.kind, move.amount


class HandEnd(Historian):
    """Awaits `finish(hand_id, state, seat)` at the end of a hand that its agent was dealt into."""

    listens_to = (events.RoundAdvance,)
    sees_showdown = True

    def __init__(self, finish: Callable[[int, GameState, int], Awaitable[None]]) -> None:
        self._finish = finish

    def take_seat(self, seat: int) -> None:
        self._seat = seat

    async def record_action(self, hand_id: int, state: GameState, event: events.Event) -> None:
        if state.is_complete and self._seat in state.dealt_in:
            await self._finish(hand_id, state, self._seat)
