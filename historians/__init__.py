"""The shipped historians."""

from typing import TYPE_CHECKING

from arena.lazy import lazy_exports

_HOMES = {
    "DirectoryHistorian": "arena.historians.directory",
    "FunctionHistorian": "arena.historians.function",
    "MemoryHistorian": "arena.historians.memory",
    "NullHistorian": "arena.historians.null",
    "OpenHandHistoryHistorian": "arena.historians.ohh",
    "StatisticsHistorian": "arena.historians.statistics",
}

if TYPE_CHECKING:
    from arena.historians.directory import DirectoryHistorian as DirectoryHistorian
    from arena.historians.function import FunctionHistorian as FunctionHistorian
    from arena.historians.memory import MemoryHistorian as MemoryHistorian
    from arena.historians.null import NullHistorian as NullHistorian
    from arena.historians.ohh import OpenHandHistoryHistorian as OpenHandHistoryHistorian
    from arena.historians.statistics import StatisticsHistorian as StatisticsHistorian
else:
    __all__ = sorted(_HOMES)
    __getattr__ = lazy_exports(__name__, _HOMES)
