"""The game that a blueprint solves: a betting tree, card buckets, and the size of both."""

import zlib
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena._util.archive import Archive
from arena._util.resources import available_memory, format_size
from arena.cards.ranges import CLASSES
from arena.errors import InputError
from arena.solvers.blueprint.betting_tree import BIG_BLIND, BettingTree, MenuTree
from arena.solvers.blueprint.cards.buckets import TABLE_BYTES, Buckets, load_buckets
from arena.solvers.blueprint.settings import PUSH_FOLD, Settings
from arena.solvers.blueprint.situations.hand_rows import ROWS_PER_BUCKET
from arena.solvers.blueprint.situations.lines import stack_cycle
from arena.solvers.blueprint.situations.mccfr import FINER_FLOATS, SituationRegrets
from arena.solvers.blueprint.situations.tree import SituationTree
from arena.solvers.blueprint.tree.mccfr import Regrets

FORMAT, VERSION = "holdem-arena blueprint", 2  # a file's version is its abstraction

AnyRegrets: TypeAlias = Regrets | SituationRegrets

_MOST_NODES = 4_000_000
_ADVICE = "use fewer bet sizes, buckets, raises or players, or a shorter stack"
# Bytes: the interpreter and its libraries; a node while the tree is built and indexed; and an
# action of an information set, with its regret, its summed strategy and its final share.
_BASE_BYTES, _NODE_BYTES, _ENTRY_BYTES = 110 * 10**6, 200, 9


class AbstractGame:
    """The tree is built when it is first needed, which for playing abstraction 2 is never."""

    def __init__(self, settings: Settings, memory: int | None = None) -> None:
        self.settings = settings
        self._memory = memory

    @cached_property
    def _allowed(self) -> int:
        return available_memory() if self._memory is None else self._memory

    @cached_property
    def _shapes(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
        """The street, rows and actions of each node, or in abstraction 2 of each situation."""
        if isinstance(self.tree, SituationTree):
            streets, actions = self.tree.situation_shapes()
        else:
            streets, actions = np.frombuffer(self.tree.shapes(), np.uint8).reshape(-1, 2).T
        return streets, np.where(streets, self.settings.buckets, len(CLASSES)), actions

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        """Where each node's buckets start in a table with an entry for every action."""
        _, rows, actions = self._shapes
        return np.append(0, np.cumsum(rows * actions))

    @property
    def has_flop(self) -> bool:
        return self.settings.abstraction == 2 or bool(self._shapes[0].any())

    @property
    def infosets(self) -> int:
        streets, rows, actions = self._shapes
        finest = ROWS_PER_BUCKET[-1] if self.settings.abstraction == 2 else 1
        return int(np.where(streets, rows * finest, rows)[actions > 0].sum())

    @property
    def training_bytes(self) -> int:
        """The most that training needs, once it has reached every information set."""
        entries = int(self.starts[-1])
        if self.settings.abstraction == 2:
            entries += min(FINER_FLOATS // 2, entries * sum(ROWS_PER_BUCKET[1:]))
        tables = _BASE_BYTES + TABLE_BYTES * self.has_flop
        return tables + _NODE_BYTES * self.tree.node_count + _ENTRY_BYTES * entries

    def check_fits(self) -> None:
        if self.training_bytes > self._allowed:
            raise InputError(
                f"this game has {self.infosets:,} information sets and needs up to "
                f"{format_size(self.training_bytes)} of memory, but "
                f"{format_size(self._allowed)} is available; {_ADVICE}"
            )

    @cached_property
    def buckets(self) -> Buckets | None:
        """None if nobody ever acts after the flop."""
        return load_buckets(self.settings.buckets) if self.has_flop else None

    def regrets(self, saved: Archive | None = None) -> AnyRegrets:
        """The tables of a new training run, or of a saved one."""
        regrets: AnyRegrets
        if isinstance(self.tree, SituationTree):
            regrets = SituationRegrets(self.tree, self.buckets, self.settings)
        else:
            regrets = Regrets(self.tree, self.buckets, self.settings)
        if saved:
            self.check_header(saved.header)
            regrets.restore(saved)
        return regrets

    def header(self, iterations: int, export: bool = False) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": self.settings.abstraction,
            "settings": self.settings.saved(),
            "checksums": self._checksums(export),
            "iterations": iterations,
        }

    def check_header(self, header: dict[str, Any], export: bool = False) -> None:
        if header["checksums"] != self._checksums(export):
            raise InputError("its betting tree or buckets are not those that its settings give")

    def _checksums(self, export: bool) -> list[int]:
        tree = 0 if export and self.settings.abstraction == 2 else zlib.crc32(self.tree.shapes())
        return [tree, self.buckets.checksum if self.buckets else 0]

    @cached_property
    def tree(self) -> BettingTree:
        settings = self.settings
        limit = min(_MOST_NODES, self._allowed // _NODE_BYTES)
        try:
            if settings.abstraction == 2:
                stacks = [round(stack * BIG_BLIND) for stack in stack_cycle(settings.stack)]
                return SituationTree(settings.players, stacks, limit)
            stack, limps = round(settings.stack * BIG_BLIND), settings.bets != PUSH_FOLD
            return MenuTree(
                settings.players, stack, settings.max_raises, settings.menu, limps, limit
            )
        except OverflowError:
            room = "the trainer's limit" if limit == _MOST_NODES else "more than fit in memory"
            raise InputError(
                f"this game is too large: it has over {limit:,} betting states, {room}; {_ADVICE}"
            ) from None
