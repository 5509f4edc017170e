"""Brings the checkpoint of a tournament from an earlier release up to date."""

from typing import Any

from numpy.typing import NDArray

from arena.runs.checkpoint import NOT_RECORDED


def upgrade(header: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> None:
    """The first files said how far they were only in their arrays, and kept no time-outs."""
    header["done"] = int(arrays["at"][0])
    header["finished"] = header["done"] == header["settings"]["num_games"]
    header.setdefault("act_timeouts", [(0, NOT_RECORDED)])
