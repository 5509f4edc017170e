from arena.solvers.blueprint.regrets import Regrets

FINER_FLOATS: int

class SituationRegrets(Regrets): ...
