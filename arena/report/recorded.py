"""A report on hands that were played elsewhere and come one at a time."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from arena._util.files import write_atomically
from arena.game.state import GameState
from arena.report.html import render_report
from arena.stats.ledger_builder import LedgerBuilder
from arena.stats.report_cells import ReportCells

MAX_FOLLOWED = 500  # the first players to appear; later ones are only in the ledger


class RecordedReport:
    def __init__(self) -> None:
        self.statistics = LedgerBuilder()
        # Taking luck out of only the hands that were shown down would be biased, and one hidden
        # card may come at any time. So both versions are kept until one does.
        self._plain = ReportCells(MAX_FOLLOWED)
        self._adjusted: ReportCells | None = ReportCells(MAX_FOLLOWED)

    def add(
        self,
        state: GameState,
        names: Sequence[str],
        label: str,
        rake: Sequence[float] | None = None,
    ) -> None:
        """Count a finished hand. If it becomes an example, it is shown under `label`."""
        luck = self.statistics.add(state, names, rake)
        agents = tuple(self.statistics.numbers[name] for name in names)
        shown = label[:40].encode(errors="replace")
        self._plain.add(state, agents, self.statistics.hands, None, rake, shown)
        if self._adjusted is not None and sum(map(bool, state.hands)) == len(state.dealt_in):
            self._adjusted.add(state, agents, self.statistics.hands, luck, rake, shown)
        else:
            self._adjusted = None

    def save(
        self,
        path: Path,
        title: str,
        settings: Mapping[str, object] | None = None,
        summary: str = "",
    ) -> None:
        page = render_report(
            title=title,
            ledger=self.statistics.ledger(),
            names=list(self.statistics.numbers),
            curves=self.statistics.curves(),
            insights=self._adjusted or self._plain,
            settings=settings or {},
            summary=summary,
        )
        write_atomically(path, page.encode())
