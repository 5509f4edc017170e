"""Fuzz with Atheris, under AddressSanitizer and UBSan, on an instrumented copy of the package.

python fuzz/run.py [TARGET...] [--seconds 600] [--scratch DIR]
"""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import atheris
from Cython.Build import cythonize
from setuptools import Extension
from targets import NAMES

FUZZ = Path(__file__).resolve().parent
ROOT = FUZZ.parent
COMPILE = ["clang", "-shared", "-fPIC", "-w", "-I.", f"-I{sysconfig.get_paths()['include']}"]
INSTRUMENT = [
    *("-O1", "-gline-tables-only", "-ffp-contract=off"),
    "-fsanitize=address,undefined,fuzzer-no-link",
    "-fno-sanitize=function",  # CPython calls every method through a cast pointer
    "-fno-sanitize=pointer-overflow",  # Cython adds 0 to a null list of arguments
    "-fno-sanitize-recover=all",
]
LONGEST_INPUT = {
    "phh": 2000,
    "pokerstars": 4000,
    "acpc": 400,
    "play": 400,
    "reader": 6000,
    "config": 2500,
    "cards": 200,
    "tables": 300,
}


def build(tree: Path) -> None:
    """Lay the package out as the wheel is, and compile what has changed since the last time."""
    built = shutil.ignore_patterns("*.so", "__pycache__")
    for folder in ("arena", "agents", "historians", "examples"):
        home = tree / "arena" / folder.removeprefix("arena")
        shutil.copytree(ROOT / folder, home, ignore=built, dirs_exist_ok=True)
    os.chdir(tree)
    extensions = cythonize(
        [
            Extension(".".join(source.with_suffix("").parts), [str(source)])
            for source in sorted(Path("arena").rglob("*.pyx"))
        ],
        compiler_directives={"language_level": 3, "cdivision": True, "auto_pickle": False},
        quiet=True,
    )
    for extension in extensions:
        source = Path(extension.sources[0])
        module = source.with_suffix(sysconfig.get_config_var("EXT_SUFFIX"))
        if not module.exists() or module.stat().st_mtime < source.stat().st_mtime:
            print(f"compiling {extension.name}", flush=True)
            flags = [] if "solvers" in source.parts else INSTRUMENT  # no target runs a solver
            subprocess.run([*COMPILE, *flags, source, "-o", module], check=True)


def fuzz(target: str, scratch: Path, seconds: int) -> int:
    grown = scratch / "corpus" / target
    grown.mkdir(parents=True, exist_ok=True)
    environment = os.environ | {
        "LD_PRELOAD": str(Path(atheris.path()) / "asan_with_fuzzer.so"),
        "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1:quarantine_size_mb=64",
        "PYTHONMALLOC": "malloc",  # or the sanitizer would not see inside Python's own pools
        "PYTHONPATH": str(scratch / "tree"),
    }
    words = FUZZ / "words" / f"{target}.dict"
    command = [
        *(sys.executable, FUZZ / "harness.py", target, grown, FUZZ / "corpus" / target),
        f"-max_total_time={seconds}",
        f"-max_len={LONGEST_INPUT[target]}",
        f"-artifact_prefix={scratch}/{target}-",
        *("-timeout=60", "-print_final_stats=1"),
        *([f"-dict={words}"] if words.exists() else []),
    ]
    return subprocess.run(command, env=environment, check=False).returncode


def main() -> None:
    parser = argparse.ArgumentParser(description="Fuzz the arena.", allow_abbrev=False)
    parser.add_argument("targets", nargs="*", default=NAMES, help=f"of {', '.join(NAMES)}")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("--scratch", type=Path, default=ROOT / "build" / "fuzz")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(NAMES):
        parser.error(f"unknown target: {', '.join(unknown)}")
    scratch = arguments.scratch.resolve()
    build(scratch / "tree")
    failed = [name for name in arguments.targets if fuzz(name, scratch, arguments.seconds)]
    sys.exit(f"faults in {', '.join(failed)}: the inputs are in {scratch}" if failed else 0)


if __name__ == "__main__":
    main()
