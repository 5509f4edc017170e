"""Decisions to look at: each position when first in, or the one after some written actions."""

from arena.cards.card import Card
from arena.game.actions import Bet, Call, Fold
from arena.game.notation import state_after
from arena.game.replay import deal_public
from arena.game.state import GameState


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
    return state_after(table, actions, board, board_name="--board")
