"""The game that a blueprint solves: a betting tree, card buckets, and the size of both."""

import zlib
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np

from arena.cards.ranges import CLASSES
from arena.errors import InputError
from arena.solvers.blueprint.bet_menu import BetMenu
from arena.solvers.blueprint.betting_tree import BIG_BLIND, BettingTree
from arena.solvers.blueprint.buckets import TABLE_BYTES, Buckets, load_buckets
from arena.solvers.blueprint.memory import available_memory, format_size
from arena.solvers.blueprint.settings import Settings

FORMAT, VERSION = "holdem-arena blueprint", 1

_MOST_NODES = 4_000_000
_ADVICE = "use fewer bet sizes, buckets, raises or players, or a shorter stack"
# Bytes: the interpreter and its libraries; a node while the tree is built and indexed; and an
# action of an information set, with its regret, its summed strategy and its final share.
_BASE_BYTES, _NODE_BYTES, _ENTRY_BYTES = 110 * 10**6, 200, 9


class AbstractGame:
    def __init__(self, settings: Settings, memory: int | None = None) -> None:
        self.settings = settings
        self._allowed = available_memory() if memory is None else memory
        self.tree = self._build_tree()
        shapes = self.tree.shapes()
        streets, actions = np.frombuffer(shapes, np.uint8).reshape(-1, 2).T
        rows = np.where(streets, settings.buckets, len(CLASSES))
        self._tree_checksum = zlib.crc32(shapes)
        self.has_flop = bool(streets.any())
        self.infosets = int(rows[actions > 0].sum())
        self.starts = np.append(0, np.cumsum(rows * actions))
        """Where each node's buckets start in a table with an entry for every action."""
        self.training_bytes = (
            _BASE_BYTES
            + TABLE_BYTES * self.has_flop
            + _NODE_BYTES * self.tree.node_count
            + _ENTRY_BYTES * int(self.starts[-1])
        )
        """The most that training needs, once it has reached every information set."""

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

    def header(self, iterations: int) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "settings": asdict(self.settings),
            "checksums": self._checksums(),
            "iterations": iterations,
        }

    def check_header(self, header: dict[str, Any]) -> None:
        if header["checksums"] != self._checksums():
            raise InputError("its betting tree or buckets are not those that its settings give")

    def _checksums(self) -> list[int]:
        return [self._tree_checksum, self.buckets.checksum if self.buckets else 0]

    def _build_tree(self) -> BettingTree:
        settings, menu = self.settings, BetMenu(self.settings.bets)
        stack = round(settings.stack * BIG_BLIND)
        limit = min(_MOST_NODES, self._allowed // _NODE_BYTES)
        try:
            return BettingTree(
                settings.players, stack, settings.max_raises, menu.limps, menu.raise_totals, limit
            )
        except OverflowError:
            room = "the trainer's limit" if limit == _MOST_NODES else "more than fit in memory"
            raise InputError(
                f"this game is too large: it has over {limit:,} betting states, {room}; {_ADVICE}"
            ) from None
