"""The standings of each entry's earlier versions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime

from arena.runs.league.result import PastStanding
from arena.runs.league.store import LeagueStore
from arena.stats.standing import Standing


def record_standings(
    store: LeagueStore, lines: Sequence[Standing], versions: Mapping[str, str]
) -> list[PastStanding]:
    """Save these, and return every version's of each entry that has changed or left."""
    date = f"{datetime.now():%Y-%m-%d %H:%M}"
    current = {}
    for rank, line in enumerate(lines, 1):
        name, version = line.name, versions[line.name]
        figures = rank, len(lines), line.rate, line.interval
        current[f"{name}/{version}"] = name, date, *figures, version
    store.put("standing", current)
    seen: Counter[str] = Counter()
    every = []
    for name, when, rank, entries, rate, interval, version in store.all("standing"):
        seen[name] += 1
        figures = rank, entries, rate, interval and tuple(interval)
        every.append(PastStanding(name, seen[name], when, *figures, f"{name}/{version}" in current))
    changed = {each.name for each in every if not each.is_current}
    return sorted((each for each in every if each.name in changed), key=lambda each: each.name)
