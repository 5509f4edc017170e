"""`arena rate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.agent_argument import OneAgent
from arena.cli.options import Force, Json, count_option, prints_to_stderr
from arena.cli.run_options import with_run_flags

if TYPE_CHECKING:
    from arena.runs.rating.result import Rating


@with_run_flags("seed", "stretch", "act_timeout", "workers", "concurrency")
def rate(
    context: typer.Context,
    agent: OneAgent,
    hands: Annotated[
        int, count_option("-n", "--hands", help="Hands at each of the two tables.")
    ] = 60_000,
    exploit_hands: Annotated[
        int | None,
        count_option(help="Hands for the best response. Default: -n / 40; 0 for a remote bot."),
    ] = None,
    aivat: Annotated[
        bool | None,
        typer.Option(
            "--aivat/--no-aivat",
            help="Heads-up, also take out the luck of @pro's cards and actions. For slow bots. "
            "Default: on for a remote bot, or up to 20,000 hands.",
        ),
    ] = None,
    output_dir: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output-dir", metavar="DIR", help="Save results.json and report.html."
        ),
    ] = None,
    force: Force = False,
    as_json: Json = False,
    *,
    options: Any,
) -> None:
    """Say how good one bot is: against @pro, heads-up and six-max, and against a best response."""
    from arena.cli import running
    from arena.display.console import print_json
    from arena.runs.rating.run import RateRun

    def show(rating: "Rating") -> None:
        if as_json:
            print_json(rating.to_dict())
        else:
            print(rating)

    with prints_to_stderr():
        run = RateRun(agent, hands, exploit_hands, aivat, output_dir, force, options)
    rating = running.execute(context, run, show)
    if rating.heads_up and not rating.heads_up.ranked:
        raise typer.Exit(1)
