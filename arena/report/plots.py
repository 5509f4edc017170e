"""Pictures written with matplotlib, which comes with the extra `plot`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from arena._util.files import atomic_writer, prepare_output
from arena.errors import InputError, import_extra

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


def check_plot(path: Path) -> None:
    """Refuse a picture that could not be written, before any work is spent on it."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path}: a picture's name must end in one of {', '.join(FORMATS)}")
    prepare_output(path)
    import_extra("matplotlib", "plot")


@contextmanager
def figure_saved_to(path: Path, width: float, height: float) -> Iterator["Figure"]:
    """A figure, sized in inches, that is saved when the block ends. It needs no display."""
    check_plot(path)
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width, height), layout="constrained")
    yield figure
    with atomic_writer(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=130)
