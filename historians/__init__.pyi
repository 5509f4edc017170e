from arena.historians.directory import DirectoryHistorian as DirectoryHistorian
from arena.historians.function import FunctionHistorian as FunctionHistorian
from arena.historians.memory import MemoryHistorian as MemoryHistorian
from arena.historians.null import NullHistorian as NullHistorian
from arena.historians.ohh import OpenHandHistoryHistorian as OpenHandHistoryHistorian
from arena.historians.statistics import StatisticsHistorian as StatisticsHistorian
