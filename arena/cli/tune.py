"""`arena tune`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.run_command import Invocation, with_options
from arena.runs.tuning.options import TuneOptions


@with_options(TuneOptions)
def tune(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="One agent, named as in compare.")],
    *,
    call: Invocation,
) -> None:
    """Search a bot's numbers for the values that win most, and measure the gain."""
    from arena.display.console import note
    from arena.runs.tuning.run import TUNED, TuneRun

    tuning = call.play(lambda: TuneRun(bot, call.options, call.held))
    directory = call.options.get("output_dir")
    if directory and tuning.config is not None:
        note(f"Saved the tuned bot as {Path(directory, TUNED)}")
    if tuning.gain_bb_per_hand is None:
        raise typer.Exit(1)
