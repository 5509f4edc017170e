"""`--save-hands`: the file that a run writes its hands to as they are played."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from arena._util.files import STDOUT
from arena.display.console import counted, note
from arena.errors import InputError
from arena.runs.run import Run

if TYPE_CHECKING:
    from arena.histories.hand_writer import Encoded, HandWriter


class SavedHands:
    def __init__(self, writer: "HandWriter") -> None:
        self.writer = writer
        self._left_out = 0

    def write(self, encoded: "Encoded") -> None:
        self.writer.write(encoded)
        if encoded.left_out and not self._left_out:
            note(encoded.left_out[0])
        self._left_out += len(encoded.left_out)

    def note_total(self) -> None:
        said = f"Saved {counted(self.writer.hands_written, 'hand')} in {self.writer.name}"
        note(f"{said}; {self._left_out:,} were too long" if self._left_out else said)


def open_saved_hands(
    run: Run[Any], options: Mapping[str, Any], last_number: int, held: ExitStack
) -> SavedHands | None:
    """The file that the options name, if any. A resume keeps its hands up to `last_number`.

    Open it after every other check, so that a run that is refused leaves the file as it was.
    """
    path = options["save_hands"]
    if path is None:
        if options["format"] is not None:
            raise InputError("--format needs a file for the hands (--save-hands)")
        return None
    if path in STDOUT:
        raise InputError("--save-hands needs a file, as the result goes to stdout")
    from arena.histories.hand_writer import HandWriter

    writer = HandWriter(
        path,
        options["format"],
        run=run.identity,
        force=options["force"],
        resume_after=last_number if options["resume"] else None,
        check=run.setup.play_options.check,
        advice="replace it with --force",
        inputs=run.inputs,
    )
    return SavedHands(held.enter_context(writer))
