"""What `--isolate`, `--sandbox` and `--max-memory` change in a run."""

import secrets
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from arena._util.outputs import OutputDirectory
from arena.agents.config import AgentConfig
from arena.agents.loading.field import FieldReader
from arena.display.console import note
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.isolation.connection import Limits


def long_seed() -> int:
    """Too many to try, for a bot that would match its own cards against each."""
    return 2**62 + secrets.randbits(62)


def isolates(options: Mapping[str, Any]) -> bool:
    return bool(options.get("isolate")) or options.get("sandbox") is not None


def limits_from(options: Mapping[str, Any], in_league: bool = False) -> "Limits":
    from arena.isolation.connection import DEFAULT_MEMORY_MB, Limits
    from arena.isolation.sandbox import parse_sandbox

    sandbox, memory = options["sandbox"], options["max_memory"]
    return Limits(
        [] if sandbox is None else parse_sandbox(sandbox),
        (memory or DEFAULT_MEMORY_MB) * 10**6,
        options["act_timeout"],
        in_league,
    )


def reader_for(options: Mapping[str, Any]) -> FieldReader:
    """Pass it to `load_configs`, in a run that takes `--isolate`."""
    if isolates(options):
        from arena.isolation.loading import IsolatingReader

        return IsolatingReader(limits_from(options))
    if options.get("max_memory") is not None:
        raise InputError("--max-memory caps an isolated bot; add --isolate")
    return FieldReader()


@contextmanager
def bot_logs(
    configs: Sequence[AgentConfig],
    directory: OutputDirectory | None,
    keep: Collection[str] = (),
) -> Iterator[None]:
    """Within the block, what each isolated bot prints goes to a file of its own."""
    if not any(config.isolation for config in configs):
        yield
        return
    from arena.isolation.logs import open_logs
    from arena.isolation.proxy import isolation_of

    bots = {str(config.name): bot for config in configs if (bot := isolation_of(config))}
    logs = []
    try:
        with open_logs(list(bots), directory, keep) as logs:
            for bot, log in zip(bots.values(), logs, strict=True):
                bot.log = log
            yield
    finally:
        if kept := [log.path for log in logs if log.path and log.path.exists()]:
            note(f"what the bots printed is in {kept[0].parent if kept[1:] else kept[0]}")
