"""Pictures written with matplotlib, which comes with the extra `plot`."""

import io
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from arena._util.files import write_atomically
from arena._util.output_kinds import is_saved_plot, note_saved_plot
from arena._util.outputs import Output
from arena.errors import InputError, import_extra

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


def reserve_plot(
    path: Path | None, force: bool = False, inputs: Iterable[Path] = ()
) -> AbstractContextManager[object]:
    """Take the right to write `--plot`, if it was given, before any work is spent on it."""
    if path is None:
        return nullcontext()
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path}: a picture's name must end in one of {', '.join(FORMATS)}")
    import_extra("matplotlib", "plot")
    return Output(path, force=force, renews=is_saved_plot, inputs=inputs)


@contextmanager
def figure_saved_to(path: Path, width: float, height: float) -> Iterator["Figure"]:
    """A figure, sized in inches, that is saved when the block ends. Reserve `path` first."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width, height), layout="constrained")
    yield figure
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=130)
    write_atomically(path, picture.getvalue())
    note_saved_plot(path, picture.getvalue())
