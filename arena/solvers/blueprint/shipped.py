"""The blueprints that `@pro` plays: one for heads-up tables and one for larger ones."""

from functools import cache
from pathlib import Path

from arena.game.state import GameState
from arena.solvers.blueprint.strategy import Blueprint

DATA = Path(__file__).parents[1] / "data"


@cache
def _load(players: int) -> Blueprint:
    return Blueprint.load(DATA / f"pro-{players}.npz")


def load_blueprints() -> None:
    """Load them ahead of any timed decision: the first time on a machine takes some seconds."""
    _load(2)
    _load(6)


def pro_blueprint(state: GameState) -> Blueprint:
    """The blueprint for this table. All agents of a process share it."""
    return _load(2 if len(state.dealt_in) == 2 else 6)
