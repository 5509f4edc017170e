"""`--replay`: plays one hand of a run again, and shows it."""

import shlex
from contextlib import closing
from typing import Any

from arena._util.options import InReplay, Switch, Typed
from arena.cli.options import prints_to_stderr
from arena.display.console import as_text, note
from arena.errors import InputError
from arena.game.state import GameState
from arena.runs.run import Run
from arena.runs.setup import Setup
from arena.simulation.notes import Notes
from arena.workers.backends import open_backend
from arena.workers.chunks import in_order


def replay_command(words: list[str], typed: list[Typed], seed: int, hand: int) -> str:
    """The command that replays a hand of the run that `words` and `typed` started."""
    command = ["arena", *words]
    for declared, value in typed:
        option = declared.option
        if option.in_replay is not InReplay.KEPT:
            continue
        flag = option.short or declared.flag
        if isinstance(option, Switch):
            command.append(flag if value else str(option.off))
        else:
            for text in value if isinstance(value, list) else [str(value)]:
                command += [flag, text]
    return shlex.join([*command, "--seed", str(seed), "--replay", str(hand)])


def check_replay(typed: list[Typed]) -> None:
    if not any(declared.keyword == "seed" for declared, _ in typed):
        raise InputError("--replay needs the --seed of the run")
    for declared, _ in typed:
        if declared.option.in_replay is InReplay.REFUSED:
            raise InputError(f"{declared.flag} does not go with --replay")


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
    final, names, notes = played.result
    for line in state_lines(final, names, run_number(run.identity) + number):
        print(as_text(line))
    for move in final.actions:
        if move.correction and move.tried:
            said = f"{names[move.seat]} said {move.tried} and {move.correction}"
            print(
                as_text(f"Corrected ({str(move.round).lower()}): {said}, so it was a {move.kind}.")
            )
    _print_spots(final, names, notes or {}, setup)


def _print_spots(final: GameState, names: list[str], notes: Notes, setup: Setup) -> None:
    from arena.game.replay import decisions
    from arena.game.spots import spot_line

    if final.actions:
        print("Each decision as its bot saw it, after `from arena import spot`:")
    for index, (before, move) in enumerate(decisions(final)):
        state = before.with_hands(final.hands)
        if not setup.open_cards and names[move.seat] not in setup.seeing_all_cards:
            state = state.seen_by(move.seat)
        print(as_text(f"  # {names[move.seat]}, {str(move.round).lower()}: {move.kind}"))
        for line in notes.get(index, "").splitlines():
            print(as_text(f"  #   {line}"))
        print(f"  {spot_line(state)}")
