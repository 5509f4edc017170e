"""How large a search's tree may grow, and when its iterations stop.

Depth 0 is the decision itself and depth 1 the replies to it. Each further raise adds one, and so
does going on to the river. Sets of depths are bit masks.
"""

import math
import time
from array import array
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from arena.solvers.search.cfr import Solver
from arena.solvers.search.tree import DEPTHS

EVERY_DEPTH = (1 << DEPTHS) - 1
MAX_NODES = 50_000
NO_RAISES = -1

Shape: TypeAlias = bytes


def pack_shape(widths: list[int], river_widths: list[int], node_limits: list[int]) -> Shape:
    """Each list has `DEPTHS` entries. A width counts the bet sizes tried besides all-in.

    `widths` go by depth, and `river_widths` by the bets already made in the look-ahead's round.
    Each of `node_limits` holds for a tree that branches at that depth.
    """
    return array("i", widths + river_widths + node_limits).tobytes()


class Stop(NamedTuple):
    """Ends the updates at some depths once all of its conditions hold."""

    depths: int
    iterations: int = 1
    seconds: float = 0
    regret: float = math.inf


def iterate_until(solver: Solver, stops: Sequence[Stop], started: float) -> None:
    """Iterate until depth 0 is stopped. `started` is when the decision began, by `monotonic`."""
    running = EVERY_DEPTH
    done = 0
    while running & 1:
        solver.iterate(running)
        if solver.exact:
            return
        done += 1
        for depths, iterations, seconds, regret in stops:
            if (
                done >= iterations
                and (not seconds or time.monotonic() - started >= seconds)
                and solver.regret(depths) <= regret
            ):
                running &= ~depths
