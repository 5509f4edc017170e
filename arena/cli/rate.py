"""`arena rate`."""

import typer

from arena.cli.run_command import AgentArgument, Invocation, with_options
from arena.runs.rating.options import RateOptions


@with_options(RateOptions)
def rate(agent: AgentArgument, *, call: Invocation) -> None:
    """Say how good one bot is: against @pro, heads-up and six-max, and against a best response."""
    from arena.runs.rating.run import RateRun

    rating = call.play(lambda: RateRun(agent, call.options, call.held))
    first_table = rating.heads_up or rating.six_max
    if first_table and not first_table.ranked:
        raise typer.Exit(1)
