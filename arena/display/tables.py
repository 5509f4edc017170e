"""Headers and rows as a table in plain text or in HTML. Every cell stays text."""

from collections.abc import Iterable, Sequence
from html import escape

from rich.cells import cell_len

from arena.display.console import as_text


def text_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], *, text_columns: int = 1
) -> str:
    """Aligned columns: the first `text_columns` to the left, and the figures to the right."""
    lines = [[as_text(str(cell)) for cell in row] for row in (headers, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    aligned = []
    for line in lines:
        cells = []
        for column, cell in enumerate(line):
            padding = " " * (widths[column] - cell_len(cell))
            cells.append(cell + padding if column < text_columns else padding + cell)
        aligned.append("  ".join(cells).rstrip())
    return "\n".join(aligned)


def html_table(
    headers: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    text_columns: int = 1,
    caption: str = "",
) -> str:
    """A `<table>` with the first `text_columns` to the left, and the figures to the right."""
    head = _html_row("th", headers, text_columns)
    body = "".join(_html_row("td", row, text_columns) for row in rows)
    title = f"<caption>{html_text(caption)}</caption>" if caption else ""
    return f"<table>{title}<thead>{head}</thead><tbody>{body}</tbody></table>"


def html_paragraph(text: str) -> str:
    """A `<p>` that keeps the line breaks of `text`."""
    lines = "<br>".join(html_text(line) for line in text.split("\n"))
    return f"<p>{lines}</p>"


def html_text(text: str) -> str:
    """`text` escaped for a notebook, which would also read what stands between `$`s as TeX."""
    return escape(as_text(text)).replace("$", "<span>$</span>")


def _html_row(tag: str, cells: Sequence[object], text_columns: int) -> str:
    parts = []
    for column, cell in enumerate(cells):
        side = "left" if column < text_columns else "right"
        parts.append(f'<{tag} style="text-align:{side}">{html_text(str(cell))}</{tag}>')
    return f"<tr>{''.join(parts)}</tr>"
