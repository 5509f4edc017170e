"""`arena icm`."""

import re
from typing import Annotated

import typer

from arena._util.numbers import parse_count
from arena.cli.options import Json
from arena.errors import InputError

_DECIMAL = re.compile(r"0?\.\d{1,15}|\d{1,15}\.(\d{1,2}|\d{4,15})")  # 1.500 could be 1500


def icm(
    stacks: Annotated[list[str], typer.Argument(metavar="STACK", help="Each player's chips.")],
    payouts: Annotated[
        str, typer.Option(metavar="PRIZES", help="The prizes, first place first: 50,30,20.")
    ],
    as_json: Json = False,
) -> None:
    """Work out what tournament stacks are worth in prizes."""
    from arena.display.console import print_json
    from arena.stats import icm as model

    chips = [*map(_read_stack, stacks)]
    equities = model.icm(chips, payouts)
    if as_json:
        print_json({"stacks": chips, "equities": equities})
        return
    rows = [("Stack", "Of chips", "Equity", "Of prizes")]
    for stack, worth in zip(chips, equities, strict=True):
        of_chips, of_prizes = stack / sum(chips), worth / sum(equities)
        rows.append((f"{stack:,.15g}", f"{of_chips:.2%}", f"{worth:,.4f}", f"{of_prizes:.2%}"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.rjust, row, widths)))


def _read_stack(text: str) -> float:
    try:
        return float(text) if _DECIMAL.fullmatch(text) else float(parse_count(text, least=0))
    except InputError as error:
        raise InputError(f"a stack: {error}; put spaces between stacks") from None
