"""The game that a blueprint solves: a betting tree, card buckets, and the size of both."""

import zlib
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from arena._util.archive import Archive, Arrays
from arena._util.resources import available_memory, format_size
from arena.cards.ranges import CLASSES
from arena.errors import InputError
from arena.game.actions import Action
from arena.game.state import GameState
from arena.solvers.blueprint.betting_tree import BettingTree
from arena.solvers.blueprint.cards.buckets import TABLE_BYTES, Buckets, load_buckets
from arena.solvers.blueprint.regrets import Regrets
from arena.solvers.blueprint.settings import Settings

FORMAT, VERSION = "holdem-arena blueprint", 3  # a file's version is its abstraction

_ADVICE = "use fewer bet sizes, buckets, raises or players, or a shorter stack"
# Bytes: the interpreter and its libraries; a node while the tree is built and indexed; and an
# action of an information set, with its regret, its summed strategy and its final share.
_BASE_BYTES, _NODE_BYTES, _ENTRY_BYTES = 110 * 10**6, 200, 9


class Shapes(NamedTuple):
    """The street and the number of actions of each node or situation that has a strategy."""

    streets: NDArray[np.integer[Any]]
    actions: NDArray[np.integer[Any]]


class AverageStrategy(NamedTuple):
    arrays: Arrays  # as an export holds them
    infosets: int  # how many training reached


class Strategy(Protocol):
    """Plays real hands by an average strategy. `Blueprint` describes the methods."""

    def strategy(self, state: GameState) -> tuple[list[Action], list[float]]: ...

    def range_strategy(self, state: GameState) -> tuple[list[Action], NDArray[np.float64]]: ...


class AbstractGame(ABC):
    """All that differs between the kinds of blueprint. `abstractions.game_of` picks the subclass.

    The tree is built when it is first needed, which for playing by situations is never.
    """

    _finest_rows_per_bucket = 1
    _most_nodes = 4_000_000

    def __init__(self, settings: Settings, memory: int | None = None) -> None:
        self.settings = settings
        self._memory = memory

    @property
    @abstractmethod
    def betting(self) -> str:
        """The betting in a few words, for the plan of a training run."""

    @property
    @abstractmethod
    def has_flop(self) -> bool:
        """Whether anybody ever acts after the flop."""

    @abstractmethod
    def average(self, regrets: Regrets) -> AverageStrategy:
        """The average strategy of a training run so far."""

    @abstractmethod
    def strategy(self, arrays: Arrays) -> Strategy:
        """What plays the arrays of an `AverageStrategy`."""

    @abstractmethod
    def _build_tree(self, node_limit: int) -> BettingTree:
        """The tree, or OverflowError if it has more nodes."""

    @abstractmethod
    def _read_shapes(self) -> Shapes: ...

    @abstractmethod
    def _new_regrets(self) -> Regrets: ...

    def _training_entries(self) -> int:
        """How many actions of information sets training may come to hold."""
        return int(self.starts[-1])

    def _tree_checksum(self, export: bool) -> int:
        return zlib.crc32(self.tree.shapes())

    @cached_property
    def _allowed(self) -> int:
        return available_memory() if self._memory is None else self._memory

    @cached_property
    def _shapes(self) -> Shapes:
        return self._read_shapes()

    def _rows(self, per_bucket: int = 1) -> NDArray[np.int64]:
        """The rows of each node: one for each class before the flop, and by bucket after it."""
        return np.where(self._shapes.streets, self.settings.buckets * per_bucket, len(CLASSES))

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        """Where each node's buckets start in a table with an entry for every action."""
        return np.append(0, np.cumsum(self._rows() * self._shapes.actions))

    @property
    def infosets(self) -> int:
        return int(self._rows(self._finest_rows_per_bucket)[self._shapes.actions > 0].sum())

    @property
    def training_bytes(self) -> int:
        """The most that training needs, once it has reached every information set."""
        needed = _BASE_BYTES + _NODE_BYTES * self.tree.node_count
        if self.has_flop:
            needed += TABLE_BYTES
        return needed + _ENTRY_BYTES * self._training_entries()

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

    def regrets(self, saved: Archive | None = None) -> Regrets:
        """The tables of a new training run, or of a saved one."""
        regrets = self._new_regrets()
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
        return [self._tree_checksum(export), self.buckets.checksum if self.buckets else 0]

    @cached_property
    def tree(self) -> BettingTree:
        limit = min(self._most_nodes, self._allowed // _NODE_BYTES)
        try:
            return self._build_tree(limit)
        except OverflowError:
            room = "the trainer's limit" if limit == self._most_nodes else "more than fit in memory"
            raise InputError(
                f"this game is too large: it has over {limit:,} betting states, {room}; {_ADVICE}"
            ) from None
