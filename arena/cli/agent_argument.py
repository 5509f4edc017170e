"""The AGENT of `arena chart` and `arena exploit`."""

from typing import Annotated

import typer

OneAgent = Annotated[
    str,
    typer.Argument(metavar="AGENT", help="A JSON file, inline JSON, a .py bot or a trained file."),
]
