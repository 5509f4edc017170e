from arena.game.actions import Action
from arena.game.state import GameState
from arena.runs.leaks.decisions import Decision
from arena.stats.luck import Luck

def read_decision(state: GameState, action: Action) -> Decision: ...
def profit_and_luck(
    luck: Luck, final: GameState, seat: int, seed: int
) -> tuple[float, list[float]]: ...
