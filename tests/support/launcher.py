"""Forks an `arena` command for each request, from a process that has imported its libraries.

Those imports are most of the time that a short command takes. The arena's own modules are not
loaded here, so each command still imports them, runs and exits as it would from a shell.
"""

import gc
import importlib
import json
import os
import runpy
import sys

from chance import fix_chance

LIBRARIES = "asyncio cloudpickle jinja2 numpy msgspec pydantic.fields rich.live typer.main"


def next_request():
    """Returns in the forked process only."""
    while line := sys.stdin.buffer.raw.readline():
        if not (pid := os.fork()):
            return json.loads(line)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
    sys.exit()


if __name__ == "__main__":
    del sys.path[0]  # this folder, which a user's command would not see
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # a fork must not inherit threads
    for library in LIBRARIES.split():
        importlib.import_module(library)
    gc.freeze()
    request = next_request()
    for descriptor, path in enumerate(request["streams"]):
        os.dup2(opened := os.open(path, os.O_RDWR | os.O_APPEND), descriptor)
        os.close(opened)
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["env"])
    fix_chance(request["chance"])
    sys.argv[1:] = request["arguments"]
    runpy.run_module("arena", run_name="__main__")
