"""`arena train blueprint`."""

from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.options import Force, Json, Seed, count_option

if TYPE_CHECKING:
    from arena._util.outputs import Output
    from arena.solvers.blueprint.settings import Choices
    from arena.solvers.blueprint.trainer import Trainer, TrainingResult


def _option(*names: str, meta: str | None = None, help: str) -> Any:
    return typer.Option(*names, metavar=meta, help=help, show_default=False)


def train_blueprint(
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="The file to train into.")
    ] = Path("blueprint.npz"),
    iterations: Annotated[
        int, count_option("-i", "--iterations", least=1, help="Iterations in all.")
    ] = 1_000_000,
    checkpoint: Annotated[
        int, count_option("-c", "--checkpoint", least=1, help="Save every N iterations.")
    ] = 100_000,
    resume: Annotated[
        bool, _option("--resume", help="Go on from the file, with the settings in it.")
    ] = False,
    force: Force = False,
    players: Annotated[
        int | None, _option("-p", "--players", meta="N", help="2 (the default) to 6.")
    ] = None,
    stack: Annotated[
        float | None, _option(meta="BB", help="Every stack, in big blinds. Default: 100.")
    ] = None,
    abstraction: Annotated[
        int | None,
        _option(meta="N", help="1 (the default): every line of --bets. 3: @pro. 2: @pro_v1."),
    ] = None,
    bets: Annotated[
        list[str] | None,
        _option(
            meta="SIZES",
            help="fcpa, pushfold, or sizes as in the default, 20%,33%,52%,100%,2.5x (multi-way: "
            "fcpa). Repeat it with a street to set that street's: --bets river=75%,3x.",
        ),
    ] = None,
    buckets: Annotated[
        int | None,
        count_option(
            help="Card buckets on each later street. Default: 50 (multi-way in abstraction 1: 16)."
        ),
    ] = None,
    max_raises: Annotated[
        int | None, _option(meta="N", help="Bets and raises on a street. Default: 3.")
    ] = None,
    linear: Annotated[
        bool | None, _option("--linear/--no-linear", help="Discount early iterations. Default: on.")
    ] = None,
    floor: Annotated[
        bool | None,
        _option("--floor/--no-floor", help="Keep regrets above zero, as CFR+ does. Default: off."),
    ] = None,
    prune: Annotated[
        bool | None,
        _option("--prune/--no-prune", help="Skip hopeless actions. Default: on, unless --floor."),
    ] = None,
    max_memory: Annotated[
        int | None,
        count_option(least=1, metavar="MB", help="Refuse a game that may need more than this."),
    ] = None,
    export: Annotated[
        Path | None, _option(meta="FILE", help="Also write a small file that only plays.")
    ] = None,
    dry_run: Annotated[bool, _option("--dry-run", help="Only say how large the game is.")] = False,
    workers: Annotated[
        int | None,
        typer.Option(min=1, max=4096, metavar="N", help="How many cores to use. Default: all."),
    ] = None,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Train a strategy for no-limit hold'em by Monte Carlo CFR.

    Ctrl-C saves. With --workers 1, a seed always gives the same file.
    """
    from arena.display.console import note, print_json
    from arena.solvers.blueprint.trainer import Trainer, training_output

    choices: Choices = {
        "players": players,
        "stack": stack,
        "bets": " ".join(bets) if bets else None,
        "buckets": buckets,
        "max_raises": max_raises,
        "linear": linear,
        "floor": floor,
        "prune": prune,
        "seed": seed,
        "abstraction": abstraction,
    }
    if dry_run and not resume:
        force = True  # a dry run writes nothing
    with ExitStack() as held:
        exported = held.enter_context(_export_output(export, force, resume)) if export else None
        saved = held.enter_context(training_output(output, resume, force))
        max_bytes = None if max_memory is None else max_memory * 10**6
        trainer = Trainer(saved, choices, resume, max_bytes)
        if dry_run and not json:
            print(_plan(trainer))
        else:
            note(_plan(trainer))
        result = None if dry_run else _train(trainer, output, iterations, checkpoint, workers)
        if result and exported:
            result.blueprint.save(exported.path)
    summary = asdict(trainer.game.settings) | {
        "possible_infosets": trainer.game.infosets,
        "estimated_memory_mb": round(trainer.game.training_bytes / 1e6),
    }
    if result:
        summary |= result.to_dict()
        if not json:
            _print_outcome(result, [output, export] if export else [output])
    if json:
        print_json(summary)


def _export_output(export: Path, force: bool, resume: bool) -> "Output":
    from arena._util.output_kinds import archive_of
    from arena._util.outputs import Output
    from arena.solvers.blueprint.abstract_game import FORMAT

    if not resume:
        return Output(export, force=force)
    advice = "--resume replaces only an earlier export"  # and --force cannot go with it
    return Output(export, renews=archive_of(FORMAT, without="pool"), advice=advice)


def _plan(trainer: "Trainer") -> str:
    from arena._util.resources import format_size

    game, settings = trainer.game, trainer.game.settings
    resumed = f"\nResuming after {trainer.saved:,} iterations." if trainer.saved else ""
    return (
        f"{settings.players} players, {settings.stack:g} bb, {game.betting}, "
        f"{settings.buckets} buckets, seed {settings.seed}.\nUp to {game.infosets:,} information "
        f"sets and {format_size(game.training_bytes)} of memory.{resumed}"
    )


def _train(
    trainer: "Trainer", output: Path, iterations: int, checkpoint: int, workers: int | None
) -> "TrainingResult":
    from arena.display.console import note, progress
    from arena.solvers.blueprint.cards.buckets import load_buckets
    from arena.solvers.blueprint.cards.clustering import BOARDS

    if trainer.game.has_flop:
        with progress("boards in the card tables (built once)", BOARDS) as shown:
            load_buckets(trainer.game.settings.buckets, lambda done, _: shown.update(done))
    try:
        with progress("iterations", iterations, trainer.saved) as shown:
            return trainer.run(iterations, checkpoint, workers, lambda done, _: shown.update(done))
    except KeyboardInterrupt:
        if trainer.saved:
            note(f"Stopped. {output} holds {trainer.saved:,} iterations; --resume goes on.")
        raise


def _print_outcome(result: "TrainingResult", files: list[Path]) -> None:
    from arena._util.resources import format_size
    from arena.display.console import as_text

    print(result)
    for path in files:
        print(f"Saved             {as_text(str(path))} ({format_size(path.stat().st_size)})")
