from arena.game.state import GameState
from arena.solvers.blueprint.situations.features import Features

def read_situation(state: GameState, abstraction: int) -> Features: ...
