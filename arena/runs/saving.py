"""`--save-hands`, and a scored run that has it."""

from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from arena._util.files import STDOUT
from arena.display.console import counted, note
from arena.errors import InputError
from arena.runs.directory import check_flags
from arena.runs.results import Comparison
from arena.runs.run import Run
from arena.runs.scoring.run import ScoredRun
from arena.workers.job import ChunkResult

if TYPE_CHECKING:
    from arena.histories.hand_writer import Encoded

Result = TypeVar("Result", bound=Comparison)


class HandsToSave(NamedTuple):
    path: str | PathLike[str] | None = None
    format: str | None = None

    def check(self, output_dir: object, force: bool, resume: bool = False) -> None:
        """Check these together with the run's other flags about files."""
        check_flags(output_dir, force, resume, saves_hands=self.path is not None)
        if self.format is not None and self.path is None:
            raise InputError("--format needs a file for the hands (--save-hands)")
        if self.path in STDOUT:
            raise InputError("--save-hands needs a file, as the result goes to stdout")


class SavedHands:
    """Make it last, so that a run that is refused leaves the file as it was."""

    def __init__(
        self, run: Run[Any], wanted: HandsToSave, force: bool, resume_after: int | None
    ) -> None:
        from arena.histories.hand_writer import HandWriter

        assert wanted.path is not None
        self.writer = HandWriter(
            wanted.path,
            wanted.format,
            run=run.identity,
            force=force,
            resume_after=resume_after,
            check=run.setup.play_options.check,
            advice="replace it with --force",
            inputs=run.inputs,
        )
        self._left_out = 0

    def write(self, encoded: "Encoded") -> None:
        self.writer.write(encoded)
        if encoded.left_out and not self._left_out:
            note(encoded.left_out[0])
        self._left_out += len(encoded.left_out)

    def note_total(self) -> None:
        rest = f"; {self._left_out:,} were too long" if self._left_out else ""
        note(f"Saved {counted(self.writer.hands_written, 'hand')} in {self.writer.name}{rest}")


class SavingRun(ScoredRun[Result]):
    _hands: SavedHands | None = None

    def _open_hands(self, wanted: HandsToSave, force: bool, resume: bool = False) -> None:
        if wanted.path is None:
            return
        done = self.totals.games * self.schedule.seatings
        self._hands = SavedHands(self, wanted, force, done - 1 if resume else None)
        writer = self._hands.writer
        self.job.hand_encoder = writer.encoder
        if missing := done - writer.hands_before:
            note(f"{writer.name} lacks {missing:,} of the hands that were played before")

    def _on_chunk(self, played: ChunkResult[Any], hands: int) -> None:
        super()._on_chunk(played, hands)
        if self._hands:
            encoded, played.result.hands = played.result.hands, None
            self._hands.write(encoded)

    def wrap_up(self) -> None:
        try:
            super().wrap_up()
        finally:
            if self._hands:
                self._hands.writer.close()
        if self._hands:
            self._hands.note_total()
