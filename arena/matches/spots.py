"""Decisions to look at: each position when first in, or the one after some written actions."""

import re

from arena.cards.card import Card
from arena.errors import InputError
from arena.game.actions import Action, AllIn, Bet, Call, Fold
from arena.game.bet_menu import total_of
from arena.game.bet_sizes import Basis, Size
from arena.game.replay import deal_public
from arena.game.state import GameState

_WORDS = {"fold": Fold(), "check": Call(), "call": Call(), "limp": Call(), "allin": AllIn()}
_AMOUNT = re.compile(r"(\d{1,9}(?:\.\d+)?)(%|bb|)")
_COMMA_IN_A_NUMBER = re.compile(r"[\d.]*\d,\d[\d.]*")


def first_in_spots(table: GameState) -> list[GameState]:
    """Each position when all before it fold; the big blind against a limp and a raise."""
    spots = [deal_public(table, ())]
    while len(spots[-1].in_hand) > 2:
        spots.append(spots[-1].apply(Fold()))
    small_blind = spots[-1]
    opening = Bet(min(2.5 * table.big_blind, small_blind.max_bet))
    return [*spots, small_blind.apply(Call()), small_blind.apply(opening)]


def spot_after(table: GameState, actions: str, board: tuple[Card, ...]) -> GameState:
    """The public state after actions such as "2.5 call check 33%"."""
    if number := _COMMA_IN_A_NUMBER.search(actions):
        raise InputError(
            f"{number[0]!r} could be one amount or two: write decimals with a point, as in 2.5, "
            "and put a space between actions"
        )
    state = deal_public(table, board)
    for word in actions.lower().replace("all-in", "allin").replace(",", " ").split():
        _check_decision_due(state, f"before {word!r}")
        if word == "check" and state.to_call:
            raise InputError(f"{state.position()} cannot check, facing a bet")
        after = state.apply(_read_action(word, state))
        if correction := after.actions[-1].correction:
            raise InputError(f"{word!r} is not legal there: {state.position()} {correction}")
        state = deal_public(after, board)
    _check_decision_due(state, "after these actions")
    if len(board) != len(state.board):
        raise InputError(
            f"the board has {len(board)} cards, but the actions reach only the "
            f"{str(state.round).lower()}"
        )
    return state


def _check_decision_due(state: GameState, when: str) -> None:
    if state.cards_due and len(state.active) > 1:
        raise InputError(f"--board needs {len(state.board) + state.cards_due} cards {when}")
    if state.to_act is None:
        raise InputError(f"the betting is over {when}")


def _read_action(word: str, state: GameState) -> Action:
    if word in _WORDS:
        return _WORDS[word]
    amount = _AMOUNT.fullmatch(word)
    if amount is None:
        raise InputError(
            f"{word!r} is not an action: write {', '.join(_WORDS)}, a total in big blinds (2.5) "
            "or a share of the pot (33%)"
        )
    if amount[2] == "%":
        return Bet(total_of(Size(Basis.POT, float(amount[1])), state))
    return Bet(float(amount[1]) * state.big_blind)
