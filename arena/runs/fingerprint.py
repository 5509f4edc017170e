"""What identifies an agent's play, so that a resumed run can tell that nothing has changed."""

import hashlib
from pathlib import Path

from arena.agents.config import AgentConfig
from arena.agents.loading.digest import stable_digest
from arena.agents.loading.python_config import ObjectConfig


def fingerprint(config: AgentConfig) -> dict[str, str]:
    """A digest of each part of an agent, keyed by what a message would call that part."""
    if isinstance(config, ObjectConfig):
        return {"code": stable_digest(config.source)}
    # Files count by content, not place. Without defaults, a later release can add keys.
    paths = {key for key, value in config if isinstance(value, Path)}
    written = config.type + config.model_dump_json(
        exclude_defaults=True, exclude=paths, fallback=stable_digest
    )
    parts = {"config": hashlib.sha256(written.encode()).hexdigest()}
    if config.changes:
        parts["set of attributes"] = stable_digest(config.changes)
    for file in config.files():
        with file.open("rb") as opened:
            digest = hashlib.file_digest(opened, "sha256").hexdigest()
        parts[f"file {file.name}"] = parts.get(f"file {file.name}", "") + digest
    return parts


def as_in_version_1(config: AgentConfig, saved: list[dict[str, str]]) -> AgentConfig:
    """The shipped CFR config has since gained `start_from`. An older run goes on without it."""
    if (model := getattr(config, "opponent_model", None)) is None:
        return config
    older = config.model_copy(
        update={"opponent_model": model.model_copy(update={"start_from": "styles"})}
    )
    return older if fingerprint(older) in saved else config
