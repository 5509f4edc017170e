"""The options that several kinds of run share. A run's own set derives from those it takes."""

from dataclasses import replace
from os import PathLike
from typing import Annotated, TypeAlias, TypedDict

from arena._util.numbers import MAX_SEED
from arena._util.options import Choice, Count, FilePath, InReplay, Number, Switch, Text

AGENTS = "Agents"
LUCK = "Luck"
OUTPUT = "Output"
WORKERS = "Workers"

MAX_STRETCH = 1_000_000
MAX_CONCURRENCY = 1_000_000
MAX_WORKERS = 1024
MIN_MEMORY_MB = 200  # Python and the arena need most of that

# Commands that are not runs take these too.
SEED = Count(
    None,
    "The same seed gives the same result. Default: a new one, which is printed.",
    short="-s",
    least=0,
    most=MAX_SEED,
    in_replay=InReplay.LEFT_OUT,  # that command names the seed in use
)
WORKER_PROCESSES = Count(
    None,
    "Worker processes; 0 does the work in this one. Default: one per core.",
    heading=WORKERS,
    least=0,
    most=MAX_WORKERS,
    in_replay=InReplay.LEFT_OUT,
)
APPEND_TO_FILE = Switch(
    False, "Add to an existing file.", heading=OUTPUT, in_replay=InReplay.REFUSED
)
REPLACE_FILE = Switch(
    False, "Replace an existing file.", heading=OUTPUT, in_replay=InReplay.REFUSED
)
HISTORY_EXTENSIONS = ".ohh, .phhs or .txt (PokerStars), which .gz compresses"
HISTORY_FORMAT = Text(
    None,
    "The format of the hands. Default: by the file's extension, or ohh.",
    metavar="ohh|phh|pokerstars",
    heading=OUTPUT,
    in_replay=InReplay.REFUSED,
)
HISTORY_OR_PARQUET = replace(HISTORY_FORMAT, metavar=f"{HISTORY_FORMAT.metavar}|parquet")

Force: TypeAlias = Annotated[
    bool,
    Switch(
        False,
        "Replace an unfinished run, another kind of run, or other files.",
        heading=OUTPUT,
        in_replay=InReplay.REFUSED,
    ),
]
Adjust: TypeAlias = Annotated[
    bool,
    Switch(
        True,
        "Take the luck of the cards out, which needs far fewer hands.",
        off="--no-adjust",
        heading=LUCK,
    ),
]
Aivat: TypeAlias = Annotated[
    bool | None,
    Switch(
        None,
        "Heads-up against an agent that states its range, such as @pro, take out the luck of its "
        "cards and actions too. Default: on against @pro in a duel, in a rating of up to 100,000 "
        "hands, and for a remote bot.",
        off="--no-aivat",
        heading=LUCK,
    ),
]
Sandbox: TypeAlias = Annotated[
    str | None,
    Text(
        None,
        "Isolate, and start each bot's process through this command, such as bwrap. An option "
        "with {path} in it is repeated for each path that the bot needs.",
        metavar="COMMAND",
        heading=AGENTS,
    ),
]
MaxMemory: TypeAlias = Annotated[
    int | None,
    Count(
        None,
        "Each isolated bot's memory. Default: 2,000.",
        metavar="MB",
        heading=AGENTS,
        least=MIN_MEMORY_MB,
        most=10**8,
    ),
]


class SeedOptions(TypedDict, total=False):
    """What everything that seats an agent takes."""

    seed: Annotated[int | None, SEED]
    act_timeout: Annotated[
        float | None,
        Number(30, "The time for one decision.", metavar="SECONDS", heading=AGENTS, above=0),
    ]


class LocalRunOptions(SeedOptions, total=False):
    """What every run takes."""

    workers: Annotated[int | None, WORKER_PROCESSES]
    max_requests: Annotated[
        int | None,
        Count(
            None,
            "Stop once the chat models have made so many requests, with those before a resume.",
            heading=AGENTS,
            least=1,
            in_replay=InReplay.REFUSED,
        ),
    ]
    progress: Annotated[
        bool, Switch(False, "Show progress on standard error.", heading=OUTPUT, has_flag=False)
    ]


class RunOptions(LocalRunOptions, total=False):
    """What every run that plays whole hands takes."""

    concurrency: Annotated[
        int | None,
        Count(
            None,
            "Tables that a worker opens while agents wait. Default: 32, or 256 if isolated.",
            heading=WORKERS,
            least=1,
            most=MAX_CONCURRENCY,
            in_replay=InReplay.LEFT_OUT,
        ),
    ]
    cluster: Annotated[
        str | None,
        Text(
            None,
            "Play on this Dask scheduler's workers.",
            metavar="ADDRESS",
            heading=WORKERS,
            in_replay=InReplay.LEFT_OUT,
        ),
    ]


class StretchOptions(TypedDict, total=False):
    stretch: Annotated[
        int | None,
        Count(
            None,
            "Games that one instance of a stateful agent plays. Default: chosen by the run.",
            heading=AGENTS,
            least=1,
            most=MAX_STRETCH,
        ),
    ]


class CardOptions(TypedDict, total=False):
    hide_cards: Annotated[
        bool | None,
        Switch(
            None,
            "By default an agent sees only its own hole cards, unless it declares "
            "sees_all_cards. --open-cards shows all of them to every agent, and --hide-cards "
            "refuses an agent that declares it.",
            off="--open-cards",
            heading=AGENTS,
        ),
    ]


class DebugOptions(TypedDict, total=False):
    strict: Annotated[
        bool,
        Switch(
            False, "Stop at an agent's first error.", heading=AGENTS, in_replay=InReplay.REFUSED
        ),
    ]
    check: Annotated[
        bool,
        Switch(False, "Check the engine's invariants at every event (slow).", heading=WORKERS),
    ]


class IsolationOptions(TypedDict, total=False):
    isolate: Annotated[
        bool, Switch(False, "Run each Python bot in a process of its own.", heading=AGENTS)
    ]
    sandbox: Sandbox
    max_memory: MaxMemory


class LuckOptions(TypedDict, total=False):
    deals: Annotated[
        str | None,
        Choice(
            None,
            "Which hands share a deal: all orderings of a line-up (the default up to 3 seats), "
            "the rotations of one ordering (from 4), or none.",
            among=("lineup", "rotation", "fresh"),
            heading=LUCK,
        ),
    ]
    adjust: Adjust
    aivat: Aivat


class DirectoryOptions(TypedDict, total=False):
    output_dir: Annotated[
        str | PathLike[str] | None,
        FilePath(
            None,
            "Save the results and report.html here.",
            short="-o",
            metavar="DIR",
            in_replay=InReplay.REFUSED,
        ),
    ]
    force: Force


class ResumeOptions(DirectoryOptions, total=False):
    resume: Annotated[
        bool,
        Switch(False, "Go on with the run in --output-dir.", in_replay=InReplay.REFUSED),
    ]


class SaveHandsOptions(TypedDict, total=False):
    save_hands: Annotated[
        str | PathLike[str] | None,
        FilePath(
            None,
            f"Save the hands: {HISTORY_EXTENSIONS}, or .parquet.",
            heading=OUTPUT,
            in_replay=InReplay.REFUSED,
        ),
    ]
    format: Annotated[str | None, HISTORY_OR_PARQUET]


class FieldRunOptions(
    RunOptions,
    CardOptions,
    DebugOptions,
    IsolationOptions,
    ResumeOptions,
    SaveHandsOptions,
    total=False,
):
    """What the runs that rank a user's own field take."""
