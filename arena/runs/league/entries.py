"""Loads a league's entries, each in a process of its own, and keeps every problem."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena._util.resources import available_cores
from arena._util.text import without_surrogates
from arena.agents.config import AgentConfig
from arena.display.console import Progress, note
from arena.errors import InputError
from arena.game.stakes import Stakes
from arena.isolation.connection import Limits
from arena.isolation.fork_server import release_server
from arena.isolation.launch import SandboxError
from arena.runs.fingerprint import fingerprint
from arena.runs.league.entry_reader import EntryReader
from arena.runs.league.entry_search import Entry, with_unique_names
from arena.runs.league.exposure import check_exposure
from arena.runs.league.protection import record_protection
from arena.runs.league.store import LeagueStore

WRITTEN = "written file"  # the store's kind for those that an entry has written


class Entries(NamedTuple):
    """Each is by name, in the order of the names."""

    configs: dict[str, AgentConfig]
    versions: dict[str, str]  # a digest of all that decides an entry's play
    problems: dict[str, str]
    confinement: str  # for the report: what held


class _Loaded(NamedTuple):
    config: AgentConfig
    digest: str
    siblings_digest: str


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def load_entries(
    found: list[Entry],
    limits: Limits,
    stakes: Stakes,
    output_dir: Path | None,
    store: LeagueStore,
    progress: Progress | None = None,
) -> Entries:
    if limits.confined:
        check_exposure(found, output_dir)
    confinement = record_protection(store, limits)
    readers = [EntryReader(limits, entry, found, output_dir) for entry in found]

    written = set(map(Path, store.all(WRITTEN)))

    def load(reader: EntryReader) -> _Loaded | str:
        try:
            config = reader.load()
            config.check_stakes(stakes)
            if config.build().sees_all_cards:
                return "it reads every seat's cards"
            reader.written = written | {Path(file).resolve() for file in config.opened.written}
            digest = digest_of([fingerprint(config), reader.data_digest(config)])
            return _Loaded(config, digest, reader.siblings_digest())
        except SandboxError:
            raise
        except (InputError, OSError) as error:
            return str(error)

    if progress:
        note(f"Loading {len(found):,} {'entry' if len(found) == 1 else 'entries'}")
        progress.restart("entries loaded", len(found))
    loaded = []
    with ThreadPoolExecutor(available_cores()) as threads:
        try:
            for got in threads.map(load, readers):
                loaded.append(got)
                if progress:
                    progress.update(len(loaded))
        finally:
            for reader in readers:
                reader.is_stopped = True
    release_server()
    named = [
        replace(entry, name=entry.name or _name_of(got))
        for entry, got in zip(found, loaded, strict=True)
    ]
    entries = Entries({}, {}, {}, confinement)
    pairs = zip(with_unique_names(named), loaded, strict=True)
    for entry, got in sorted(pairs, key=lambda pair: pair[0].name):
        if isinstance(got, str):
            # The entrants will read it, and need not see where the organiser keeps their files.
            cause = got.removeprefix(f"{entry.source}: ") if entry.path else got
            cause = cause.replace(f"{entry.path.parent}/", "") if entry.path else cause
            entries.problems[entry.name] = without_surrogates(cause)
        else:
            entries.configs[entry.name] = got.config.model_copy(update={"name": entry.name})
            entries.versions[entry.name] = _version(entry.name, got, store)
    return entries


def _name_of(loaded: _Loaded | str) -> str:
    return "unnamed" if isinstance(loaded, str) else str(loaded.config.name)


def _version(name: str, loaded: _Loaded, store: LeagueStore) -> str:
    """Siblings count once they differ from the first seen, so older stores keep their matches."""
    key = digest_of([name, loaded.digest])
    if (first := store.get("first siblings", key)) is None:
        store.put("first siblings", {key: loaded.siblings_digest})
    elif first != loaded.siblings_digest:
        return digest_of([loaded.digest, loaded.siblings_digest])
    return loaded.digest
