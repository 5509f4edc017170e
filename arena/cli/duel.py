"""`arena duel`."""

from typing import Annotated

import typer

from arena.cli.run_command import Invocation, with_options
from arena.runs.duel.options import DuelOptions


@with_options(DuelOptions, replay=True)
def duel(
    a: Annotated[str, typer.Argument(metavar="A", help="One agent, named as in compare.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The agent to measure it against.")],
    *,
    call: Invocation,
) -> None:
    """Play two agents until it is clear which is better."""
    from arena.runs.duel.run import DuelRun

    result = call.play(lambda: DuelRun(a, b, call.options, call.held))
    if result.difference is None or result.gate not in (None, "passed"):
        raise typer.Exit(1)
