"""What a run found, in words and tables: laid out for a terminal, as plain text or as HTML."""

import io
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len, chop_cells
from rich.console import Console, Group
from rich.text import Text

from arena.display.console import as_text, console
from arena.display.result import Result
from arena.display.tables import html_paragraph, html_table, html_text

WIDTH = 80
NAME_WIDTH = 20  # a longer name gets a line of its own


class Section(NamedTuple):
    """A table whose rows are ranked and named."""

    title: str
    headers: list[str]  # of the columns after the rank and the name
    rows: list[list[str]]
    labels: list[tuple[str, str]]  # each row's rank and name
    noun: str = "Agent"  # what a row is


@dataclass(frozen=True)
class Summary:
    heading: str
    sections: Sequence[Section] = ()
    remarks: Sequence[str] = ()  # an indented one is not wrapped
    verdict: str = ""

    def print(self, screen: Console) -> None:
        screen.width = WIDTH
        screen.print(as_text(self.heading))
        for section in self.sections:
            screen.print(Group(Text(), *section_lines(section)))
        if self.sections:
            screen.print()
        for remark in self.remarks:
            is_indented = remark.startswith(" ")  # such as a traceback, whose lines must stay whole
            screen.print(as_text(remark, keep="\n"), soft_wrap=is_indented)
        if self.verdict:
            screen.print(as_text(self.verdict), style="bold")

    def text(self) -> str:
        """What `print` shows, without colours."""
        text = io.StringIO()
        plain = Console(
            file=text,
            markup=False,
            emoji=False,
            highlight=False,
            color_system=None,
            force_jupyter=False,
        )
        self.print(plain)
        return text.getvalue().rstrip()

    def html(self) -> str:
        parts = [html_paragraph(self.heading)]
        if self.verdict:
            parts.append(f"<p><b>{html_text(self.verdict)}</b></p>")
        for section in self.sections:
            rows = [[*label, *row] for label, row in zip(section.labels, section.rows, strict=True)]
            headers = ["", "", *section.headers]
            parts.append(html_table(headers, rows, text_columns=2, caption=section.title))
        parts += map(html_paragraph, self.remarks)
        return "".join(parts)


class SummarisedResult(Result):
    """A result that shows itself as its `Summary`."""

    @abstractmethod
    def _summary(self) -> Summary: ...

    def _headline(self) -> str:
        return as_text(self._summary().heading)

    def __str__(self) -> str:
        return self._summary().text()

    def _repr_html_(self) -> str:
        return self._summary().html()


def print_result(result: SummarisedResult) -> None:
    """Print it with the colours that standard output can show."""
    result._summary().print(console())


def section_lines(section: Section) -> Iterator[Text]:
    """The table within WIDTH. Columns that do not fit go on below, with the names again."""
    digits = max(len(rank) for rank, _ in section.labels)
    labels = [f"{rank:>{digits}} {as_text(name)}" for rank, name in section.labels]
    margin = min(max(map(cell_len, labels)), NAME_WIDTH)
    columns = zip(section.headers, *section.rows, strict=True)
    widths = [1 + max(map(len, column)) for column in columns]
    if margin + sum(widths) + len(widths) <= WIDTH:
        widths = [width + 1 for width in widths]
    yield Text(section.title, style="bold")
    for group in _column_groups(widths, WIDTH - margin):
        headers = "".join(section.headers[column].rjust(widths[column]) for column in group)
        yield Text(" " * margin + headers, style="dim")
        for label, row in zip(labels, section.rows, strict=True):
            if cell_len(label) > margin:
                yield from map(Text, chop_cells(label, WIDTH))
                label = ""
            cells = "".join(row[column].rjust(widths[column]) for column in group)
            yield Text(label + " " * (margin - cell_len(label)) + cells)


def _column_groups(widths: list[int], room: int) -> Iterator[range]:
    start = 0
    for column in range(1, len(widths) + 1):
        if column == len(widths) or sum(widths[start : column + 1]) > room:
            yield range(start, column)
            start = column
