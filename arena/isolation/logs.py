"""A file for what each isolated bot prints."""

import re
import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from arena._util.output_kinds import marked
from arena._util.outputs import OutputDirectory

MAX_LOG_BYTES = 1_000_000
_HEADER = b"# holdem-arena: what this bot printed\n"
_CUT = b"\n# holdem-arena: the rest was dropped\n"


class Log:
    """Appends up to the cap, from any number of workers. Without a file, it uses stderr."""

    def __init__(self, path: Path | None = None) -> None:
        self.path, self._size = path, 0

    def write(self, data: bytes) -> None:
        if self._size >= MAX_LOG_BYTES:
            return
        with suppress(OSError):  # a lost log must not stop a run
            if self.path is None:
                sys.stderr.write(self._capped(data).decode(errors="replace"))
                return
            self.path.parent.mkdir(parents=True, exist_ok=True)  # on a cluster's worker
            with self.path.open("ab") as file:
                self._size = file.tell()
                file.write(self._capped(data))

    def _capped(self, data: bytes) -> bytes:
        room, self._size = MAX_LOG_BYTES - self._size, self._size + len(data)
        return data if len(data) < room else data[:room] + _CUT if room > 0 else b""


@contextmanager
def open_logs(
    names: Sequence[str], directory: OutputDirectory | None, keep: Collection[str] = ()
) -> Iterator[list[Log]]:
    """A log for each name, in `directory/logs` or else a temporary folder. Empty ones are removed.

    Those of an earlier run are replaced, except for the names in `keep`.
    """
    folder = directory.path / "logs" if directory else Path(tempfile.mkdtemp(prefix="arena-logs-"))
    files: list[str] = []
    for number, name in enumerate(names, 1):
        stem = re.sub(r"[^\w ()+-]", "_", name)[:50]
        is_taken = f"{stem}.log".casefold() in map(str.casefold, files)
        files.append(f"{stem}.{number}.log" if is_taken else f"{stem}.log")
    kinds = dict.fromkeys(files, marked(re.escape(_HEADER)))
    with OutputDirectory(folder, kinds, force=bool(directory and directory.force)) as outputs:
        logs = [Log(outputs[file].path) for file in files]
        for name, file in zip(names, files, strict=True):
            if name not in keep or not outputs[file].path.exists():
                outputs[file].write(_HEADER)
    try:
        yield logs
    finally:
        for log in logs:
            with suppress(OSError):
                if log.path and log.path.is_file() and log.path.stat().st_size == len(_HEADER):
                    log.path.unlink()
        with suppress(OSError):
            folder.rmdir()
