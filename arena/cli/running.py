"""Executes a run for the command line: plays it or replays one hand, and prints the result."""

import gc
import shlex
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

import typer

from arena.cli.options import prints_to_stderr
from arena.display.console import as_text, note, note_saved_report
from arena.errors import InputError, RunError
from arena.game.state import GameState
from arena.runs.directory import REPORT
from arena.runs.run import Run
from arena.workers.backends import open_backend
from arena.workers.chunks import in_order

Result = TypeVar("Result")
_FOR_WHOLE_RUNS = {
    *("strict", "output_dir", "output", "resume", "force", "append", "as_json", "gate"),
    *("save_hands", "format"),
}
_LEFT_OUT_OF_REPLAYS = _FOR_WHOLE_RUNS | {"seed", "workers", "concurrency", "cluster"}


def replay_command(context: typer.Context, seed: int, hand_id: int) -> str:
    words = ["arena", str(context.info_name)]
    for parameter in context.command.params:
        value = context.params.get(str(parameter.name))
        if parameter.name in _LEFT_OUT_OF_REPLAYS or value in (None, parameter.default):
            continue
        flag = [parameter.opts[0]] if parameter.param_type_name == "option" else []
        if isinstance(value, bool):
            words += flag if value else parameter.secondary_opts
        else:
            for item in value if isinstance(value, list | tuple) else [value]:
                words += [*flag, str(item)]
    return shlex.join([*words, "--seed", str(seed), "--replay", str(hand_id)])


def hand_to_replay(context: typer.Context, options: dict[str, Any]) -> int | None:
    hand_id: int | None = options.pop("replay", None)
    if hand_id is not None:
        if options.get("seed") is None:
            raise InputError("--replay needs the --seed of the run")
        for parameter in context.command.params:
            if parameter.name in _FOR_WHOLE_RUNS and context.params[parameter.name]:
                raise InputError(f"{parameter.opts[-1]} does not go with --replay")
    return hand_id


def replay(run: Run[Any], number: int) -> None:
    from arena.histories.hand_info import run_number
    from arena.histories.text import state_lines

    setup, hand_id = run.setup, number - run.first_number
    no_such_hand = InputError(f"this run has no hand {number}")
    if (job := run.replay_job(hand_id)) is None:
        raise no_such_hand
    with prints_to_stderr(), closing(open_backend(job, setup.workers, setup.cluster)) as backend:
        (played,) = in_order(backend, [hand_id])
    if played.result is None:  # its tournament ended sooner
        raise no_such_hand
    for fault in played.faults:
        note(f"{fault.agent} failed in hand {number}:\n{fault.traceback}")
    final, names = played.result
    for line in state_lines(final, names, run_number(run.identity) + number):
        print(as_text(line))
    for move in final.actions:
        if move.correction and move.tried:
            said = f"{names[move.seat]} said {move.tried} and {move.correction}"
            print(
                as_text(f"Corrected ({str(move.round).lower()}): {said}, so it was a {move.kind}.")
            )
    _print_spots(final, names, setup.play_options.hide_cards)


def _print_spots(final: GameState, names: list[str], hide_cards: bool) -> None:
    from arena.game.replay import decisions
    from arena.game.spots import spot_line

    if final.actions:
        print("Each decision as its bot saw it, after `from arena import spot`:")
    for before, move in decisions(final):
        state = before.with_hands(final.hands)
        print(as_text(f"  # {names[move.seat]}, {str(move.round).lower()}: {move.kind}"))
        print(f"  {spot_line(state.seen_by(move.seat) if hide_cards else state)}")


def execute(context: typer.Context, run: Run[Result], show: Callable[[Result], None]) -> Result:
    """Show the result, or as much as there is if the run stops early."""
    seed = run.setup.seed
    if any(parameter.name == "replay" for parameter in context.command.params):
        run.replay_hint = lambda hand: f"To replay it: {replay_command(context, seed, hand)}"
    note(f"seed {seed}")
    gc.freeze()  # what is loaded by now stays to the end
    try:
        with prints_to_stderr():
            result = run.play()
    except (KeyboardInterrupt, RunError) as stop:
        if "partial" in vars(stop):
            show(vars(stop)["partial"])
        raise
    show(result)
    if directory := context.params.get("output_dir"):
        note_saved_report(Path(directory, REPORT))
    return result
