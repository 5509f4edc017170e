"""The policy for every file that a command or a library call writes for its user.

- A file with content is replaced only if it is of a kind that the writer renews, or by force.
- A read-only file, and a file that the run reads, are never replaced. A bot may open a file only
  in mid-run, and `keep_inputs` then stops the run.
- A second writer is refused for as long as the first holds its `Output`.
- A link is followed, a pipe or a device is written to, and a file appears whole or not at all.
- The path is fixed at the start, whatever becomes of the working directory.
"""

import errno
import os
import stat
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self, TypeAlias

from arena._util.files import as_path, atomic_writer, hidden_beside, is_stream, remove_drafts
from arena._util.numbers import switch
from arena.errors import InputError

Kind: TypeAlias = Callable[[Path], bool]
"""Tells whether an existing file is of one kind. `output_kinds` has them."""

_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)  # as on some network file systems
_locked_here: set[Path] = set()
_replacing: "list[weakref.ref[Output]]" = []  # the open outputs whose files exist and are forced


def refuse_if_read(path: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]]) -> None:
    for other in inputs:
        with suppress(OSError):
            if Path(path).samefile(other):
                raise InputError(f"{os.fspath(path)}: this file is being read; name another")


def keep_inputs(files: Iterable[str]) -> None:
    """The run has turned out to read these files. Raise if --force is about to replace one."""
    files = list(files)
    for reference in _replacing.copy():
        if output := reference():
            output.keep_if_among(files)


class Output:
    """The right to write one file. Take it before the work, and close it afterwards.

    `advice` ends the message about an existing file. `inputs` are the files that the run reads.
    `regular` refuses pipes and devices, for a file that is saved repeatedly or read back.
    `in_place` is for a caller that opens `path` itself, so that its folder may be read-only.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        force: bool = False,
        renews: Kind | None = None,
        advice: str = "replace it with --force",
        inputs: Iterable[str | os.PathLike[str]] = (),
        regular: bool = False,
        in_place: bool = False,
    ) -> None:
        given, force = as_path("the output", path), switch("--force", force)
        self.name = os.fspath(path)
        """The path as the user gave it, for messages."""
        self._refusal: InputError | None = None
        held = ExitStack()
        self._release = weakref.finalize(self, held.close)
        try:
            if given.is_dir() or self.name.endswith("/"):
                raise InputError(f"{self.name}: is a directory; name a file")
            self.is_stream = is_stream(given)
            self.path = given.absolute() if self.is_stream else Path(os.path.realpath(given))
            if self.is_stream:
                self._check_stream(regular)
                return
            if not self.path.parent.is_dir():
                folder = self.path.parent if given.is_symlink() else given.parent
                raise InputError(f"{self.name}: the directory {folder} does not exist")
            if os.access(self.path.parent, os.W_OK):
                held.enter_context(self._locked())
                remove_drafts(self.path)
            elif not (in_place and self.path.exists()):
                raise InputError(f"{self.name}: no permission to write in {given.parent}")
            if self.path.exists():
                self._check_existing(force, renews, advice, inputs)
                if force:
                    _replacing.append(reference := weakref.ref(self))
                    held.callback(_replacing.remove, reference)
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                raise InputError(f"cannot write {self.name}: {error.strerror}") from None
            raise

    def _check_stream(self, regular: bool) -> None:
        if regular or self.path.is_block_device() or self.path.is_socket():
            raise InputError(f"{self.name}: is not a regular file")
        if not os.access(self.path, os.W_OK):
            raise InputError(f"{self.name}: is read-only")

    def _check_existing(
        self,
        force: bool,
        renews: Kind | None,
        advice: str,
        inputs: Iterable[str | os.PathLike[str]],
    ) -> None:
        refuse_if_read(self.name, inputs)
        status = self.path.stat()
        # The mode counts too, because `access` lets root write anything.
        if not (stat.S_IMODE(status.st_mode) & 0o222 and os.access(self.path, os.W_OK)):
            raise InputError(f"{self.name}: is read-only; name another file, or make it writable")
        if status.st_size and not force and not (renews and renews(self.path)):
            kind = " and holds something else" if renews else ""
            raise InputError(f"{self.name} already exists{kind}: {advice}")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """The system frees the lock of a killed run, and the next run removes its file."""
        from filelock import FileLock, Timeout

        if self.path in _locked_here:
            raise InputError(f"{self.name} is already being written; name another file")
        file = hidden_beside(self.path, "lock")
        lock = FileLock(file, blocking=False, thread_local=False, fallback_to_soft=False)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"{self.name} is being written by another run") from None
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
        _locked_here.add(self.path)
        owner = os.getpid()
        try:
            yield
        finally:
            _locked_here.discard(self.path)
            if os.getpid() == owner:  # not in a child that a bot has forked
                with suppress(OSError):
                    file.unlink()  # first, so that nobody else can hold the file that goes
                lock.release()

    def keep_if_among(self, inputs: Iterable[str]) -> None:
        try:
            refuse_if_read(self.path, inputs)
        except InputError:
            self._refusal = InputError(f"{self.name}: this file is being read; name another")
            raise self._refusal from None

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """A file whose content reaches the output once the block has ended without an error."""
        with atomic_writer(self.path, self.name) as file:
            yield file
            if self._refusal:
                raise self._refusal

    def write(self, data: bytes) -> None:
        with self.open() as file:
            file.write(data)

    def close(self) -> None:
        self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class OutputDirectory:
    """An `Output` for each file that a run renews in a directory, which is made if need be."""

    def __init__(
        self, path: str | os.PathLike[str], files: Mapping[str, Kind], *, force: bool = False
    ) -> None:
        given = as_path("the output directory", path)
        self.name, self.path = os.fspath(path), Path(os.path.realpath(given))
        self.force = switch("--force", force)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{path}: cannot be the output directory: {error.strerror}") from None
        with ExitStack() as held:
            self._files = {
                name: held.enter_context(
                    Output(given / name, force=force, renews=kind, regular=name.endswith(".npz"))
                )
                for name, kind in files.items()
            }
            self.close = held.pop_all().close

    def __getitem__(self, name: str) -> Output:
        return self._files[name]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
