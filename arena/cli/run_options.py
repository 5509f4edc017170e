"""The flags that the commands that play hands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.options import (
    Isolate,
    MaxMemory,
    Sandbox,
    Seed,
    count_option,
    declare_parameters,
    number_or_none,
)

FIELD_HELP = (
    "Directories, JSON files, inline JSON, .py files that define an Agent, trained files, or "
    "shipped agents: @shipped for all eight, or one such as @cfr."
)

OutputDir = Annotated[
    Path | None,
    typer.Option(
        "-o", "--output-dir", metavar="DIR", help="Save results.json, results.md and report.html."
    ),
]
Adjust = Annotated[
    bool, typer.Option(help="Take the luck of the cards out, which needs far fewer hands.")
]
Aivat = Annotated[
    bool | None,
    typer.Option(
        "--aivat/--no-aivat",
        help="Heads-up against an agent that states its range, such as @pro, take out the luck of "
        "its cards and actions too. For slow bots. Default: on for a remote bot against @pro.",
    ),
]
Deals = Annotated[
    str | None,
    typer.Option(
        metavar="lineup|rotation|fresh",
        help="Which hands share a deal: all orderings of a line-up (the default up to 3 seats), "
        "the rotations of one ordering (from 4), or none.",
    ),
]


def _count(summary: str) -> Any:
    return Annotated[int | None, count_option(help=summary)]


def _flag(kind: Any, metavar: str, summary: str) -> Any:
    return Annotated[kind | None, typer.Option(metavar=metavar, help=summary)]


def _switch(flag: str, summary: str) -> Any:
    return Annotated[bool | None, typer.Option(flag, help=summary)]


def _shared_flags(max_stack: int, stretch: int) -> dict[str, Any]:
    return {
        "seed": Seed,
        "small_blind": _flag(float, "CHIPS", "Default: 5."),
        "big_blind": _flag(float, "CHIPS", "Default: 10."),
        "ante": _flag(float, "CHIPS", "What every seat pays before the blinds. Default: 0."),
        "big_blind_ante": _flag(float, "CHIPS", "What the big blind pays as the table's ante."),
        "straddle": _flag(float, "CHIPS", "A third blind, posted after the big blind."),
        "rake_percent": _flag(float, "PERCENT", "What the house takes from pots that see a flop."),
        "rake_cap": _flag(float, "CHIPS", "The most rake in one hand. Default: no cap."),
        "min_stack_bb": _flag(float, "BB", "Each stack is drawn from this... Default: 100."),
        "max_stack_bb": _flag(float, "BB", f"...up to this. Default: {max_stack}."),
        "max_raises": _flag(str, "N|none", "The cap on bets and raises per street. Default: 3."),
        "chip": _flag(float, "CHIPS", "The smallest amount. Default: 0.01, or 1 with an ACPC bot."),
        "stretch": _count(
            f"Games that one instance of a stateful agent plays. Default: up to {stretch:,}."
        ),
        "hide_cards": _switch("--hide-cards/--open-cards", "Which hole cards agents are shown."),
        "act_timeout": _flag(str, "SECONDS|none", "The time for one decision. Default: 30."),
        "strict": _switch("--strict", "Stop at an agent's first error."),
        "check": _switch("--check", "Check the engine's invariants at every event (slow)."),
        "workers": _count("Worker processes; 0 plays in this one. Default: one per core."),
        "concurrency": _count(
            "Tables a worker opens while agents wait. Default: 32; isolated, 256."
        ),
        "cluster": _flag(str, "ADDRESS", "Play on this Dask scheduler's workers."),
        "replay": _flag(int, "HAND", "Play and show only this hand of the run with this --seed."),
    }


def with_run_flags(
    *only: str, max_stack: int = 100, stretch: int = 500, may_isolate: bool = False
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the shared flags, or `only` some. Those passed reach it in its `options`."""
    flags = _shared_flags(max_stack, stretch)
    flags = {name: flags[name] for name in only or flags}
    if may_isolate:
        flags |= {"isolate": Isolate, "sandbox": Sandbox, "max_memory": MaxMemory}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def with_flags(**given: Any) -> None:
            options = {name: value for name in flags if (value := given.pop(name)) is not None}
            for name, kind in (("max_raises", int), ("act_timeout", float)):
                if name in options:
                    flag = "--" + name.replace("_", "-")
                    options[name] = number_or_none(flag, options[name], kind)
            command(**given, options=options | {"progress": True})

        own = inspect.signature(command).parameters.values()
        declare_parameters(with_flags, [each for each in own if each.name != "options"], flags)
        return with_flags

    return decorate
