"""Pictures written with matplotlib, which comes with the extra `plot`."""

import hashlib
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from arena._util.files import write_atomically
from arena._util.outputs import Output
from arena._util.resources import cache_directory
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
    return Output(path, force=force, renews=_is_as_we_left_it, inputs=inputs)


@contextmanager
def figure_saved_to(path: Path, width: float, height: float) -> Iterator["Figure"]:
    """A figure, sized in inches, that is saved when the block ends. Reserve `path` first."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width, height), layout="constrained")
    yield figure
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=130)
    write_atomically(path, picture.getvalue())
    with suppress(OSError):  # without a receipt, replacing this picture takes --force
        receipt = _receipt_of(path)
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.write_bytes(hashlib.sha256(picture.getvalue()).digest())


def _receipt_of(path: Path) -> Path:
    """The file in the cache that has the checksum of the picture last saved to `path`."""
    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()
    return cache_directory() / "plots" / name


def _is_as_we_left_it(path: Path) -> bool:
    """Whether the arena saved this very picture here, and nobody has changed it since."""
    try:
        with path.open("rb") as file:
            return _receipt_of(path).read_bytes() == hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return False
