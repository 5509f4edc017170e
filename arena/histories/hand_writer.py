"""Saves the hands of a run, in any format. Workers encode them, and one process writes."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from arena._util.files import STDOUT, as_path
from arena._util.interrupts import uninterrupted
from arena._util.numbers import switch
from arena._util.outputs import Output
from arena.errors import InputError, RunError, import_extra
from arena.game.state import GameState
from arena.histories.finished_hand import FinishedHand, writable_names
from arena.histories.formats import PARQUET, encode, format_to_write
from arena.histories.hand_file import HandFile
from arena.histories.hand_info import NO_DATE, HandInfo, Tournament, format_date, run_number
from arena.histories.ohh.writer import RunRecorder
from arena.histories.parsed_hand import UnsupportedHand
from arena.histories.phh.writer import as_tables, is_named_phh

if TYPE_CHECKING:
    from arena.histories.decision_rows import Rows

_OWN = HandInfo()


class Encoded(NamedTuple):
    data: "bytes | Rows"
    left_out: list[str]  # a sentence for each hand that the format cannot hold


class HandEncoder(NamedTuple):
    """What a job needs in order to encode hands. With `check`, each is also read back."""

    format: str
    run: int  # what is added to each hand's number
    check: bool = False

    def batch(self) -> "HandBatch":
        return HandBatch(self)


class HandBatch:
    def __init__(self, encoder: HandEncoder) -> None:
        self._format, self._run, self._check = encoder
        self._hands: list[tuple[int, Any]] = []
        self._left_out: list[str] = []
        self._encode: Callable[[FinishedHand, str], Any] = encode
        if self._format == PARQUET:
            from arena.histories.decision_rows import check_size

            def checked(hand: FinishedHand, _: str) -> FinishedHand:
                check_size(hand.state)
                hand.names = writable_names(tuple(hand.names))
                return hand

            self._encode, self._check = checked, False

    def add(
        self,
        state: GameState,
        names: Sequence[str],
        number: int,
        info: HandInfo = _OWN,
        tournament: Tournament | None = None,
    ) -> None:
        """Add the run's hand `number`. They may come in any order."""
        if tournament:
            whole = self._run + int(tournament.number)
            info = info._replace(table=f"{whole} 1", tournament=tournament._replace(number=whole))
        try:
            hand = FinishedHand(state, names, str(self._run + number), info)
            encoded = self._encode(hand, self._format)
        except UnsupportedHand as reason:
            self._left_out.append(f"hand {number} is not saved, as it has {reason}")
            return
        self._hands.append((number, encoded))
        if self._check:
            from arena.histories.invariants import assert_valid_hand_history

            assert_valid_hand_history(encoded, None if tournament else state)

    def recorder(
        self, names: Sequence[str]
    ) -> Callable[[GameState, tuple[int, ...], int, int], None]:
        """`add` for a table's final state, its agents as indices into `names`, its id and seed."""

        def record(final: GameState, seating: tuple[int, ...], hand_id: int, seed: int) -> None:
            self.add(final, itemgetter(*seating)(names), hand_id + 1)

        if self._format != "ohh" or self._check:
            return record
        return RunRecorder(names, self._run, self._hands, record).record

    def finish(self, order: Callable[[int], Any] | None = None) -> Encoded:
        """The hands in the order of their numbers, or of `order(number)`."""
        self._hands.sort(key=(lambda each: order(each[0])) if order else itemgetter(0))
        hands = [hand for _, hand in self._hands]
        if self._format != PARQUET:
            return Encoded(b"".join(hands), self._left_out)
        from arena.histories.decision_rows import rows_of

        return Encoded(rows_of(hands), self._left_out)


class HandWriter:
    """A history, or a Parquet table of decisions, which appears when it is closed.

    `run` is any value that sets this run apart from others, such as its seed and its field. Game
    numbers derive from it. `resume_after` appends, after cutting off this run's later hands.
    `single` promises one hand at most, which a file named .phh then holds without a table.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        format: str | None = None,
        *,
        run: object = None,
        append: bool = False,
        force: bool = False,
        resume_after: int | None = None,
        check: bool = False,
        single: bool = False,
        parquet: bool = True,
        advice: str | None = None,
        inputs: Iterable[str | os.PathLike[str]] = (),
    ) -> None:
        self.name = os.fspath(as_path("the output", path))
        first = run_number(run)
        chosen = format_to_write(self.name, format, parquet)
        keep = None
        append = switch("--append", append)
        if resume_after is not None:
            append, keep = True, range(first, first + resume_after + 1)
        self.single = single and not append and is_named_phh(self.name)
        self.hands_before = self.last_number = 0
        """What the file held: how many hands, and the highest number within a run."""
        with ExitStack() as stack:
            self._text, self._table = None, None
            if chosen == PARQUET:
                if append or self.name in STDOUT or self.name.lower().endswith(".gz"):
                    raise InputError("Parquet cannot be appended to, gzipped or sent to stdout")
                import_extra("pyarrow", "parquet")
                from arena.histories.parquet_export import ParquetFile

                output = stack.enter_context(Output(path, force=force, inputs=inputs))
                self._table = stack.enter_context(ParquetFile(output))
            else:
                options: dict[str, Any] = {"advice": advice} if advice else {}
                options |= {"any_format": format is None, "keep": keep, "inputs": inputs}
                self._text = HandFile(path, chosen, append=append, force=force, **options)
                stack.enter_context(self._text)
                chosen = self._text.format
                ending = self._text.ending
                self.hands_before, self.last_number = ending.hands, ending.highest_in_run
            self._open = stack.pop_all()
        self.encoder = HandEncoder(chosen, first, check)

    @property
    def hands_written(self) -> int:
        if self._text:
            return self._text.hands_written
        return self._table.hands if self._table else 0

    def write(self, encoded: Encoded) -> None:
        data = encoded.data
        if not isinstance(data, bytes):
            assert self._table
            with uninterrupted():  # half a row group would spoil the whole file
                self._table.write(data)
            return
        assert self._text
        if self._text.format == "phh" and not self.single:
            data = as_tables(data, self._text.ending.highest_table + self.hands_written + 1)
        self._text.write(data)

    def add(
        self,
        state: GameState,
        names: Sequence[str],
        *,
        hero: str | None = None,
        clock: bool = False,
    ) -> None:
        """Write one hand now, numbered in order."""
        date = format_date(datetime.now(UTC)) if clock else NO_DATE
        batch, info = self.encoder.batch(), HandInfo(date=date, hero=hero)
        batch.add(state, names, self.last_number + self.hands_written + 1, info)
        if (encoded := batch.finish()).left_out:
            raise RunError(encoded.left_out[0])
        self.write(encoded)

    def close(self) -> None:
        """Whatever ended the run, the hands so far are kept."""
        with uninterrupted():
            self._open.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
