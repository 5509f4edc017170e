"""Runs the Q-learner, and measures it against best responses while it trains."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from arena._util.keywords import errors_name_keywords
from arena.cards.rng import fresh_seed
from arena.errors import InputError, import_extra
from arena.solvers.pushfold.game import PushFold
from arena.solvers.pushfold.network import MAX_STACK, MIN_STACK, PushFoldNetwork

STACKS = range(MIN_STACK, MAX_STACK + 1)
DEFAULT_DEALS = 10_000_000
MAX_DEALS = 10**11
_REPORTS = 20
_STEPS_AT_ONCE = 500  # bounds the memory that random numbers take


@dataclass(frozen=True)
class TrainingReport:
    deals: int
    exploitability: dict[int, float]
    """Exact, in big blinds per hand, for each whole stack from 2 to 20."""


@errors_name_keywords
def train_pushfold(
    deals: int = DEFAULT_DEALS,
    *,
    ante: float = 0.0,
    seed: int | None = None,
    progress: Callable[[TrainingReport], object] | None = None,
) -> PushFoldNetwork:
    """Learn push/fold for 2 to 20 big blinds from `deals` hands. Needs the extra `learn`."""
    if not 1 <= deals <= MAX_DEALS:
        raise InputError(f"deals must be from 1 to {MAX_DEALS:,}, not {deals}")
    games = {stack: PushFold(stack, ante) for stack in STACKS}
    for module in ("jax", "optax"):
        import_extra(module, "learn")
    from arena.solvers.pushfold.q_learning import TABLES, SelfPlay

    # Rounds of one length need compiling only once.
    steps = math.ceil(deals / TABLES)
    rounds = max(min(_REPORTS, steps), math.ceil(steps / _STEPS_AT_ONCE))
    length = math.ceil(steps / rounds)
    play = SelfPlay(rounds * length, ante, fresh_seed() if seed is None else seed)
    for done in range(1, rounds + 1):
        play.run(length)
        if progress and done * _REPORTS // rounds > (done - 1) * _REPORTS // rounds:
            network = play.network()
            errors = {
                stack: game.exploitability(network.strategy(stack)) for stack, game in games.items()
            }
            progress(TrainingReport(done * length * TABLES, errors))
    return play.network()
