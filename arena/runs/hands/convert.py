"""`hands convert`: write the valid hands of some histories in another format."""

import gzip
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from typing import BinaryIO

from arena._util.files import DASH
from arena._util.outputs import Output
from arena.display.console import note
from arena.errors import InputError, did_you_mean
from arena.histories.convert import HERO, Anonymizer, Conversion, Converted
from arena.histories.formats import format_to_write
from arena.histories.phh.writer import NOT_SINGLE, as_tables, is_named_phh
from arena.histories.tasks import the_hands
from arena.runs.hands.run import Histories

_NAMES_KEPT = 1000


def convert_hands(
    histories: Histories,
    path: str,
    format: str | None,
    hero: str | None,
    anonymize: bool,
    force: bool,
) -> None:
    """A file appears only once it is complete."""
    format = format_to_write(path, format)
    if hero is not None:
        hero = unicodedata.normalize("NFC", hero)
    with ExitStack() as stack:
        file: BinaryIO | gzip.GzipFile = sys.stdout.buffer
        if path != DASH:
            output = stack.enter_context(Output(path, force=force, inputs=histories.files))
            file = stack.enter_context(output.open())
        if path.lower().endswith(".gz"):
            file = stack.enter_context(
                gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0)
            )
        parts = _converted(histories, format, hero, anonymize)
        first = list(islice((part for part in parts if part.hands), 2))
        is_single = is_named_phh(path) and sum(part.hands for part in first) == 1
        written = 0
        for part in chain(first, parts):
            in_tables = format == "phh" and not is_single
            file.write(as_tables(part.data, written + 1) if in_tables else part.data)
            written += part.hands
        file.flush()
    if format == "phh" and is_named_phh(path) and not is_single:
        note(NOT_SINGLE.format(path))


def _converted(
    histories: Histories, format: str, hero: str | None, anonymize: bool
) -> Iterator[Converted]:
    names, with_hero = set[str](), 0
    for part, seen in _parts(histories, format, hero, anonymize):
        with_hero += part.with_hero
        names.update(islice(seen, max(_NAMES_KEPT - len(names), 0)))
        yield part
    if hero is not None and not with_hero:
        raise InputError(f'--hero: no hand has a player "{hero}"; {did_you_mean(hero, names):.300}')


def _parts(
    histories: Histories, format: str, hero: str | None, anonymize: bool
) -> Iterator[tuple[Converted, list[str]]]:
    """Each with the players' real names."""
    if not anonymize:
        for each in histories.usable(Conversion(format, hero)):
            yield each.result, each.result.names
        return
    # Stand-ins are numbered as their players first appear, so this part is not for workers.
    anonymizer, conversion = Anonymizer(hero), Conversion(format, None if hero is None else HERO)
    for batch in histories.usable(the_hands):
        names = sorted({name for hand in batch.result for name in hand.names})
        part, skipped = conversion([anonymizer(hand) for hand in batch.result])
        histories.summary.skip_valid(skipped)
        yield part, names
