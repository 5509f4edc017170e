"""A hand in the words of the Annual Computer Poker Competition's protocol, version 2.0.0."""

import re
from typing import NamedTuple, Self

from arena.game.actions import Action, Bet, Call, Fold
from arena.game.records import Kind, Round
from arena.game.state import GameState

# What the competition's own code can hold.
MAX_PLAYERS = 10
MAX_CHIPS = 2**30  # it doubles a bet in 32 bits
NO_CAP = 255

_STREETS = (Round.PREFLOP, Round.FLOP, Round.TURN, Round.RIVER)
_ACTION = re.compile(r"[fc]|r(\d{1,18})", re.ASCII)


class Game(NamedTuple):
    """What a bot takes for granted throughout a match."""

    players: int
    stack: int
    small_blind: int
    big_blind: int
    max_raises: int | None

    @classmethod
    def of(cls, state: GameState) -> Self:
        """The game at this table. A ValueError says why the protocol cannot express it."""
        stacks = {stack for stack in state.starting_stacks if stack}
        amounts = max(stacks), state.small_blind, state.big_blind
        if state.ante:
            raise ValueError("the protocol has no antes")
        if len(stacks) > 1:
            raise ValueError("every seat must start with the same stack")
        if len(state.dealt_in) > MAX_PLAYERS:
            raise ValueError(f"a table may have {MAX_PLAYERS} players at most")
        if state.chip % 1:
            raise ValueError(f"it counts whole chips, so set the chip to 1, not {state.chip:g}")
        if not state.big_blind < max(stacks) < MAX_CHIPS:
            raise ValueError(f"a stack must be above the big blind and below {MAX_CHIPS:,}")
        stack, small_blind, big_blind = map(round, amounts)
        return cls(len(state.dealt_in), stack, small_blind, big_blind, state.max_raises)

    def definition(self) -> str:
        """The game definition file that bots built on the competition's code read."""
        blinds = [self.small_blind, self.big_blind, *[0] * (self.players - 2)]
        heads_up = self.players == 2
        cap = NO_CAP if self.max_raises is None else min(self.max_raises, NO_CAP)
        values = {
            "numPlayers": [self.players],
            "numRounds": [4],
            "stack": [self.stack] * self.players,
            "blind": blinds[::-1] if heads_up else blinds,
            "firstPlayer": [2 if heads_up else 3, 1, 1, 1],
            "maxRaises": [cap] * 4,
            "numSuits": [4],
            "numRanks": [13],
            "numHoleCards": [2],
            "numBoardCards": [0, 3, 1, 1],
        }
        lines = (f"{key} = {' '.join(map(str, numbers))}" for key, numbers in values.items())
        return "\n".join(["GAMEDEF", "nolimit", *lines, "END GAMEDEF", ""])


def match_state(state: GameState, seat: int, hand_number: int) -> str:
    """The dealer's line for `seat`, when a decision is due or the hand is over."""
    order = sorted(state.dealt_in, key=lambda other: (other - state.dealer - 1) % state.seats)
    hands = state.seen_by(seat, showdown=True).hands
    holes = "|".join("".join(map(str, hands[other])) for other in order)
    board = "".join(map(str, state.board))
    streets = [cards for cards in (board[:6], board[6:8], board[8:]) if cards]
    betting = "/".join(_betting(state)[: 1 + len(streets)])
    return f"MATCHSTATE:{order.index(seat)}:{hand_number}:{betting}:{'/'.join([holes, *streets])}"


def _betting(state: GameState) -> list[str]:
    streets, spent = [""] * len(_STREETS), [0.0] * state.seats
    for move in state.moves:
        spent[move.seat] += move.amount
        match move.kind:
            case Kind.FOLD:
                streets[_STREETS.index(move.round)] += "f"
            case Kind.CHECK | Kind.CALL:
                streets[_STREETS.index(move.round)] += "c"
            case Kind.BET | Kind.RAISE:
                streets[_STREETS.index(move.round)] += f"r{round(spent[move.seat])}"
    return streets


def read_action(text: str, state: GameState, seat: int) -> Action:
    """The action after the echo. A raise's size counts the whole hand, a Bet's only the street."""
    found = _ACTION.fullmatch(text)
    if not found:
        raise ValueError(f"expected f, c or rN after the echoed state, not {text[:80]!r}")
    if found[1]:
        return Bet(int(found[1]) - (state.paid[seat] - state.bets[seat]))
    return Fold() if text == "f" else Call()
