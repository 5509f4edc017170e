"""`arena hands show`."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.hand_options import reads_histories
from arena.cli.options import Json, count_option
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.histories.reader import Entry
    from arena.runs.hands.run import Histories


@reads_histories(workers=False)
def show(
    histories: "Histories",
    hand: Annotated[
        str | None,
        typer.Option(metavar="NUMBER", help="Start at this game number. Default: the earliest."),
    ] = None,
    count: Annotated[
        int, count_option("-n", "--count", least=0, most=2**63 - 1, help="How many; 0 for all.")
    ] = 1,
    spots: Annotated[
        bool,
        typer.Option("--spots", help="Under each decision, print the spot(...) that rebuilds it."),
    ] = False,
    json: Json = False,
) -> None:
    """Print hands as readable text."""
    from arena.display.console import as_text, note, print_json

    found = _from_hand(histories, hand, by_time=hand is None or count != 1)
    shown = (_as_shown(entry, spots) for entry in islice(found, count or None))
    if json:
        print_json({"hands": list(shown)})
        return
    for each in shown:
        print(*map(as_text, each["lines"]), "", sep="\n")
    if count == 1 and hand is None and next(found, None):
        note("That was the first hand. Choose others with --hand NUMBER or -n N.")


def _from_hand(histories: "Histories", number: str | None, by_time: bool) -> Iterator["Entry"]:
    from arena.histories.hand_info import number_in_run
    from arena.histories.reader import entries
    from arena.histories.time_order import in_time_order

    found = entries(histories.files, histories.stakes)
    if by_time:
        found = in_time_order(found)
    wanted = number and number.strip(" #")
    for entry in found:
        if wanted in (None, entry.game_number, number_in_run(entry.game_number)):
            yield entry
            yield from found
            return
    raise InputError(f"no hand has the game number {number}")


def _as_shown(entry: "Entry", with_spots: bool) -> dict[str, Any]:
    from arena.game.spots import spot_lines
    from arena.histories.parsed_hand import InvalidHand, UnsupportedHand
    from arena.histories.replay import replay
    from arena.histories.summary import problem_of
    from arena.histories.text import hand_lines, in_full, profit_lines

    parsed, spots = None, []
    try:
        parsed = entry.parse()
        finished = replay(parsed)
    except InvalidHand as cause:
        ending = [f"Invalid: {problem_of(entry, cause)}"]
    except UnsupportedHand as reason:
        place = "" if parsed else f" ({entry.file}, line {entry.piece.line})"
        ending = [f"Not replayed: {reason}{place}"]
    else:
        ending = profit_lines(finished)
        if with_spots:
            spots = spot_lines(finished.state)
        if with_spots or entry.format != "ohh":
            parsed = in_full(finished)
    lines = hand_lines(parsed, spots) if parsed else []
    shown = {"game_number": entry.game_number, "lines": lines + ending}
    return shown | {"spots": spots} if with_spots else shown
