"""What a comparison needs in order to go on from the checkpoint of an earlier release."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.agents.config import AgentConfig
from arena.display.console import note
from arena.runs.checkpoint import NOT_RECORDED, Checkpoint, found_under, named_under
from arena.runs.compare.old_examples import upgrade_examples
from arena.runs.fingerprint import fingerprint
from arena.runs.scoring.scorer import REPORT_CELLS, TOTALS
from arena.runs.stretches import LONG
from arena.stats import tally
from arena.stats.sampling import ENOUGH_BIG_POTS


def upgrade(header: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> None:
    """A new setting needs a new version, and a step here that says what it was in older files."""
    header["done"] = int(arrays[f"{TOTALS}at"][0])
    header["finished"] = header["done"] == header["settings"]["num_games"]
    if header["version"] == 1:
        _from_version_1(header, arrays)
    # Version 1 did not reorder the agents that fill up a sampled line-up, nor may its successors.
    header.setdefault("reorders_repeats", header.get("first_version") != 1)


def _from_version_1(header: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> None:
    """Version 1 had one way to deal and to cut stretches, and kept fewer figures."""
    settings = header["settings"]
    if report := found_under(REPORT_CELLS, arrays):
        arrays |= named_under(REPORT_CELLS, upgrade_examples(report, settings))
    settings["deals"] = "lineup" if settings["seatings"] is None else "rotation"
    settings["aivat"] = False
    settings["stretch"] = list(LONG.lengths)
    header["act_timeouts"] = [(0, NOT_RECORDED)]
    header["first_version"] = 1

    counts = arrays[f"{TOTALS}counts"]
    counts = np.pad(counts, ((0, 0), (0, tally.COLUMNS - counts.shape[1])))
    # Its answers were at least its calls, its raises and the chances to enter that it did not fail.
    chances_taken = np.maximum(counts[:, tally.VPIP_CHANCES] - counts[:, tally.ERRORS], 0)
    counts[:, tally.ANSWERS] = chances_taken + counts[:, tally.RAISES] + counts[:, tally.CALLS]
    counts[:, tally.BIG_POTS] = ENOUGH_BIG_POTS if header["done"] else 0
    arrays[f"{TOTALS}counts"] = counts
    no_luck = ((0, 0), (0, 1), (0, 0))
    arrays[f"{TOTALS}sums"] = np.pad(arrays[f"{TOTALS}sums"], no_luck)


def field_as_it_began(
    configs: list[AgentConfig], saved: Checkpoint, games: int
) -> list[AgentConfig]:
    """The shipped CFR config gained `start_from` after version 1. Such a run goes on without it."""
    if saved.state.get("first_version") != 1:
        return configs
    if saved.done < games and any(config.type.startswith("cfr_") for config in configs):
        note("an older release began this run; from here its CFR agent has today's search")
    older = []
    for config in configs:
        if (model := getattr(config, "opponent_model", None)) is not None:
            without = model.model_copy(update={"start_from": "styles"})
            candidate = config.model_copy(update={"opponent_model": without})
            if any(
                fingerprint(candidate).items() <= each.items() for each in saved.agents.values()
            ):
                config = candidate
        older.append(config)
    return older
