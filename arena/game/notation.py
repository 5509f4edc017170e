"""Reads and writes a hand's actions as text, such as "2.5 call check 40%"."""

import re
from collections.abc import Sequence
from decimal import Decimal

from arena.cards.card import Card, parse_cards
from arena.errors import InputError
from arena.game.actions import Action, AllIn, Bet, Call, Fold
from arena.game.bet_menu import total_of
from arena.game.bet_sizes import Basis, Size
from arena.game.line_grammar import Unit, Word, split_line
from arena.game.records import Move
from arena.game.replay import deal_public
from arena.game.state import GameState

_ACTIONS = {"fold": Fold(), "check": Call(), "call": Call(), "all-in": AllIn()}
_COMMA_IN_A_NUMBER = re.compile(r"(?<![\d.])[\d.]*\d,\d[\d.]*")


def state_after(
    table: GameState,
    actions: str,
    board: Sequence[Card],
    *,
    recorded: bool = False,
    board_name: str = "the board",
) -> GameState:
    """The decision that is due after these actions, without hole cards. Nothing is corrected.

    Cards among the actions follow those of `board`.
    """
    words = split_line(actions)
    if number := _COMMA_IN_A_NUMBER.search(actions):
        raise InputError(
            f"{number[0]!r:.60} could be one amount or two: write decimals with a point, as in "
            "2.5, and put a space between actions"
        )
    named = len(board)  # how many board cards have been named so far
    board = [*board, *(card for word in words if word.is_cards for card in parse_cards(word.text))]
    state = deal_public(table, parse_cards(board))
    for word in words:
        _check_decision_due(state, f"before {word.text!r:.60}", board_name)
        if word.is_cards:
            named = _check_just_dealt(word, named, state)
            continue
        if word.verb == "check" and state.to_call:
            raise InputError(f"{state.position()} cannot check, facing a bet")
        action = _read_action(word, state)
        after = state._apply_recorded(action) if recorded else state.apply(action)
        if correction := after.actions[-1].correction:
            raise InputError(
                f"{word.text!r:.60} is not legal there: {state.position()} {correction}"
            )
        state = deal_public(after, board)
    _check_decision_due(state, "after these actions", board_name)
    if len(board) != len(state.board):
        raise InputError(
            f"the board has {len(board)} cards, but the actions reach only the "
            f"{str(state.round).lower()}"
        )
    return state


def _check_decision_due(state: GameState, when: str, board_name: str) -> None:
    if state.cards_due and len(state.active) > 1:
        raise InputError(f"{board_name} needs {len(state.board) + state.cards_due} cards {when}")
    if state.to_act is None:
        raise InputError(f"the betting is over {when}")


def _check_just_dealt(word: Word, named: int, state: GameState) -> int:
    """Refuse cards that do not open the street. Returns how many are named with these."""
    end = named + len(parse_cards(word.text))
    first_of_street = 0 if len(state.board) == 3 else len(state.board) - 1
    has_begun = any(move.round == state.round for move in state.actions)
    if has_begun or named < first_of_street or end > len(state.board):
        raise InputError(f"{word.text!r:.60} is not due there: {state.position()} is to act")
    return end


def _read_action(word: Word, state: GameState) -> Action:
    if word.verb in _ACTIONS:
        return _ACTIONS[word.verb]
    if word.amount is None:
        raise InputError(
            f"{word.text!r:.60} is not an action: write fold, check, call, allin, a total in big "
            "blinds (2.5 or raise 2.5), a share of the pot (33%) or a multiple of the bet (3x)"
        )
    number, unit = word.amount
    if unit is Unit.POT_PERCENT:
        return Bet(total_of(Size(Basis.POT, number), state))
    if unit is Unit.TIMES_THE_BET:
        if not state.current_bet:
            raise InputError(
                f"{word.text!r:.60} multiplies a bet, but {state.position()} faces none"
            )
        return Bet(total_of(Size(Basis.BET, number), state))
    return Bet(number * state.big_blind)


def write_actions(state: GameState) -> str:
    """The hand's decisions as they were played."""
    return " ".join(_write_action(move, state) for move in state.actions)


def _write_action(move: Move, state: GameState) -> str:
    if not move.kind.is_raise:
        return move.kind.value
    if move.all_in:
        return "allin"
    # The fewest digits that come to the same number of chips, with room for rounding.
    exact = move.total / state.big_blind
    rounded = (round(exact, digits) for digits in range(17))
    near = (each for each in rounded if abs(each - exact) * state.big_blind < state.chip / 4)
    return f"{Decimal(repr(next(near, exact))).normalize():f}"
