"""The ledger as Markdown."""

import json
import re
from collections.abc import Iterable, Mapping

from arena.display.console import as_text
from arena.report import sentences, tables
from arena.runs.results import Duel
from arena.stats.ledger import Ledger

_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_MARKUP = re.compile(r"[\\`*_\[\]|~$#@]|:(?=\S)|(?<=www)\.")


def _literal(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", as_text(text)).translate(_ENTITIES)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(_literal, cells))} |"


def render_markdown(title: str, ledger: Ledger, settings: Mapping[str, object]) -> str:
    said = sentences.remarks(ledger)
    if isinstance(ledger, Duel):
        said.insert(0, f"Verdict: {sentences.verdict(ledger)}")
    said.insert(0, f"{sentences.heading(ledger)}.")
    return markdown_page(title, said, tables.sections(ledger), settings)


def markdown_page(
    title: str, said: list[str], sections: list[tables.Section], settings: Mapping[str, object]
) -> str:
    lines = [f"# {_literal(title)}"]
    for sentence in said:
        lines += ["", _literal(sentence)]
    for table, labels in sections:
        lines += ["", f"## {table.title}", "", _row(["Rank", "Agent", *table.headers])]
        lines.append("| ---: | --- |" + " ---: |" * len(table.headers))
        lines += [_row([*label, *row]) for label, row in zip(labels, table.rows, strict=True)]
    lines += ["", "## Settings", "", "| Setting | Value |", "| --- | --- |"]
    lines += [_row([key.replace("_", "-"), json.dumps(value)]) for key, value in settings.items()]
    return "\n".join(lines) + "\n"
