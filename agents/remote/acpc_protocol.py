"""Reads and writes the Annual Computer Poker Competition's protocol, version 2.0.0."""

import re
from typing import NamedTuple, Self

from arena.game.actions import Action, Bet, Call, Fold
from arena.game.records import STREETS, Kind, Round
from arena.game.state import GameState

# Limits of the competition's own code.
MAX_PLAYERS = 10
MAX_CHIPS = 2**30  # it doubles a bet in 32 bits
MAX_ACTIONS = 64  # per round
NO_CAP = 255

# As the competition's dealer reads them: k is a call and b a raise, in either case.
ACTION = re.compile(r"[fck]|[rb]\s*([+-]?\d{1,18})", re.ASCII | re.IGNORECASE)
_SAME_BETTING = str.maketrans("kbFCKRB", "crfccrr", "/")


def raise_limit(players: int) -> int:
    """The highest cap that keeps every round within MAX_ACTIONS, however the calls fall.

    A raise is forbidden once the round's actions plus the players exceed MAX_ACTIONS, and up to
    `n * (players - 1)` actions come before the nth raise.
    """
    return (MAX_ACTIONS - players) // (players - 1)


class Game(NamedTuple):
    """The settings that stay fixed throughout a match."""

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
        state.rules.refuse_options("the protocol")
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

    def capped(self) -> Self:
        """The game with its raise cap lowered to `raise_limit`, as a run plays it."""
        limit = raise_limit(self.players)
        cap = limit if self.max_raises is None else min(self.max_raises, limit)
        return self._replace(max_raises=cap)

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
    """The dealer's line for `seat`, when a decision is due or the hand is over.

    A ValueError says that the hand has a raise which the protocol forbids.
    """
    order = sorted(state.dealt_in, key=lambda other: (other - state.dealer - 1) % state.seats)
    hands = state.seen_by(seat, showdown=True).hands
    holes = "|".join("".join(map(str, hands[other])) for other in order)
    board = "".join(map(str, state.board))
    streets = [cards for cards in (board[:6], board[6:8], board[8:]) if cards]
    betting = "/".join(_betting(state)[: 1 + len(streets)])
    return f"MATCHSTATE:{order.index(seat)}:{hand_number}:{betting}:{'/'.join([holes, *streets])}"


def _betting(state: GameState) -> list[str]:
    streets: dict[Round, list[str]] = {street: [] for street in STREETS}
    spent, players = [0.0] * state.seats, len(state.dealt_in)
    for move in state.moves:
        spent[move.seat] += move.amount
        match move.kind:
            case Kind.FOLD:
                streets[move.round].append("f")
            case Kind.CHECK | Kind.CALL:
                streets[move.round].append("c")
            case Kind.BET | Kind.RAISE:
                if len(streets[move.round]) + players > MAX_ACTIONS:
                    raise ValueError(
                        f"the protocol holds {MAX_ACTIONS} actions per round, so set max_raises "
                        f"to {raise_limit(players)} or less"
                    )
                streets[move.round].append(f"r{round(spent[move.seat])}")
    return ["".join(actions) for actions in streets.values()]


def read_reply(line: str, asked: str) -> str | None:
    """The text after the echo of the state `asked`, or None if the line answers something else."""
    *echo, action = [*line.split(":", 5), ""][:6]
    wanted = asked.split(":")
    if len(echo) < 5 or echo[:3] != wanted[:3]:
        return None
    same = echo[3].translate(_SAME_BETTING) == wanted[3].translate(_SAME_BETTING)
    return action if same else None


def read_action(text: str, state: GameState, seat: int) -> tuple[Action, bool]:
    """The action that `text` starts with, and whether it was a raise lifted to the minimum.

    A raise's size counts the whole hand, and a Bet's only the street.
    """
    found = ACTION.match(text)
    if not found:
        raise ValueError(f"expected f, c or rN after the echoed state, not {text[:80]!r}")
    if not found[1]:
        return Fold() if found[0] in "fF" else Call(), False
    if sum(move.round == state.round for move in state.actions) + len(state.dealt_in) > MAX_ACTIONS:
        return Call(), False
    total = int(found[1]) - (state.paid[seat] - state.bets[seat])
    least = min(state.current_bet + state.min_raise, state.bets[seat] + state.stacks[seat])
    return Bet(max(total, least)), total < least and state.can_raise
