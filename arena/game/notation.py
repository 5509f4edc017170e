"""Reads and writes a hand's actions as text, such as "2.5 call check 40%"."""

import re
from collections.abc import Sequence
from decimal import Decimal

from arena.cards.card import Card
from arena.errors import InputError, InputTypeError
from arena.game.actions import Action, AllIn, Bet, Call, Fold
from arena.game.bet_menu import total_of
from arena.game.bet_sizes import Basis, Size
from arena.game.records import Move
from arena.game.replay import deal_public
from arena.game.state import GameState

_WORDS = {"fold": Fold(), "check": Call(), "call": Call(), "limp": Call(), "allin": AllIn()}
_AMOUNT = re.compile(r"(\d{1,15}(?:\.\d{1,30})?|\.\d{1,30})(%|bb|)")
_COMMA_IN_A_NUMBER = re.compile(r"(?<![\d.])[\d.]*\d,\d[\d.]*")
_ALL_IN = re.compile(r"all[-_ ]in")


def state_after(
    table: GameState,
    actions: str,
    board: Sequence[Card],
    *,
    recorded: bool = False,
    board_name: str = "the board",
) -> GameState:
    """The decision that is due after these actions, without hole cards. Nothing is corrected."""
    if not isinstance(actions, str):
        raise InputTypeError(f'actions are text, as in "2.5 call check", not {actions!r:.200}')
    if number := _COMMA_IN_A_NUMBER.search(actions):
        raise InputError(
            f"{number[0]!r:.60} could be one amount or two: write decimals with a point, as in "
            "2.5, and put a space between actions"
        )
    state = deal_public(table, board)
    for word in _ALL_IN.sub("allin", actions.lower()).replace(",", " ").split():
        _check_decision_due(state, f"before {word!r:.60}", board_name)
        if word == "check" and state.to_call:
            raise InputError(f"{state.position()} cannot check, facing a bet")
        action = _read_action(word, state)
        after = state._apply_recorded(action) if recorded else state.apply(action)
        if correction := after.actions[-1].correction:
            raise InputError(f"{word!r} is not legal there: {state.position()} {correction}")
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


def _read_action(word: str, state: GameState) -> Action:
    if word in _WORDS:
        return _WORDS[word]
    amount = _AMOUNT.fullmatch(word)
    if amount is None:
        raise InputError(
            f"{word!r:.60} is not an action: write {', '.join(_WORDS)}, a total in big blinds "
            "(2.5) or a share of the pot (33%)"
        )
    if amount[2] == "%":
        return Bet(total_of(Size(Basis.POT, float(amount[1])), state))
    return Bet(float(amount[1]) * state.big_blind)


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
