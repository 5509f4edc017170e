"""Tells the author of a bot that failed on a hidden hand why it did."""

import traceback

from arena.game.state import GameState

_EXPLANATION = (
    "The agent had read state.hands, where other seats' cards are hidden and appear as (). "
    "Its own are state.hole_cards. An agent that needs them all sets `sees_all_cards = True`."
)


def note_if_cards_were_hidden(error: BaseException) -> None:
    """Add a note to an agent's error if the code that raised it had read a hidden hand."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        for value in frame.f_locals.values():
            if type(value) is GameState and value._hidden_hand_was_read:
                if _EXPLANATION not in getattr(error, "__notes__", ()):
                    error.add_note(_EXPLANATION)
                return
