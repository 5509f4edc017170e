"""Finds the line of a traceback that a bot's author wrote."""

import sysconfig
from collections.abc import Sequence
from pathlib import Path
from traceback import FrameSummary

import arena

_ARENA_FOLDERS = (Path(arena.__file__).parent, Path(__file__).parents[1])
_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}


def own_frame(frames: Sequence[FrameSummary]) -> FrameSummary | None:
    """The innermost frame in the author's files, or else in an installed package.

    The bot may itself be installed. Python's and the arena's own frames never count.
    """
    possible = [frame for frame in frames if not _is_python_or_arena(frame.filename)]
    own = [frame for frame in possible if not _is_installed(frame.filename)]
    if own:
        return own[-1]
    return possible[-1] if possible else None


def _is_python_or_arena(filename: str) -> bool:
    if filename.startswith(("<frozen", "<string>")) or filename.endswith((".pyx", ".pxd")):
        return True
    path = Path(filename)
    if any(path.is_relative_to(folder) for folder in _ARENA_FOLDERS):
        return True
    return path.is_relative_to(sysconfig.get_path("stdlib")) and not _is_installed(filename)


def _is_installed(filename: str) -> bool:
    return not _PACKAGE_FOLDERS.isdisjoint(Path(filename).parts)
