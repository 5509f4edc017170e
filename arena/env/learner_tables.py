"""Tables at which one seat is the caller's, and agents play all the others."""

import logging
from abc import ABC, abstractmethod
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.env.arguments import checked_array
from arena.env.opponents import Opponents
from arena.env.tables import Tables
from arena.errors import InputError
from arena.game.state import GameState

Flags: TypeAlias = NDArray[np.bool_]
Actions: TypeAlias = NDArray[np.int64]
FOLD, CALL = 0, 1


class LearnerTables(ABC):
    """Between calls, each table either waits for the learner or has a hand that is `over`."""

    def __init__(self, tables: Tables, opponents: Opponents, seat: int, strict: bool) -> None:
        self.tables, self.opponents, self.seat, self._strict = tables, opponents, seat, strict
        self.over: Flags = np.ones(len(tables), bool)
        self.profits = np.zeros(len(tables), np.float32)  # in big blinds, where `over`
        self._is_seeded = self._is_ready = self._has_warned = False

    @abstractmethod
    def _restart(self) -> None:
        """Seat fresh opponents, and draw all further chance from the tables' seed."""

    @abstractmethod
    def _advance(self, dealing: Flags, playing: Flags, actions: Actions) -> None:
        """Deal at some tables and act at others, then let the opponents play."""

    @abstractmethod
    def _decisions(self) -> tuple[NDArray[np.float32], Flags]:
        """New arrays of observations and masks. The rows of finished hands may hold anything."""

    @abstractmethod
    def state(self, table: int) -> GameState:
        """A table's hand as it stands, with every seat's cards."""

    def reset(self, seed: int | None) -> None:
        if seed is not None or not self._is_seeded:
            self.tables.reset(seed)
            self._restart()
            self._is_seeded = True
        self.deal(np.ones_like(self.over))

    def deal(self, where: Flags) -> None:
        self._play(where, np.zeros_like(where), np.zeros(len(where), np.int64))

    def step(self, actions: ArrayLike, dealing: Flags) -> Flags:
        """Act, except where `dealing`, and return where that ended an episode.

        A hand that was over before the learner's first turn ends its episode here.
        """
        self.check_ready()
        playing = ~dealing & ~self.over
        self._play(dealing, playing, self._legal(actions, playing))
        return self.over & ~dealing

    def check_ready(self) -> None:
        if not self._is_ready:
            raise InputError("call reset() first, to deal a hand")

    def _play(self, dealing: Flags, playing: Flags, actions: Actions) -> None:
        self._is_ready = False  # and it stays so if an opponent raises
        self._advance(dealing, playing, actions)
        self.observations, self.masks = self._decisions()
        self.observations[self.over] = 0
        self.masks[self.over] = np.arange(self.masks.shape[1]) == CALL
        self._is_ready = True

    def _legal(self, given: ArrayLike, playing: Flags) -> Actions:
        """Gymnasium's own checks and most algorithms ignore masks, so only `strict` refuses."""
        names = self.tables.encoder.actions
        actions = checked_array("actions", given, len(playing), "iu").astype(np.int64)
        if (outside := actions[(actions < 0) | (actions >= len(names))]).size:
            raise InputError(
                f"action {outside[0]} is out of range: there are 0 to {len(names) - 1}"
            )
        masked = playing & ~self.masks[np.arange(len(actions)), actions]
        if masked.any():
            problem = f"action {actions[masked][0]} ({names[actions[masked][0]]}) is masked"
            if self._strict:
                raise InputError(f"{problem} at table {masked.argmax()}")
            if not self._has_warned:
                self._has_warned = True
                logging.getLogger("arena").warning("%s; such actions check or call", problem)
            actions[masked] = np.where(self.masks[masked, CALL], CALL, FOLD)
        return actions
