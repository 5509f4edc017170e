"""`arena generate`."""

from typing import TYPE_CHECKING, Annotated

import typer

from arena._util.files import STDOUT
from arena.cli.run_command import FIELD_HELP, Invocation, with_options
from arena.errors import InputError
from arena.runs.generate.options import GenerateOptions

if TYPE_CHECKING:
    from arena.runs.generate.result import Generated


@with_options(GenerateOptions, replay=True)
def generate(
    field: Annotated[
        list[str] | None, typer.Argument(metavar="FIELD", help=f"{FIELD_HELP} Default: @shipped.")
    ] = None,
    *,
    call: Invocation,
) -> None:
    """Write fully labelled hands, as a history or as training data."""
    from arena.display.console import note, print_json
    from arena.runs.generate.run import GenerateRun

    output = call.options.get("output")
    if output is None and call.replay is None:
        raise InputError("name the file to write with -o FILE")
    if call.as_json and output in STDOUT:
        raise InputError("--json and the hands cannot both go to stdout")

    def show(result: "Generated") -> None:
        if call.as_json:
            print_json(result.to_dict())
        elif output in STDOUT:
            note(str(result))
        else:
            print(result)

    call.play(lambda: GenerateRun(field or (), call.options, call.held), show)
