"""Hands one target to libFuzzer. run.py starts this, with the sanitizers loaded."""

import importlib
import os
import sys

import atheris

target = sys.argv.pop(1)
# The block stays open while fuzzing, because the package imports many modules on first use.
with atheris.instrument_imports(include=["arena"], exclude=["arena.game.invariants"]):
    import arena

    assert arena.__file__.startswith(os.environ["PYTHONPATH"]), "this is not the instrumented copy"
    atheris.Setup(sys.argv, importlib.import_module(f"targets.{target}").check)
    atheris.Fuzz()
