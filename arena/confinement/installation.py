"""What every confined process may read, and the environment that it starts with."""

import os
import site
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

from arena._util.resources import cache_directory

_PACKAGES = ("arena", "arena.agents", "arena.historians", "arena.examples")
_PROGRAM_FOLDERS = ("/usr/local/bin", "/usr/bin", "/bin")
_SYSTEM = (
    *("usr", "bin", "sbin", "lib", "lib32", "lib64", "nix/store"),
    # Not all of /etc, which has passwords that root could read.
    *("etc/ld.so.cache", "etc/localtime", "etc/os-release", "etc/ssl/openssl.cnf"),
    *("etc/java*", "etc/mono", "etc/perl", "etc/python3*", "etc/R"),
    # Not all of /proc, which has other processes' command lines.
    *("proc/cpuinfo", "proc/meminfo", "proc/stat", "sys/devices/system/cpu"),
    *("dev/random", "dev/urandom", "dev/zero"),
)


def shared_paths() -> list[Path]:
    """The system's programs and libraries, Python with its packages, and the arena's cache."""
    return [*_system_paths(), *python_paths()]


def shared_path_above(path: Path) -> Path | None:
    """The shared folder through which any confined process could read this path, if any."""
    target = path.resolve()
    return next((folder for folder in shared_paths() if target.is_relative_to(folder)), None)


def python_paths() -> list[Path]:
    """Python, its packages, the arena (which may be in a checkout) and its card tables."""
    return [*_installed_paths(), *_under_both_names([cache_directory()])]


@cache
def _system_paths() -> list[Path]:
    found = (path for pattern in _SYSTEM for path in Path("/").glob(pattern))
    return sorted({path.resolve() for path in found if path.exists()})


@cache
def _installed_paths() -> list[Path]:
    sites = list(map(Path, site.getsitepackages()))
    if site.ENABLE_USER_SITE:
        sites.append(Path(site.getusersitepackages()))
    paths = [Path(sys.base_prefix), Path(sys.prefix), *sites]
    paths += [Path(str(files(package))) for package in _PACKAGES]
    paths += [path for folder in sites for path in _named_by_pth_files(folder)]
    paths += _editable_packages()
    # Those of `pip install --target`.
    paths += [folder for folder in _folders_in("PYTHONPATH") if any(folder.glob("*.dist-info"))]
    found = {path for path in _under_both_names(paths) if path.exists()}
    return sorted(path for path in found if found.isdisjoint(path.parents))


def _under_both_names(paths: Iterable[Path]) -> list[Path]:
    """Each path as it is written and with its links resolved."""
    names = (form(path) for path in paths for form in (os.path.abspath, os.path.realpath))
    return list(map(Path, dict.fromkeys(names)))


def _named_by_pth_files(site_folder: Path) -> Iterator[Path]:
    for file in site_folder.glob("*.pth"):
        with suppress(OSError):
            for line in os.fsdecode(file.read_bytes()).splitlines():
                if line.strip() and not line.startswith(("#", "import ", "import\t")):
                    yield site_folder / line.rstrip()


def _editable_packages() -> Iterator[Path]:
    """The .pth file of setuptools' editable install imports a finder, which knows the places."""
    for name, module in sys.modules.copy().items():
        if name.startswith("__editable__"):
            for place in getattr(module, "MAPPING", {}).values():
                yield from (Path(place), Path(f"{place}.py"))


def _folders_in(variable: str) -> list[Path]:
    folders = os.environ.get(variable, "").split(os.pathsep)
    return [Path(folder).absolute() for folder in folders if folder]


def clean_environment(scratch: str) -> dict[str, str]:
    """Of this process's variables, only what finds Python's own installation is passed on."""
    environment = {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), *_PROGRAM_FOLDERS]),
        "HOME": scratch,
        "TMPDIR": scratch,
        "USER": "entry",
        "LANG": "C.UTF-8",
        "ARENA_CACHE_DIR": str(cache_directory()),
    }
    # Python runs before it is confined, so it must not look for packages in the new HOME.
    if site.ENABLE_USER_SITE:
        environment["PYTHONUSERBASE"] = site.getuserbase()
    else:
        environment["PYTHONNOUSERSITE"] = "1"
    for variable in ("PYTHONHOME", "PYTHONPATH", "LD_LIBRARY_PATH"):
        if folders := list(filter(shared_path_above, _folders_in(variable))):
            environment[variable] = os.pathsep.join(map(str, folders))
    return environment
