"""A run's summary and settings as Markdown."""

import json
import re
from collections.abc import Iterable, Mapping

from arena.display.console import as_text
from arena.display.summary import Summary

_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_MARKUP = re.compile(r"[\\`*_\[\]|~$#@]|:(?=\S)|(?<=www)\.")


def markdown_page(title: str, summary: Summary, settings: Mapping[str, object]) -> str:
    paragraphs = [f"{summary.heading}."]
    if summary.verdict:
        paragraphs.append(f"Verdict: {summary.verdict}")
    paragraphs += summary.remarks

    lines = [f"# {_literal(title)}"]
    for paragraph in paragraphs:
        lines += ["", _literal(paragraph.strip())]
    for section in summary.sections:
        lines += ["", f"## {section.title}", "", _row(["Rank", section.noun, *section.headers])]
        lines.append("| ---: | --- |" + " ---: |" * len(section.headers))
        for label, row in zip(section.labels, section.rows, strict=True):
            lines.append(_row([*label, *row]))
    lines += ["", "## Settings", "", "| Setting | Value |", "| --- | --- |"]
    lines += [_row([key.replace("_", "-"), json.dumps(value)]) for key, value in settings.items()]
    return "\n".join(lines) + "\n"


def _literal(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", as_text(text)).translate(_ENTITIES)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(_literal, cells))} |"
