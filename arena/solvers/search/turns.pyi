from collections.abc import Hashable

from arena.game.actions import Action
from arena.game.state import GameState

def turns(state: GameState) -> list[tuple[Hashable, GameState, Action | None]]:
    """Each turn that the seat to act has had in this hand, this one last, without hole cards.

    An entry is a key that stands for the public state, that state, and the action played then.
    """

def before_raise(state: GameState) -> GameState | None:
    """The state one move ago, without hole cards, if that move was a bet or raise."""
