"""A report on hands that were played elsewhere and come one at a time."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from arena._util.outputs import Output
from arena.game.state import GameState
from arena.report.history_facts import HistoryFacts
from arena.report.html import MAX_PROFILES, render_html
from arena.stats.example_hands import Source
from arena.stats.leaks import leaks_as_json
from arena.stats.ledger_builder import LedgerBuilder
from arena.stats.report_cells import ReportCells

MAX_FOLLOWED = 500  # the first players to appear; later ones, except heroes, are only in the ledger


class RecordedReport:
    def __init__(self) -> None:
        self.statistics = LedgerBuilder()
        self._facts = HistoryFacts()
        # Taking luck out of only the hands that were shown down would be biased, and one hidden
        # card may come at any time. So both versions are kept until one does.
        self._plain = ReportCells(MAX_FOLLOWED)
        self._adjusted: ReportCells | None = ReportCells(MAX_FOLLOWED)

    def add(
        self,
        state: GameState,
        names: Sequence[str],
        label: str,
        withheld: Sequence[float] | None = None,
        *,
        rake: Sequence[float] | None = None,
        currency: str = "",
        hero: str | None = None,
        is_averaged: bool = False,
    ) -> None:
        """Count a finished hand. If it becomes an example, it is shown under `label`.

        `withheld` and `rake` are as in `FinishedHand`. `currency` is an ISO code, or "" for
        chips. The report opens on the player who is most often the `hero`.
        """
        numbers, heroes = self.statistics.numbers, self._facts.hands_as_hero
        seen_before = hero in numbers
        luck = self.statistics.add(state, names, withheld, rake)
        if hero is not None and hero in names:
            heroes[hero] += 1
            if not seen_before and len(heroes) <= MAX_PROFILES:
                self._plain.also_followed.add(numbers[hero])
                if self._adjusted is not None:
                    self._adjusted.also_followed.add(numbers[hero])
        if self._adjusted is not None and sum(map(bool, state.hands)) < len(state.dealt_in):
            self._adjusted = None
        source = Source(label, currency[:8], rake, is_averaged)
        agents = tuple([numbers[name] for name in names])
        self._plain.add(state, agents, self.statistics.hands, None, withheld, source)
        if self._adjusted is not None:
            self._adjusted.add(state, agents, self.statistics.hands, luck, withheld, source)
        self._facts.add_profits(state, names, withheld, source.currency)

    def add_invalid(self, names: Iterable[str], label: str, cause: str) -> None:
        """Note a hand that was left out, under each of its players."""
        self._facts.add_invalid(names, label, cause)

    @property
    def _cells(self) -> ReportCells:
        return self._plain if self._adjusted is None else self._adjusted

    def leaks(self) -> dict[str, Any]:
        """Those of the report, for JSON."""
        names = list(self.statistics.numbers)
        return leaks_as_json(self._cells, names, self.statistics.ledger().agents)

    def save(
        self, output: Output, title: str, settings: Mapping[str, object] | None = None
    ) -> None:
        page = render_html(
            title=title,
            ledger=self.statistics.ledger(),
            names=list(self.statistics.numbers),
            curves=self.statistics.curves(),
            cells=self._cells,
            settings=settings or {},
            subjects=[name for name, _ in self._facts.hands_as_hero.most_common(MAX_PROFILES)],
            history=self._facts,
        )
        output.write(page.encode())
