"""The parts of a written hand that seldom change, encoded once."""

import json
import re
from functools import lru_cache

from arena._util.names import unique_names

SITE = "holdem-arena"
WRITER_VERSION = "1.0.0"  # rises only when what is written changes
NO_DATE = "2000-01-01T00:00:00Z"  # no clock, so that a seed always gives the same bytes

# The standard has no field for the raise cap or the smallest chip, so the table's name holds them.
_TABLE_NAME = re.compile(r"Arena \(max raises (none|[0-9]{1,10}), chip ([0-9.]+(?:e[-+][0-9]+)?)\)")


@lru_cache(maxsize=64)
def table_heading(date: str, max_raises: int, chip: float) -> bytes:
    """A hand's text up to the digits of its game number. A negative `max_raises` is no cap."""
    fields = {
        "spec_version": "1.4.7",
        "site_name": SITE,
        "network_name": SITE,
        "internal_version": WRITER_VERSION,
        "tournament": False,
        "start_date_utc": date,
        "table_name": f"Arena (max raises {'none' if max_raises < 0 else max_raises}, chip {chip})",
        "game_type": "Holdem",
        "bet_limit": {"bet_type": "NL", "bet_cap": 0},
        "currency": "XPM",
        "game_number": "",
    }
    return json.dumps({"ohh": fields}, separators=(",", ":")).removesuffix('"}}').encode()


@lru_cache(maxsize=64)
def read_table_name(name: str) -> tuple[int | None, float] | None:
    """The raise cap and the chip, if the arena named this table."""
    found = _TABLE_NAME.fullmatch(name)
    try:
        return found and (None if found[1] == "none" else int(found[1]), float(found[2]))
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def quoted_names(names: tuple[str, ...]) -> tuple[bytes, ...]:
    # Half of a surrogate pair, as in an undecodable file name, would make the JSON unreadable.
    readable = (name.encode(errors="replace").decode() for name in names)
    return tuple(json.dumps(name).encode() for name in unique_names(readable))
