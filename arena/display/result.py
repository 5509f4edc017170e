"""What every result offers: a table when printed, HTML in a notebook, a dict and a data frame."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from arena.errors import import_extra

if TYPE_CHECKING:
    from pandas import DataFrame


class Result(ABC):
    """The base class of results. Declare a dataclass with `repr=False`, to keep the short repr."""

    __slots__ = ()

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The result as plain dicts, lists, numbers and strings."""

    def to_frame(self) -> "DataFrame":
        """The result's main table as a pandas `DataFrame`. Needs the extra `pandas`."""
        frame: DataFrame = import_extra("pandas", "pandas").DataFrame(self._frame_rows())
        return frame

    @abstractmethod
    def _frame_rows(self) -> Sequence[Mapping[str, Any]]:
        """The rows of `to_frame`, each with an unformatted value for each column."""

    @abstractmethod
    def _headline(self) -> str:
        """One short line for the repr, such as "3 agents, 6,000 hands"."""

    @abstractmethod
    def __str__(self) -> str:
        """The result's tables as plain text."""

    @abstractmethod
    def _repr_html_(self) -> str:
        """The result for a notebook. `arena.display.tables` builds the parts and escapes them."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._headline()}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """IPython in a terminal shows the tables too."""
        printer.text(str(self))
