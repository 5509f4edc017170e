"""`read_hands`: the hands of any history, for Python programs."""

import os
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from arena._util.files import as_path
from arena.errors import InputError
from arena.game.state import GameState
from arena.histories.acpc.parser import given_stakes
from arena.histories.batches import read_batches
from arena.histories.finished_hand import FinishedHand
from arena.histories.hand_info import NO_DATE
from arena.histories.reader import Entry, entries, history_files
from arena.histories.summary import ReadSummary
from arena.histories.tasks import the_hands
from arena.histories.time_order import in_time_order
from arena.runs.hands.summary_text import summary_lines

_PROBLEMS_IN_A_MESSAGE = 3


@dataclass(frozen=True)
class RecordedHand:
    """One hand of a history, as `read_hands` yields it.

    Attributes:
        players: The names, by seat.
        state: The final state. Hole cards that the history lacks are `()`.
        profits: What each seat really won: `state.profits` after rake, fees and cash-outs.
        number: The game number.
        time: When the hand began, in UTC, if the history says.
        hero: The player whose export this is, if any.
        currency: An ISO 4217 code, or "" for chips.
    """

    players: tuple[str, ...]
    state: GameState
    profits: tuple[float, ...]
    number: str
    time: datetime | None
    hero: str | None
    currency: str


def read_hands(
    path: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    strict: bool = False,
    small_blind: float | None = None,
    big_blind: float | None = None,
    stack_bb: float | None = None,
) -> Iterator[RecordedHand]:
    """Yield the valid no-limit hold'em hands of a file, a directory or several, earliest first.

    A warning at the end says what was left out. With `strict`, an invalid or unread hand raises
    InputError instead. The blinds and the stack are for ACPC logs, which do not state them.
    """
    is_several = isinstance(path, Iterable) and not isinstance(path, str | bytes)
    paths = list(path) if is_several else [path]  # type: ignore[arg-type]
    summary = ReadSummary()
    files = history_files([str(as_path("path", each)) for each in paths], summary.passed_over)
    stakes = given_stakes(small_blind, big_blind, stack_bb)
    return _hands(in_time_order(entries(files, stakes)), summary, strict)


def _hands(found: Iterator[Entry], summary: ReadSummary, strict: bool) -> Iterator[RecordedHand]:
    for batch in read_batches(found, the_hands, summary, workers=0):
        if strict and (summary.invalid or summary.unread):
            raise InputError(_account(summary))
        yield from map(_recorded, batch.result)
    if not summary.valid and (summary.invalid or summary.unread):
        raise InputError(_account(summary))
    if summary.needs_a_note:
        warnings.warn(_account(summary), stacklevel=2)


def _account(summary: ReadSummary) -> str:
    return "\n".join(summary_lines(summary, _PROBLEMS_IN_A_MESSAGE))


def _recorded(hand: FinishedHand) -> RecordedHand:
    info = hand.info
    return RecordedHand(
        players=tuple(hand.names),
        state=hand.state.with_players(hand.names),
        profits=hand.profits,
        number=hand.number,
        time=None if info.date in ("", NO_DATE) else datetime.fromisoformat(info.date),
        hero=info.hero,
        currency=info.currency,
    )
