"""`arena play`."""

import sys
from typing import Annotated, Any

import typer

from arena._util.files import STDOUT
from arena.cli.hand_options import EXTENSIONS, Format
from arena.cli.options import Force, Json, count_option, prints_to_stderr
from arena.cli.run_options import FIELD_HELP, with_run_flags
from arena.errors import InputError, import_extra

_STAKES = (
    *("small_blind", "big_blind", "ante", "big_blind_ante", "straddle", "rake_percent", "rake_cap"),
    *("min_stack_bb", "max_stack_bb", "max_raises", "chip"),
)


@with_run_flags("seed", *_STAKES, "hide_cards", "act_timeout")
def play(
    agents: Annotated[
        list[str] | None,
        typer.Argument(metavar="AGENT", help=f"{FIELD_HELP} Default: @pro."),
    ] = None,
    players: Annotated[
        int | None,
        count_option(
            "-p",
            "--players",
            least=2,
            most=9,
            help="Seats, yours included; the bots repeat to fill them. Default: one for each.",
        ),
    ] = None,
    hint: Annotated[
        list[str] | None,
        typer.Option(metavar="AGENT", help="Offer hints from this agent too. Repeat for more."),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "-o", "--output", metavar="FILE", help=f"Save each hand as it ends: {EXTENSIONS}."
        ),
    ] = None,
    format: Format = None,
    append: Annotated[bool, typer.Option("--append", help="Add to an existing file.")] = False,
    force: Force = False,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="Default: any free port.")
    ] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    as_json: Json = False,
    *,
    options: Any,
) -> None:
    """Play against bots yourself, at a table in the browser."""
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

    if output is None and (append or force or format):
        raise InputError("--append, --force and --format go with -o FILE")
    if output in STDOUT:
        raise InputError("standard output is for the table's address; give -o a file")
    seed = options.setdefault("seed", fresh_seed())

    def load() -> tuple[Lineup, Advisers]:
        with prints_to_stderr():
            extra = load_configs(hint or ())
            lineup = Lineup(agents or (), players, options)
        return lineup, Advisers(extra, lineup)

    with ExitStack() as held:
        listener = held.enter_context(listen(port))
        session = held.enter_context(closing(Session(load)))
        if output is not None:  # last, so that a refused start leaves the file as it was
            bots = session.advisers.files  # the table's bots are among them
            run = "play", seed, time.time_ns()  # the same cards may be played differently
            writer = HandWriter(
                output, format, run=run, append=append, force=force, parquet=False, inputs=bots
            )
            session.file = held.enter_context(writer)
        server = TableServer(session, listener)
        if as_json:
            print_json({"address": server.address, "seed": seed})
        else:
            print(server.address)
        sys.stdout.flush()
        note(f"The table is open, with seed {seed}. Press Ctrl-C to close it.")
        if not no_browser:  # in a thread, since a text browser would not return
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_until_interrupted()
