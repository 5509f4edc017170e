"""Says what kept a league's entries from their rivals and the seed, in this run and before it."""

from arena.confinement import policy
from arena.isolation.connection import Limits
from arena.runs.league.store import LeagueStore


def record_protection(store: LeagueStore, limits: Limits) -> str:
    """Call it before any entry runs. It returns the sentences for the report."""
    was_unconfined = store.get("unconfined")
    if was_unconfined is None and (settings := store.get("settings")):
        was_unconfined = not settings.get("sandbox")  # version 1.1 confined nothing itself
    is_unconfined = not (limits.confined or limits.sandbox)
    store.put("unconfined", {"": bool(was_unconfined or is_unconfined)})
    sentences = [_protection(limits)]
    if was_unconfined and not is_unconfined:
        sentences.append(
            "An earlier run in this directory was not confined, and its matches count."
        )
    if limits.allow_remote:
        sentences.append("Remote entries were allowed, and nothing limits their servers.")
    return " ".join(sentences)


def _protection(limits: Limits) -> str:
    if limits.confined:
        return (
            f"Landlock (version {policy.landlock_version()}) and seccomp kept each entry from its "
            "rivals' files, the results, other processes and the network."
        )
    if limits.sandbox:
        return "The entries ran in the organiser's --sandbox, which decided what they could reach."
    return (
        "The entries were not confined (--no-sandbox): each could read and change its rivals, "
        "the seed and the results."
    )
