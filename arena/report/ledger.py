"""The ledger in a terminal, within 80 columns."""

import io
from collections.abc import Callable, Iterator

from rich.cells import cell_len, chop_cells
from rich.console import Console, Group
from rich.text import Text

from arena.display.console import as_text, console
from arena.report import sentences, tables
from arena.runs.results import Duel
from arena.stats.ledger import Ledger

WIDTH = 80
NAME_WIDTH = 20  # a longer name gets a line of its own
LIVE_ROWS = 16


def _column_groups(widths: list[int], room: int) -> Iterator[range]:
    start = 0
    for column in range(1, len(widths) + 1):
        if column == len(widths) or sum(widths[start : column + 1]) > room:
            yield range(start, column)
            start = column


def table_lines(table: tables.Table, ranked: list[tuple[str, str]]) -> Iterator[Text]:
    digits = max(len(rank) for rank, _ in ranked)
    labels = [f"{rank:>{digits}} {as_text(name)}" for rank, name in ranked]
    margin = min(max(map(cell_len, labels)), NAME_WIDTH)
    widths = [1 + max(map(len, column)) for column in zip(table.headers, *table.rows, strict=True)]
    if margin + sum(widths) + len(widths) <= WIDTH:
        widths = [width + 1 for width in widths]
    yield Text(table.title, style="bold")
    for group in _column_groups(widths, WIDTH - margin):
        for label, row in zip(["", *labels], [table.headers, *table.rows], strict=False):
            if cell_len(label) > margin:
                yield from map(Text, chop_cells(label, WIDTH))
                label = ""
            cells = "".join(row[column].rjust(widths[column]) for column in group)
            padded = label + " " * (margin - cell_len(label)) + cells
            yield Text(padded, style="dim" if row is table.headers else "")


def live_standings(ledger: Ledger) -> Group:
    if not ledger.agents:
        return Group()
    return Group(
        *table_lines(tables.ranking(ledger), tables.ranked_names(ledger)[:LIVE_ROWS]), Text()
    )


def print_ledger(ledger: Ledger, screen: Console | None = None) -> None:
    screen = screen or console()
    screen.width = WIDTH
    screen.print(sentences.heading(ledger))
    for section in tables.sections(ledger):
        screen.print(Group(Text(), *table_lines(*section)))
    screen.print()
    for remark in sentences.remarks(ledger):
        screen.print(as_text(remark))
    if isinstance(ledger, Duel):
        screen.print(as_text(sentences.verdict(ledger)), style="bold")


def ledger_text(ledger: Ledger) -> str:
    return plain_text(lambda screen: print_ledger(ledger, screen))


def plain_text(print_to: Callable[[Console], None]) -> str:
    """What a command would print, without colours."""
    text = io.StringIO()
    plain = Console(
        file=text,
        markup=False,
        emoji=False,
        highlight=False,
        color_system=None,
        force_jupyter=False,
    )
    print_to(plain)
    return text.getvalue().rstrip()
