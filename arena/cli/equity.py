"""`arena equity`."""

from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.options import Json, Seed, count_option

if TYPE_CHECKING:
    from arena.cards.equity import EquityResult

_NAME_WIDTH = 40


def equity(
    hands: Annotated[
        list[str],
        typer.Argument(metavar="HAND", help='2 to 16, like AsKd, "TT+,AKs:0.5" or random.'),
    ],
    board: Annotated[
        str, typer.Option("-b", "--board", metavar="CARDS", help="Up to five cards, like Qs7h2c.")
    ] = "",
    trials: Annotated[
        int | None,
        count_option(
            "-n",
            "--trials",
            help="Sample N deals. Default: count all if that is quick, else sample 2,000,000.",
        ),
    ] = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Count every deal, even if that is slow.")
    ] = False,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Show each hand's or range's share of the pot at a showdown."""
    from dataclasses import asdict

    from arena.cards.card import format_cards, parse_cards
    from arena.cards.equity import measure_equity
    from arena.display.console import print_json

    board = format_cards(parse_cards(board))
    result = measure_equity(hands, board, trials=trials, exact=exact, seed=seed)
    if json:
        print_json({"hands": hands, "board": board, "exact": result.seed is None} | asdict(result))
    else:
        _print_table(hands, board, result)


def _print_table(hands: list[str], board: str, result: "EquityResult") -> None:
    names = [" ".join(hand.split()) for hand in hands]
    names = [
        name if len(name) <= _NAME_WIDTH else f"{name[: _NAME_WIDTH - 3]}..." for name in names
    ]
    width = max(map(len, ["Hand", *names]))
    sampled = result.seed is not None
    columns = {"Equity": result.equities}
    if sampled:
        columns["95% +/-"] = result.margins
    columns |= {"Win": result.wins, "Tie": result.ties}
    print("Hand".ljust(width), *(f"{title:>8}" for title in columns))
    for player, name in enumerate(names):
        print(name.ljust(width), *(f"{shares[player]:8.2%}" for shares in columns.values()))
    where = f" on {board}" if board else ""
    if sampled:
        print(f"\nSampled from {result.deals:,} deals{where}, seed {result.seed}.")
    else:
        print(f"\nExact, over all deals{where} ({result.deals:,}).")
