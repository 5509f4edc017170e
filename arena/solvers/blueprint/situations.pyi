from arena.game.state import GameState
from arena.solvers.blueprint.features import Features

def read_situation(state: GameState) -> Features: ...
