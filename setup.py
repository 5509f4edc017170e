"""The parts of the build that pyproject.toml cannot state: discovered packages and extensions."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

# Top-level folders that install inside `arena`, where they cannot collide with a user's own.
FOLDERS = {
    "arena": "arena",
    "arena.agents": "agents",
    "arena.historians": "historians",
    "arena.examples": "examples",
}
# Without fused multiply-add, a seed gives the same floating-point results on every CPU.
COMPILER_FLAGS = ["-O2", "-g0", "-fno-plt", "-ffp-contract=off"]
CORES = os.cpu_count() or 1
# Cython's support code for memoryviews, compiled once instead of into every module.
SHARED = "arena._cython"

packages = list(FOLDERS) + [
    f"{package}.{child}" for package, folder in FOLDERS.items() for child in find_packages(folder)
]
extensions = [
    Extension(
        ".".join(source.with_suffix("").parts), [str(source)], extra_compile_args=COMPILER_FLAGS
    )
    # The longest first, so that no core is left with one at the end.
    for source in sorted(Path("arena").rglob("*.pyx"), key=lambda path: -path.stat().st_size)
]

if __name__ == "__main__":
    setup(
        packages=packages,
        package_dir=FOLDERS,
        ext_modules=cythonize(
            [
                Extension(SHARED, ["build/cython/_cython.c"], extra_compile_args=COMPILER_FLAGS),
                *extensions,
            ],
            shared_utility_qualified_name=SHARED,
            build_dir="build/cython",
            nthreads=CORES,
            compiler_directives={"language_level": 3, "cdivision": True, "auto_pickle": False},
        ),
        options={"build_ext": {"parallel": CORES}},
    )
