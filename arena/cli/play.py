"""`arena play`."""

import sys
from typing import Annotated

import typer

from arena._util.files import STDOUT
from arena._util.options import checked_options
from arena.cli.options import prints_to_stderr
from arena.cli.run_command import FIELD_HELP, Invocation, with_options
from arena.errors import InputError, import_extra
from arena.play.options import PlayCommandOptions


@with_options(PlayCommandOptions)
def play(
    agents: Annotated[
        list[str] | None, typer.Argument(metavar="AGENT", help=f"{FIELD_HELP} Default: @pro.")
    ] = None,
    *,
    call: Invocation,
) -> None:
    """Play against bots yourself, at a table in the browser."""
    options = checked_options(PlayCommandOptions, call.options)
    for module in ("starlette", "uvicorn"):
        import_extra(module, "play")
    import threading
    import time
    import webbrowser
    from contextlib import ExitStack, closing

    from arena.agents.loading.field import load_configs
    from arena.cards.rng import fresh_seed
    from arena.display.console import note, print_json
    from arena.histories.hand_writer import HandWriter
    from arena.play.hints import Advisers
    from arena.play.lineup import Lineup
    from arena.play.server import TableServer, listen
    from arena.play.session import Session

    output, format = options["output"], options["format"]
    append, force = options["append"], options["force"]
    if output is None and (append or force or format):
        raise InputError("--append, --force and --format go with -o FILE")
    if output in STDOUT:
        raise InputError("standard output is for the table's address; give -o a file")
    if options["seed"] is None:
        options["seed"] = fresh_seed()
    seed = options["seed"]

    def load() -> tuple[Lineup, Advisers]:
        with prints_to_stderr():
            extra = load_configs(options["hint"])
            lineup = Lineup(agents or (), options["players"], options, call.options)
        return lineup, Advisers(extra, lineup)

    with ExitStack() as held:
        listener = held.enter_context(listen(options["port"] or 0))
        session = held.enter_context(closing(Session(load)))
        if output is not None:  # last, so that a refused start leaves the file as it was
            bots = session.advisers.files  # the table's bots are among them
            run = "play", seed, time.time_ns()  # the same cards may be played differently
            writer = HandWriter(
                output, format, run=run, append=append, force=force, parquet=False, inputs=bots
            )
            session.file = held.enter_context(writer)
        server = TableServer(session, listener)
        if call.as_json:
            print_json({"address": server.address, "seed": seed})
        else:
            print(server.address)
        sys.stdout.flush()
        note(f"The table is open, with seed {seed}. Press Ctrl-C to close it.")
        if not options["no_browser"]:  # in a thread, since a text browser would not return
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_until_interrupted()
