"""An entry's version also depends on the files that it turns out to open as it plays."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from arena.runs.fingerprint import Fingerprint, Parts
from arena.runs.league.entries import WRITTEN, Entries, digest_of
from arena.runs.league.store import LeagueStore

_KIND = "opened files"


class _Watched(NamedTuple):
    fingerprint: Fingerprint
    key: str
    seen: list[Parts]  # each state of the files that the entry has played with
    number: int  # of the present state


class EntryVersions:
    """An entry keeps the digest from its loading until a file that it has opened changes.

    So a store that knows nothing of opened files keeps its matches.
    """

    def __init__(self, store: LeagueStore, entries: Entries) -> None:
        self._store, self._configs = store, entries.configs
        self._watched: dict[str, _Watched] = {}
        self.by_name = dict(entries.versions)
        for name, config in entries.configs.items():
            if not config.is_users_python:
                continue
            key = digest_of([name, entries.versions[name]])
            fingerprint = Fingerprint(config, config.opened.paths())
            seen = store.get(_KIND, key) or []
            unchanged = (at for at, parts in enumerate(seen) if not fingerprint.resume(parts))
            number = next(unchanged, len(seen))
            self._watched[name] = _Watched(fingerprint, key, seen, number)
            if number:
                self.by_name[name] = digest_of([entries.versions[name], number])
        self.save(entries.configs)

    def save(self, names: Iterable[str]) -> None:
        """Save what these entries have opened. Call it before saving what they have played."""
        changed = {}
        for name in self._watched.keys() & names:
            fingerprint, key, seen, number = self._watched[name]
            parts = fingerprint.to_save()
            if number == len(seen):
                seen.append({})
            if seen[number] != parts:
                seen[number], changed[key] = parts, seen
                written = map(os.path.realpath, self._configs[name].opened.written.copy())
                self._store.put(WRITTEN, {file: file for file in written})
        if changed:
            self._store.put(_KIND, changed)
