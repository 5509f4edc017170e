"""A solved spot, and its file."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from arena._util.archive import Archive, Arrays, open_archive, write_archive
from arena._util.files import as_path
from arena._util.keywords import errors_name_keywords
from arena._util.output_kinds import archive_of
from arena._util.outputs import Output
from arena._util.resources import available_memory, format_size
from arena.cards.card import format_cards, parse_cards
from arena.display.result import Result
from arena.errors import InputError
from arena.solvers.postflop.game import Game
from arena.solvers.postflop.nodes import SpotNode
from arena.solvers.postflop.runouts import Runouts
from arena.solvers.postflop.spot import read_ranges
from arena.solvers.postflop.tree import BettingTree, Edge, NodeKind, SpotTreeNode

FORMAT = "holdem-arena spot"
VERSION = 1  # fixes the order of nodes, boards and hands, and so the layout of the tables
FLOAT_BYTES = 4


def solution_output(path: str | os.PathLike[str], force: bool) -> Output:
    return Output(path, force=force, renews=archive_of(FORMAT), regular=True)


def check_memory(needed: int, advice: str) -> None:
    if needed > (available := available_memory()):
        raise InputError(
            f"this tree needs {format_size(needed)} of memory, but {format_size(available)} is "
            f"available; {advice}"
        )


class SpotSolution(Result):
    """A solved spot. Its own figures are those of the first decision, and `node` gives any other.

    Attributes:
        iterations: How many iterations the solve took.
        exploitability_percent: The mean gain of the two best responses, in percent of the pot.
        played: The line from the first decision to the state that was given.
    """

    def __init__(
        self, game: Game, iterations: int, exploitability_percent: float, played: str = ""
    ) -> None:
        self._game = game
        self.iterations = iterations
        self.exploitability_percent = exploitability_percent
        self.played = played

    def to_dict(self, after: str = "") -> dict[str, Any]:
        """The solve and one decision, by default the first, as in `arena solve spot --json`."""
        solve = {
            "exploitability_percent": self.exploitability_percent,
            "iterations": self.iterations,
        }
        return solve | self.node(after).to_dict()

    def _frame_rows(self) -> list[dict[str, Any]]:
        return self.root._frame_rows()

    def _headline(self) -> str:
        return (
            f"{format_cards(self.root.board)}, {self.iterations:,} iterations, "
            f"exploitable for {self.exploitability_percent:.3g}% of the pot"
        )

    def __str__(self) -> str:
        from arena.solvers.postflop import report  # agents that solve need not load rich

        return f"{report.accuracy(self)}\n\n{self.root}"

    def _repr_html_(self) -> str:
        from arena.display.tables import html_paragraph
        from arena.solvers.postflop import report

        return html_paragraph(report.accuracy(self)) + self.root._repr_html_()

    @cached_property
    def root(self) -> SpotNode:
        """The first decision."""
        return SpotNode(self._game, "")

    def node(self, after: str = "") -> SpotNode:
        """The decision after actions and cards such as "check 50% call 7h"."""
        return self.root if after == "" else SpotNode(self._game, after)

    @property
    def oop_value(self) -> float:
        """What the first to act expects to take from the pot, less what they still put in."""
        return self.root.values["oop"]

    @property
    def ip_value(self) -> float:
        """The same as `oop_value`, for the player who acts last. The two add up to the pot."""
        return self.root.values["ip"]

    @property
    def oop_equity(self) -> float:
        """The share of the pot of the player who acts first, if there were no more betting."""
        return self.root.equities["oop"]

    @property
    def actions(self) -> list[str]:
        """The names of the first decision's actions, such as "check" and "bet 12"."""
        return self.root.actions

    @property
    def strategy(self) -> dict[str, list[float]]:
        """For each hand at the first decision, such as "AsKd", the chance of each of `actions`."""
        return self.root.strategy

    @errors_name_keywords
    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write a file for `load`. Only another solution is replaced, unless `force` is set."""
        with solution_output(path, force) as output:
            self.write(output)

    def write(self, output: Output) -> None:
        """`save`, to an output that was reserved before the solve."""
        header = {
            "format": FORMAT,
            "version": VERSION,
            "board": format_cards(self.root.board),
            "iterations": self.iterations,
            "exploitability_percent": self.exploitability_percent,
            "played": self.played,
        }
        arrays: Arrays = {
            "weights": np.array(self._game.runouts.weights),
            "nodes": np.array(self._game.tree.nodes, np.float64),
            "average": self._game.traversal.average,
        }
        write_archive(output.path, header, arrays)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a file that `save` or `arena solve spot -o` wrote. It cannot be solved further."""
        with open_archive(Path(as_path("the solution", path)), FORMAT, VERSION) as archive:
            header = archive.header
            board = parse_cards(header["board"])
            if not 3 <= len(board) <= 5:
                raise ValueError("the board is not a flop, turn or river")
            runouts = Runouts(board, read_ranges(list(archive.array("weights")), board))
            game = Game(_read_tree(archive), runouts)
            _read_average(archive, game)
            iterations, percent = int(header["iterations"]), float(header["exploitability_percent"])
            return cls(game, iterations, percent, str(header["played"]))


def _read_tree(archive: Archive) -> BettingTree:
    """The compiled passes trust the tree, so everything that they rely on is checked."""
    rows = archive.array("nodes")
    nodes = [
        SpotTreeNode(NodeKind(kind), int(actions), Edge(edge), *amounts)
        for kind, actions, edge, *amounts in rows.tolist()
    ]
    if not (
        np.all(np.isfinite(rows) & (rows >= 0))
        and nodes
        and nodes[0].actions
        and nodes[0].pot
        and all((node.kind <= NodeKind.IP_ACTS) == (node.actions > 0) for node in nodes)
    ):
        raise ValueError("a node is not valid")
    return BettingTree(nodes)


def _read_average(archive: Archive, game: Game) -> None:
    traversal, done = game.traversal, 0
    needed = FLOAT_BYTES * traversal.table_floats + traversal.working_memory
    check_memory(needed, "free some to read it")
    traversal.allocate()
    for piece in archive.float_pieces("average"):
        if not np.all(np.isfinite(piece) & (piece >= 0)):
            raise ValueError("the strategy has a value that is not a chance")
        traversal.average[done : done + len(piece)] = piece
        done += len(piece)
    if done != traversal.table_floats:
        raise ValueError("the strategy does not fit the tree")
