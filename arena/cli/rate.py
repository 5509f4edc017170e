"""`arena rate`."""

import typer

from arena.cli.run_command import AgentArgument, Invocation, with_options
from arena.runs.rating.options import RateOptions


@with_options(RateOptions)
def rate(agent: AgentArgument, *, call: Invocation) -> None:
    """Say how good one bot is: against @pro, heads-up and six-max, and against a best response."""
    from arena.runs.rating.result import is_rated
    from arena.runs.rating.run import RateRun

    rating = call.play(lambda: RateRun(agent, call.options, call.held))
    if not is_rated(rating):
        raise typer.Exit(1)
