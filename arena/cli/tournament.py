"""`arena tournament`."""

from arena.cli.run_command import FieldArgument, Invocation, with_options
from arena.runs.tournament.options import TournamentOptions


@with_options(TournamentOptions, replay=True)
def tournament(field: FieldArgument, *, call: Invocation) -> None:
    """Rank agents by their prizes in many sit-and-gos."""
    from arena.runs.tournament.run import TournamentRun

    call.play(lambda: TournamentRun(field, call.options, call.held))
