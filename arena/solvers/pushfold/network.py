"""The Q-network of push/fold: its inputs, its layers and its file. It needs only NumPy."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena._util.files import atomic_writer
from arena.cards.ranges import CLASSES
from arena.display.result import Result
from arena.errors import InputError
from arena.solvers.pushfold.game import PushFold, PushFoldStrategy

FORMAT = "holdem-arena push/fold network"
VERSION = 1
LAYER_SIZES = (16, 32, 64, 16, 2)
MIN_STACK, MAX_STACK = 2, 20
_MAX_UNPACKED_BYTES = 1 << 20
_SUITED, _POSITION, _STACK = 13, 14, 15  # the inputs after those of the ranks

Weights: TypeAlias = NDArray[np.float32]
Array: TypeAlias = Any  # NumPy's in play and JAX's in training
Layers: TypeAlias = Sequence[tuple[Array, Array]]


def _class_inputs() -> Weights:
    inputs = np.zeros((len(CLASSES), LAYER_SIZES[0]), dtype=np.float32)
    for cell in range(len(CLASSES)):
        row, column = divmod(cell, 13)
        inputs[cell, [row, column]] = 1
        inputs[cell, _SUITED] = row < column
    return inputs


CLASS_INPUTS = _class_inputs()
_POSITION_INPUT, _STACK_INPUT = np.eye(LAYER_SIZES[0], dtype=np.float32)[[_POSITION, _STACK]]


def _encode(cards: Array, big_blind: Array, stack: Array) -> Array:
    """The 16 inputs: rank flags from ace to deuce and suited (`cards`), position and stack."""
    scaled_stack = (stack**0.5 - 3) / 1.5  # ranges change fastest with the shortest stacks
    return (
        cards + (big_blind[:, None] - 0.5) * _POSITION_INPUT + scaled_stack[:, None] * _STACK_INPUT
    )


def q_values(layers: Layers, cards: Array, big_blind: Array, stack: Array) -> Array:
    """The worth of folding and of going all-in, for each row."""
    inputs = _encode(cards, big_blind, stack)
    for weights, biases in layers[:-1]:
        inputs = inputs @ weights + biases
        inputs = inputs * (inputs > 0)  # a ReLU that both NumPy and JAX can run
    weights, biases = layers[-1]
    return inputs @ weights + biases


def reward_unit(stack: Array) -> Array:
    """The big blinds in one unit of Q. It grows so that deep stacks do not drown out short ones."""
    return 0.6 * stack**0.5


def all_in_chance(layers: Layers, cards: Array, big_blind: Array, stack: Array) -> Array:
    """Greedy play, except that near ties are mixed, as they are at an equilibrium.

    The big blind mixes over a wider band: when its range jumps from one stack to the next, so does
    the worth of every push, and a smooth network cannot follow that.
    """
    fold, all_in = q_values(layers, cards, big_blind, stack).T
    band = 0.08 + 0.018 * big_blind * stack  # in big blinds
    return (0.5 + (all_in - fold) * reward_unit(stack) / band).clip(0, 1)


@dataclass(frozen=True, eq=False, repr=False)
class PushFoldNetwork(Result):
    """A network that plays push/fold. It prints as the largest stack at which each hand plays.

    Attributes:
        layers: The weights and the biases of each layer.
        ante: The ante that it was trained with, in big blinds.
    """

    layers: list[tuple[Weights, Weights]]
    ante: float = 0.0

    def strategy(self, stack: float) -> PushFoldStrategy:
        """The play at `stack` big blinds, or at the nearest stack from 2 to 20."""
        stacks = np.full(len(CLASSES), min(max(stack, MIN_STACK), MAX_STACK))
        push, call = (
            all_in_chance(self.layers, CLASS_INPUTS, np.full(len(CLASSES), seat), stacks)
            for seat in (0, 1)
        )
        return PushFoldStrategy(push.round(4), call.round(4))

    def _by_stack(self) -> dict[PushFold, PushFoldStrategy]:
        stacks = range(MIN_STACK, MAX_STACK + 1)
        return {PushFold(stack, self.ante): self.strategy(stack) for stack in stacks}

    def to_dict(self) -> dict[str, Any]:
        """`ante`, and `stacks` from 2 to 20 big blinds, as in `arena train pushfold --json`."""
        from arena.solvers.pushfold import report  # agents that play it need not load rich

        return {"ante": self.ante, "stacks": report.summary(self._by_stack())}

    def _frame_rows(self) -> list[dict[str, Any]]:
        return [
            {"stack": game.stack} | row
            for game, strategy in self._by_stack().items()
            for row in strategy._frame_rows()
        ]

    def _headline(self) -> str:
        return f"{MIN_STACK} to {MAX_STACK} bb, ante {self.ante:g} bb"

    def __str__(self) -> str:
        from arena.solvers.pushfold import report

        strategies = self._by_stack()
        return report.charts_text(report.charts(strategies), report.legend(strategies))

    def _repr_html_(self) -> str:
        from arena.solvers.pushfold import report

        strategies = self._by_stack()
        return report.charts_html(report.charts(strategies), report.legend(strategies))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the weights to a file for `load`, or for a `push_fold` agent's config."""
        arrays: dict[str, Any] = {"format": FORMAT, "version": VERSION, "ante": float(self.ante)}
        for index, (weights, biases) in enumerate(self.layers):
            arrays |= {f"weights{index}": weights, f"biases{index}": biases}
        with atomic_writer(Path(path)) as file:
            np.savez(file, **arrays)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "PushFoldNetwork":
        """Read a file that `save` wrote, and refuse any other. Nothing is unpickled."""
        try:
            arrays = _read_arrays(Path(path))
            _check_format(arrays)
            layers = [
                (
                    _numbers(arrays, f"weights{index}", shape),
                    _numbers(arrays, f"biases{index}", shape[1:]),
                )
                for index, shape in enumerate(pairwise(LAYER_SIZES))
            ]
            ante = float(_numbers(arrays, "ante", ()))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        return cls(layers, ante)


def _read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > _MAX_UNPACKED_BYTES:
                raise ValueError("far too large")
            return {
                member.filename.removesuffix(".npy"): np.lib.format.read_array(
                    io.BytesIO(archive.read(member)), allow_pickle=False
                )
                for member in members
            }
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"cannot read the weights: {error.strerror}") from None
    except Exception as error:  # zipfile, zlib and NumPy have a dozen kinds between them
        raise InputError(f"damaged, or not from `arena train pushfold` ({error})") from None


def _check_format(arrays: dict[str, NDArray[Any]]) -> None:
    if str(arrays.get("format")) != FORMAT:
        raise InputError("not a weights file from `arena train pushfold`")
    if str(version := arrays.get("version")) != str(VERSION):
        raise InputError(f"the weights are of version {version}; this release reads {VERSION}")


def _numbers(arrays: dict[str, NDArray[Any]], name: str, shape: tuple[int, ...]) -> Weights:
    array = arrays.get(name)
    if array is None or array.shape != shape or array.dtype.kind != "f":
        raise InputError(f"damaged: `{name}` is not an array of numbers of shape {shape}")
    if not np.isfinite(array).all():
        raise InputError(f"damaged: `{name}` holds numbers that are not finite")
    return array
