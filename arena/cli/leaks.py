"""`arena leaks`."""

from typing import Annotated

import typer

from arena.cli.run_command import Invocation, with_options
from arena.runs.leaks.options import LeakOptions


@with_options(LeakOptions)
def leaks(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="One agent, named as in compare.")],
    *,
    call: Invocation,
) -> None:
    """Say what a bot should change, and what each change is worth."""
    from arena.runs.leaks.run import LeakRun

    if not call.play(lambda: LeakRun(bot, call.options, call.held)).judged:
        raise typer.Exit(1)
