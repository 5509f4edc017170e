"""What a user says about a spot, checked: the state, the ranges and the bet sizes."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from arena._util.numbers import real_number
from arena.cards.card import Card, Cards, format_cards, parse_cards
from arena.cards.ranges import COMBOS, parse_weights
from arena.errors import InputError
from arena.game.actions import Call
from arena.game.bet_menu import BetMenu
from arena.game.bet_sizes import format_sizes
from arena.game.records import STREET_NAMES
from arena.game.replay import deal_public, decisions
from arena.game.state import GameState
from arena.solvers.postflop.runouts import Weights, free_of, weight_faced
from arena.solvers.postflop.tree import PLAYERS, Raises

Range: TypeAlias = str | ArrayLike
"""A text such as "AA,KK:0.5", or a weight for each of `COMBOS`."""

_AMOUNTS = (0.001, 1e9)
_DEEPEST = 1e4  # pots; beyond it, 32-bit values no longer resolve a tenth of a percent of one
_LEAST_WEIGHT = 1e-20  # of the largest; products of smaller ones would vanish in 32 bits


def street_start(board: Cards, pot: float, stack: float, max_raises: int | None) -> GameState:
    """A heads-up hand that has been checked to this board. Its smallest bet is one chip."""
    cards = parse_cards(board)
    if not 3 <= len(cards) <= 5:
        raise InputError(f"the board must have 3, 4 or 5 cards, not {len(cards)}")
    pot, stack = _amount("pot", pot), _amount("stack", stack)
    if stack > _DEEPEST * pot:
        raise InputError(f"the stack may be at most {_DEEPEST:,.0f} times the pot")
    chip = _chip_for(pot, stack)
    state = GameState(
        [stack + pot / 2] * 2,
        small_blind=chip,
        big_blind=chip,
        ante=pot / 2 - chip,
        max_raises=max_raises,
        chip=chip,
    )
    state = deal_public(state, cards)
    while len(state.board) < len(cards):
        state = deal_public(state.apply(Call()), cards)
    return state


def _amount(name: str, value: float) -> float:
    least, most = _AMOUNTS
    if not least <= (amount := real_number(f"the {name}", value)) <= most:
        raise InputError(f"the {name} must be from {least:g} to {most:,.0f}, not {amount:g}")
    return amount


def _chip_for(pot: float, stack: float) -> float:
    """A hundredth, or as much finer as small or odd amounts need."""
    first = max(2, 2 - math.floor(math.log10(pot)))
    for digits in range(first, first + 4):
        if all(round(amount, digits) == amount for amount in (pot / 2, stack)):
            break
    return float(f"1e-{digits}")


def check_state(state: GameState) -> None:
    if not isinstance(state, GameState):
        raise InputError(f"the state must be a GameState, not {state!r:.60}; a board is board=...")
    if state.to_act is None or not state.board:
        raise InputError("the state must have a decision due on the flop, turn or river")
    if len(state.in_hand) != 2:
        raise InputError(f"a spot has two players, but {len(state.in_hand)} are in the hand")
    if state.rules.rake_percent:
        raise InputError("the solver does not support rake")


def this_street(state: GameState) -> list[GameState]:
    """The state at each decision on the present street, ending with this one."""
    earlier = [before for before, move in decisions(state) if move.round == state.round]
    return [*earlier, state]


def read_ranges(ranges: Sequence[Range], board: Sequence[Card]) -> list[Weights]:
    """Each player's weights: the largest is 1, and hands that clash with the board have 0."""
    weights = []
    for player, given in zip(PLAYERS, ranges, strict=True):
        possible = _read_range(player, given) * free_of(board)
        if not possible.any():
            named = f" {given!r}" if isinstance(given, str) else ""
            raise InputError(
                f"the {player} range{named} has no hand left on the board {format_cards(board)}"
            )
        possible /= possible.max()
        weights.append(np.where(possible < _LEAST_WEIGHT, 0, possible))
    if not weights[0] @ weight_faced(weights[1]):
        raise InputError("every hand of the oop range shares a card with every hand of ip's")
    return weights


def _read_range(player: str, given: Range) -> Weights:
    try:
        weights = np.array(parse_weights(given) if isinstance(given, str) else given, np.float64)
    except InputError as error:
        raise InputError(f"{player}: {error}") from None
    except (TypeError, ValueError):
        weights = np.empty(0)
    if weights.shape != (len(COMBOS),) or not np.all(np.isfinite(weights) & (weights >= 0)):
        raise InputError(
            f'the {player} range must be a text such as "AA,KK:0.5", or 1,326 weights from 0 up'
        )
    return weights


def player_menu(bets: str, own: str | None) -> BetMenu:
    """A player's own sizes, and the common ones on the streets that those do not cover."""
    common = BetMenu(bets)
    if own is None:
        return common
    menu, terms = BetMenu(own), re.sub(r"\s*([,=])\s*", r"\1", own.lower()).split()
    named = {term.rpartition("=")[0] for term in terms}
    return BetMenu(
        format_sizes(
            (menu if named & {"", name} else common).on_street(street)
            for street, name in enumerate(STREET_NAMES)
        )
    )


def menu_raises(menus: Sequence[BetMenu], played: Sequence[GameState] = ()) -> Raises:
    """Each menu's sizes and all-in, and the bets that led from one `played` state to the next."""
    real_bets = {
        (before.round, before.to_act, before.bets): after.current_bet
        for before, after in pairwise(played)
        if after.current_bet > before.current_bet
    }

    def raises(state: GameState, player: int) -> list[float]:
        totals = menus[player].rising_totals(state, lift_small=True)
        if real_bets and (real := real_bets.get((state.round, state.to_act, state.bets))):
            totals = sorted({*totals, real})
        return [*totals, math.inf]

    return raises
