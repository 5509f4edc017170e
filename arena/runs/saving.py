"""A scored run that can also save its hands."""

from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from arena.errors import InputError
from arena.matches.results import Comparison
from arena.report.console import counted, note
from arena.runs.scored import ScoredRun
from arena.workers.job import ChunkResult

if TYPE_CHECKING:
    from arena.histories.hand_writer import HandWriter

Result = TypeVar("Result", bound=Comparison)


class HandsToSave(NamedTuple):
    path: str | PathLike[str] | None = None
    format: str | None = None

    def check(self, force: bool, has_directory: bool) -> None:
        if self.format is not None and self.path is None:
            raise InputError("--format needs a file for the hands (--save-hands)")
        if force and not has_directory and self.path is None:
            raise InputError("--force needs an output directory (-o), or --save-hands")


class SavingRun(ScoredRun[Result]):
    _hands: "HandWriter | None" = None
    _hands_left_out = 0

    def _open_hands(self, wanted: HandsToSave, force: bool, resume: bool = False) -> None:
        """Call this last, so that a run that is refused leaves the file as it was."""
        if wanted.path is None:
            return
        if wanted.path in ("-", "/dev/stdout"):
            raise InputError("--save-hands needs a file, as the result goes to stdout")
        from arena.histories.hand_writer import HandWriter

        done = self.totals.games * self.schedule.seatings
        self._hands = HandWriter(
            wanted.path,
            wanted.format,
            run=self.identity,
            force=force,
            resume_after=done - 1 if resume else None,
            check=self.setup.play_options.check,
            advice="replace it with --force",
        )
        self.job.hand_encoder = self._hands.encoder
        if missing := done - self._hands.hands_before:
            note(f"{self._hands.name} lacks {missing:,} of the hands that were played before")

    def _on_chunk(self, played: ChunkResult[Any], hands: int) -> None:
        super()._on_chunk(played, hands)
        if self._hands:
            encoded, played.result.hands = played.result.hands, None
            self._hands.write(encoded)
            if encoded.left_out and not self._hands_left_out:
                note(encoded.left_out[0])
            self._hands_left_out += len(encoded.left_out)

    def wrap_up(self) -> None:
        try:
            super().wrap_up()
        finally:
            if self._hands:
                self._hands.close()
        if self._hands:
            rest = f"; {self._hands_left_out:,} were too long" if self._hands_left_out else ""
            note(f"Saved {counted(self._hands.hands_written, 'hand')} in {self._hands.name}{rest}")
