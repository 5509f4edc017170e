"""What the PettingZoo and Gymnasium environments share: their spaces, and rendering."""

import warnings
from typing import Any

import numpy as np
from gymnasium import spaces

from arena.env.encoder import Encoder
from arena.errors import InputError
from arena.game.state import GameState

RENDER_MODES = ["ansi", "human"]


def observation_space(encoder: Encoder) -> spaces.Space[Any]:
    """Amounts grow with the stacks, so the upper bound is only that of the type."""
    return spaces.Box(0, float(np.finfo(np.float32).max), (encoder.size,), np.float32)


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise InputError(f'render_mode must be "ansi", "human" or None, not {mode!r}')
    return mode


def warn_of_no_render_mode() -> None:
    message = 'to render, make the environment with render_mode="ansi" or "human"'
    warnings.warn(message, stacklevel=3)


def render(state: GameState, mode: str) -> str | None:
    """The table as text, with every seat's cards: returned for "ansi", printed for "human"."""
    board = " ".join(map(str, state.board)) or "none"
    lines = [f"{state.round.name.lower()}: board {board}, pot {state.pot:g}"]
    for seat in state.dealt_in:
        if state.is_complete:
            status = f"{state.profits[seat]:+g}"
        elif seat == state.to_act:
            status = "to act"
        else:
            status = "" if seat in state.in_hand else "folded"
        cards = " ".join(map(str, state.hands[seat]))
        chips = f"stack {state.stacks[seat]:g}, bet {state.bets[seat]:g}"
        lines.append(f"  seat {seat} {state.position(seat):<5} {cards}  {chips}  {status}".rstrip())
    if mode == "human":
        print(*lines, sep="\n")
        return None
    return "\n".join(lines)
