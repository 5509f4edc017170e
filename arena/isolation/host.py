"""The program in a bot's process: loads the bot, and then describes it or plays it."""

import asyncio
import gc
import os
import pickle
import resource
import sys
import time
from contextlib import nullcontext, suppress
from typing import Any

from arena._util.children import ONE_THREAD
from arena._util.resources import peak_memory
from arena._util.text import without_surrogates
from arena.agents.config import MAX_NAME_LENGTH, AgentConfig, table_sizes_of
from arena.agents.loading.bot_files import describe_failure
from arena.agents.loading.python_config import PythonConfig
from arena.agents.opened_files import FileWatcher, watching
from arena.agents.remote.start_watch import program_starts
from arena.confinement.policy import Policy
from arena.errors import InputError, RunError
from arena.isolation.messages import LAYOUT
from arena.isolation.player import Player
from arena.isolation.protocol import (
    MAX_ERROR_CHARACTERS,
    MAX_TABLES,
    REPLY_HEADER,
    REQUEST_HEADER,
    Profile,
    Reply,
    Start,
)
from arena.simulation.agent import Agent
from arena.workers.job import Job
from arena.workers.worker import LoopRunner

_BUILD_SECONDS, _MEMORY_SHARE = 0.25, 0.25  # what the instances for all tables may take
_MIN_TABLES = 2


class _Pipes:
    """Takes over standard input and output, so that the bot's prints go to its log."""

    def __init__(self) -> None:
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self.files = FileWatcher()
        """Each reply names the files that the bot has opened since the last."""

    async def readable(self) -> None:
        loop, ready = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(self._requests, ready.set)
        await ready.wait()
        loop.remove_reader(self._requests)

    def receive(self) -> Any:
        """The next message, or None once the arena has no more."""
        header = self._requests.read(REQUEST_HEADER.size)
        return header and pickle.loads(self._requests.read(*REQUEST_HEADER.unpack(header)))

    def send(self, reply: Reply | None, answers: bytes | bytearray = b"") -> None:
        if opened := self.files.take():
            reply = reply or Reply()
            reply.opened = opened.with_text_names()
        text = reply.model_dump_json(exclude_defaults=True).encode() if reply else b""
        self._replies.write(REPLY_HEADER.pack(len(answers), len(text)) + answers + text)
        self._replies.flush()


def _explain(error: BaseException) -> str:
    text = str(error) if isinstance(error, InputError | RunError) else describe_failure(error)
    if "MemoryError" in text:
        text += "; it needs more than --max-memory allows"
    return without_surrogates(text[-MAX_ERROR_CHARACTERS:])


def _profile(config: AgentConfig, max_memory: int) -> Profile:
    try:
        agent = config.build()
        began, memory = time.monotonic(), peak_memory()
        config.build()  # the first one may have filled caches
        by_time = _BUILD_SECONDS / max(time.monotonic() - began, 1e-9)
        by_memory = _MEMORY_SHARE * max_memory / max(peak_memory() - memory, 1)
        name = config.default_name(None, agent)[:MAX_NAME_LENGTH]
        return Profile(
            name=without_surrogates(name),
            stateful=bool(agent.stateful),
            sees_all_cards=bool(agent.sees_all_cards),
            table_sizes=table_sizes_of(agent),
            has_historian=getattr(agent.historian, "__func__", None) is not Agent.historian,
            tables=int(max(_MIN_TABLES, min(by_time, by_memory, MAX_TABLES))),
        )
    except Exception as error:
        return Profile(error=_explain(error))


def _describe(config: AgentConfig, max_memory: int) -> dict[str, Profile]:
    """A Python config that names no class stands for every agent in its file."""
    if not (isinstance(config, PythonConfig) and config.target.endswith(":")):
        return {"": _profile(config, max_memory)}
    profiles, classes = {}, config.agents_in_module()
    for name, found in classes.items():
        named = config.model_copy(update={"target": config.target + name})
        profiles[name] = _profile(named, max_memory)
        others = (each for each in classes.values() if each is not found)
        profiles[name].is_base = any(issubclass(each, found) for each in others)
    return profiles


async def _play(job: Job[Any], pipes: _Pipes) -> None:
    with job.configs[0].own_imports():  # it has the process to itself
        player = Player(job)
        await player.open()
        gc.freeze()
        pipes.send(None)
        while message := pipes.receive():
            answers, failures = await player.take_turn(*message)
            notes, was_starting = player.take_notes(), program_starts.take()
            reply = None
            if failures or notes or was_starting:
                reply = Reply(failures=failures, notes=notes, was_starting=was_starting)
            pipes.send(reply, answers)
            if player.is_waiting:  # its connections and timers must go on between turns
                await pipes.readable()
        await player.close()


def _confine(policy: Policy) -> None:
    from arena.confinement.barriers import confine
    from arena.isolation.unlisted_imports import import_without_listing

    confine(policy)
    import_without_listing([*policy.readable, *policy.writable])


def _limit_memory(max_memory: int) -> int:
    """Set the limit, and return it. The arena also watches the memory from outside."""
    # Not RLIMIT_AS: libraries reserve far more addresses than they use.
    allowed = resource.getrlimit(resource.RLIMIT_DATA)[1]
    limit = max_memory if allowed == resource.RLIM_INFINITY else min(max_memory, allowed)
    with suppress(ValueError, OSError):  # macOS refuses one below the addresses already reserved
        resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
    return limit


def main() -> None:
    pipes = _Pipes()
    if policy := pipes.receive():
        _confine(policy)  # before the greeting, so that a failure is not taken for the bot's
    pipes.send(Reply(layout=LAYOUT))
    if not (message := pipes.receive()):
        return
    start = Start(*message)
    sys.path[:] = start.import_path
    os.environ.update(ONE_THREAD | dict(os.environ))  # a sandbox may have cleared them
    os.environ["ARENA_CACHE_DIR"] = start.cache
    limit = _limit_memory(start.max_memory)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    gc.set_threshold(20_000)
    try:
        job = pickle.loads(start.packed_job)
        if start.folder:
            os.chdir(start.folder)
        with watching(pipes.files.note) if job.configs[0].is_users_python else nullcontext():
            if start.describe:
                pipes.send(Reply(agents=_describe(job.configs[0], limit)))
            else:
                LoopRunner().run(_play(job, pipes))
    except BaseException as error:
        print(text := _explain(error))
        pipes.send(Reply(error=text))


if __name__ == "__main__":
    main()
