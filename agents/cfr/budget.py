"""The `exploration` block of a CFR agent's config: rs-poker's budget items."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from pydantic import BeforeValidator, Field

from arena.agents.config import ConfigModel
from arena.errors import did_you_mean
from arena.solvers.search.budget import (
    EVERY_DEPTH,
    MAX_NODES,
    NO_RAISES,
    Shape,
    Stop,
    pack_shape,
)
from arena.solvers.search.tree import DEPTHS

DEFAULT_ITERATIONS = 60
DEFAULT_NODES = 400
DEFAULT_WIDTHS = (1, 1)
WHOLE_MENU = 99

Count = Annotated[int, Field(ge=1, le=10**9)]
Widths = Annotated[tuple[Annotated[int, Field(ge=0, le=10**6)], ...], Field(max_length=DEPTHS - 1)]


class Deadline(ConfigModel):
    type: Literal["deadline"]
    millis: Count


class IterationCount(ConfigModel):
    type: Literal["iteration_count"]
    max: Count


class NodeCount(ConfigModel):
    type: Literal["node_count"]
    max: Count


class RegretBelow(ConfigModel):
    type: Literal["regret_below"]
    epsilon: float = Field(ge=0)
    min_iterations: int = Field(ge=0, le=10**9)


class MaxWidth(ConfigModel):
    type: Literal["max_width"]
    recursive_widths: Widths


class PerDepth(ConfigModel):
    type: Literal["per_depth"]
    by_depth: tuple["BudgetItem", ...] = Field(max_length=DEPTHS - 1)
    fallback: "BudgetItem"


class PerDepthIterations(ConfigModel):
    type: Literal["per_depth_iterations"]
    counts: tuple[Count, ...] = Field(max_length=DEPTHS - 1)
    fallback: Count = 1


_TYPES = (
    "deadline",
    "iteration_count",
    "max_width",
    "node_count",
    "per_depth",
    "per_depth_iterations",
    "regret_below",
)


def _known_type(item: Any) -> Any:
    if isinstance(item, dict) and isinstance(item.get("type"), str):
        kind = item["type"].lower()
        if kind not in _TYPES:
            raise ValueError(f'unknown budget type "{kind:.80}": {did_you_mean(kind, _TYPES)}')
        return {**item, "type": kind}
    return item


Limit: TypeAlias = Deadline | IterationCount | NodeCount | RegretBelow | MaxWidth
BudgetItem: TypeAlias = Annotated[
    Limit | PerDepth | PerDepthIterations, Field(discriminator="type"), BeforeValidator(_known_type)
]


class Rule(NamedTuple):
    limit: Limit
    depths: int


def _rules(items: Sequence[BudgetItem], depths: int = EVERY_DEPTH) -> Iterator[Rule]:
    """The plain limits among and within `items`, each with the depths that it binds."""
    for item in items:
        nested: list[BudgetItem]
        if isinstance(item, PerDepthIterations):
            counts = [*item.counts, item.fallback]
            nested = [IterationCount(type="iteration_count", max=count) for count in counts]
        elif isinstance(item, PerDepth):
            nested = [*item.by_depth, item.fallback]
        else:
            yield Rule(item, depths)
            continue
        for depth, inner in enumerate(nested):
            own = (EVERY_DEPTH if depth == len(nested) - 1 else 1) << depth
            if depths & own:
                yield from _rules([inner], depths & own)


class Exploration(ConfigModel):
    budget: tuple[BudgetItem, ...] = Field(default=(), max_length=100)

    def stops(self) -> list[Stop]:
        stops, bounded = [], False
        for limit, depths in _rules(self.budget):
            if isinstance(limit, Deadline):
                stops.append(Stop(depths, seconds=limit.millis / 1000))
            elif isinstance(limit, IterationCount):
                stops.append(Stop(depths, limit.max))
            elif isinstance(limit, RegretBelow):
                stops.append(Stop(depths, limit.min_iterations, regret=limit.epsilon))
            bounded |= isinstance(limit, Deadline | IterationCount) and bool(depths & 1)
        if not bounded:  # regret alone may never fall far enough
            least = max((stop.iterations for stop in stops), default=0)
            stops.append(Stop(EVERY_DEPTH, max(least, DEFAULT_ITERATIONS)))
        return stops

    def shape(self, river_widths: Sequence[int]) -> Shape:
        rules = list(_rules(self.budget))
        widths, node_limits = [WHOLE_MENU], []
        for depth in range(DEPTHS):
            limits = [limit for limit, depths in rules if depths >> depth & 1]
            lists = [limit.recursive_widths for limit in limits if isinstance(limit, MaxWidth)]
            widths.append(min(_width(given, depth) for given in lists or [DEFAULT_WIDTHS]))
            counts = [limit.max for limit in limits if isinstance(limit, NodeCount)]
            node_limits.append(min(*counts or [MAX_NODES if depth else DEFAULT_NODES], MAX_NODES))
        by_bets = [_width(river_widths, bets) for bets in range(DEPTHS)]
        return pack_shape(widths[:DEPTHS], by_bets, node_limits)


def _width(widths: Sequence[int], index: int) -> int:
    return widths[index] if index < len(widths) else NO_RAISES
