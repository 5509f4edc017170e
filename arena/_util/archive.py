"""Versioned NumPy archives: a JSON header and plain arrays, each under the ZIP checksum."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena._util.files import atomic_writer
from arena._util.output_kinds import ARCHIVE_HEADER
from arena.errors import InputError

Arrays: TypeAlias = Mapping[str, NDArray[Any]]

_PIECE = 1 << 20
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    MemoryError,
    OverflowError,
    RuntimeError,
    TypeError,
    ValueError,
)


def write_archive(
    path: Path,
    header: Mapping[str, object],
    arrays: Arrays,
    *,
    compress: bool = False,
    quickly: bool = False,
) -> None:
    """Write atomically. The same content gives the same bytes."""
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    level = 1 if quickly else None
    with (
        atomic_writer(path) as file,
        zipfile.ZipFile(file, "w", method, compresslevel=level) as archive,
    ):
        with archive.open(ARCHIVE_HEADER, "w") as member:
            member.write(json.dumps(header, separators=(",", ":")).encode())
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


class Archive:
    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file = file
        self.header = json.loads(file.read(ARCHIVE_HEADER))
        self.version = self.header["version"]
        self.names = [
            name.removesuffix(".npy") for name in file.namelist() if name != ARCHIVE_HEADER
        ]

    def array(self, name: str) -> NDArray[Any]:
        # NumPy trusts an array's own header, so the checksum, which a full read tests, is first.
        content = io.BytesIO(self._file.read(f"{name}.npy"))
        return np.lib.format.read_array(content, allow_pickle=False)

    def float_pieces(self, name: str) -> Iterator[NDArray[np.float32]]:
        """A long, flat array of 32-bit floats, a little at a time."""
        with self._file.open(f"{name}.npy") as member:
            np.lib.format.read_magic(member)
            header_size = int.from_bytes(member.read(2), "little")
            member.read(header_size)
            while piece := member.read(_PIECE):
                yield np.frombuffer(piece, "<f4")


@contextmanager
def open_archive(path: Path, kind: str, version: int) -> Iterator[Archive]:
    """Open a file whose header has this "format", and a "version" from 1 to `version`.

    What goes wrong while the block makes sense of it is reported as damage to the file.
    """
    try:
        with zipfile.ZipFile(path) as file:
            archive = Archive(file)
            if archive.header["format"] != kind:
                raise InputError(f"not a {kind} file")
            if archive.version not in range(1, version + 1):
                known = "version 1" if version == 1 else f"versions 1 to {version}"
                raise InputError(
                    f"a {kind} file of version {archive.version!r}; this release reads {known}"
                )
            yield archive
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror or error}") from None
    except _DAMAGE as error:
        raise InputError(f"{path}: damaged, or not a {kind} file ({error})") from None
