"""The time in a hand's first line, in whichever zones the site gives it."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from arena.histories.hand_info import format_date
from arena.histories.source import with_plain_spaces

EASTERN = "America/New_York"
_TIME = re.compile(
    r"""
    (?P<year>\d{4})[/.-](?P<month>\d\d?)[/.-](?P<day>\d\d?)[ T-]+
    (?P<hour>\d\d?):(?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:\.\d+)?)?
    (?:[ ]?(?P<half>[AP]M)\b)?
    [ ]?\(?(?P<zone>[A-Z]*)
    (?:(?P<sign>[-+])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?
    """,
    re.ASCII | re.VERBOSE,
)
_CLOCK = re.compile(r"[0-9][0-9]{3}[/.-][0-9]{1,2}[/.-][0-9]{1,2}[ T-]+[0-9]{1,2}:[0-9:]+")
# Sites use one name for a zone all year, so these are places and not offsets.
_NAMES_BY_PLACE = {
    "UTC": "UTC GMT Z",
    EASTERN: "ET EST EDT",
    "America/Chicago": "CT CDT",
    "America/Denver": "MT MST MDT",
    "America/Los_Angeles": "PT PST PDT",
    "America/Anchorage": "AKT",
    "America/Halifax": "AT",
    "America/St_Johns": "NT",
    "America/Sao_Paulo": "BRT",
    "America/Argentina/Buenos_Aires": "ART",
    "Europe/Lisbon": "WET WEST",
    "Europe/London": "BST",
    "Europe/Paris": "CET CEST",
    "Europe/Athens": "EET EEST",
    "Europe/Moscow": "MSK",
    "Asia/Kolkata": "IST",
    "Asia/Shanghai": "CCT HKT SGT",
    "Asia/Tokyo": "JST KST",
    "Australia/Perth": "AWT AWST",
    "Australia/Adelaide": "ACT ACST",
    "Australia/Sydney": "AET AEST AEDT",
    "Pacific/Auckland": "NZT",
    "Pacific/Honolulu": "HT HST",
}
_PLACES = {name: place for place, names in _NAMES_BY_PLACE.items() for name in names.split()}


def date_of(data: bytes) -> str:
    """The hand's time, found without parsing the rest of it."""
    first = with_plain_spaces(data[:1000].partition(b"\n")[0].partition(b"\r")[0])
    return date_in(b" ".join(first.split()).decode("latin-1"))


def without_clock(text: str) -> str:
    """The text without its dates and times, which is then the same for a table's hands."""
    return _CLOCK.sub("", text)


def date_in(text: str) -> str:
    """PokerStars gives Eastern time last. GGPoker names no zone, which is taken as UTC."""
    first = _CLOCK.search(text)  # much quicker to look for
    return _date_at_start(text[first.start() :]) if first else ""


@lru_cache(maxsize=16)  # the arena's own hands all have one time
def _date_at_start(text: str) -> str:
    try:
        moments = [_moment(found) for found in _TIME.finditer(text)]
        if len(moments) > 1:
            moments = [max(reversed(moments), key=_certainty)]
        return format_date(moments[0]) if moments else ""
    except (ValueError, OverflowError):
        return ""


def _certainty(moment: datetime) -> int:
    """A time without a zone tells least, and then one in the hour that autumn repeats."""
    if moment.tzinfo is None:
        return 0
    return 2 if moment.utcoffset() == moment.replace(fold=1).utcoffset() else 1


def _moment(found: re.Match[str]) -> datetime:
    year, month, day, hour, minute, second = map(int, found.groups("0")[:6])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "PM" else 0)
    return datetime(year, month, day, hour, minute, second, tzinfo=_zone(found))


def _zone(found: re.Match[str]) -> tzinfo | None:
    if found["sign"] and found["zone"] in ("", "UTC", "GMT"):
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        return timezone(-offset if found["sign"] == "-" else offset)
    place = _PLACES.get(found["zone"])
    return ZoneInfo(place) if place else None
