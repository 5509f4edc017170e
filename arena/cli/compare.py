"""`arena compare`."""

from arena.cli.run_command import FieldArgument, Invocation, with_options
from arena.runs.compare.options import CompareOptions


@with_options(CompareOptions, replay=True)
def compare(field: FieldArgument, *, call: Invocation) -> None:
    """Rank agents by playing them in every seating."""
    from arena.runs.compare.run import CompareRun

    call.play(lambda: CompareRun(field, call.options, call.held))
