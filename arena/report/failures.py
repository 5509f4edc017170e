"""Why each agent failed to act: its first exception, and its own line, as a page shows them."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from traceback import FrameSummary
from typing import Any, Self

from arena._util.text import without_surrogates
from arena.agents.loading.own_code import own_frame
from arena.workers.job import Fault

MAX_CHARACTERS = 400  # of an exception, and of a line of code
SHORTEST_SECRET = 8  # shorter values of the environment, such as "1" or "C", are ordinary text

_GROUP_MARGIN = re.compile(r"^ +\| ?|^ +\+-.*\n", re.MULTILINE)  # around an ExceptionGroup's parts
_FRAME = re.compile(
    r'^  File "(?P<file>.*)", line (?P<number>\d{1,9}), in (?P<function>.*)\n'
    r"(?:    (?P<code>.*)\n)?"
    r"(?:    .*\n|  \[Previous line repeated.*\n)*",
    re.MULTILINE,
)
_BETWEEN_CHAINED = re.compile(
    r"^(?:The above exception was the direct cause|During handling of the above exception).*:\n",
    re.MULTILINE,
)
_ARENA_MODULE = re.compile(r"\Aarena(?:\.\w+)*\.(?=\w+(?::|$))", re.MULTILINE)
_QUOTED_FOLDER = re.compile(r"""(?<=['"])/[^'"\n]*/""")  # which may have spaces in it
_FOLDER = re.compile(r"""(?<![\w/.~)\]])/(?:[^\s'"/:]+/)+""")
_ADDRESS = re.compile(r"""\b[a-z][a-z0-9+]{1,20}://[^\s'"]+""")


@dataclass(frozen=True)
class Failure:
    exception: str
    place: str = ""  # such as "bot.py, line 7, in act"; empty if no code of the bot's was running
    code: str = ""
    hand: int | None = None

    @classmethod
    def of(cls, traceback: str, hand: int | None = None) -> Self:
        """Read a traceback as text, which is all that an isolated bot's process sends."""
        text = _GROUP_MARGIN.sub("", without_surrogates(traceback))
        found = list(_FRAME.finditer(text))
        after_frames = text[found[-1].end() :] if found else text
        # The last of a chain has no frames if the arena raised it.
        exception = _ARENA_MODULE.sub("", _BETWEEN_CHAINED.split(after_frames)[-1].strip())
        frame = own_frame(
            [
                FrameSummary(at["file"], int(at["number"]), at["function"], line=at["code"] or "")
                for at in found
            ]
        )
        if frame is None:
            return cls(_bounded(exception), hand=hand)
        place = f"{Path(frame.filename).name}, line {frame.lineno}, in {frame.name}"
        return cls(_bounded(exception), _bounded(place), _bounded(frame.line or ""), hand)

    def __str__(self) -> str:
        """The failure in one line."""
        exception = " ".join(self.exception.split())
        return f"{exception} ({self.place})" if self.place else exception

    @classmethod
    def for_publishing(cls, traceback: str) -> Self:
        """Secrets go before the text is cut, which could leave half of one."""
        failure = cls.of(_without_secrets(traceback))
        return replace(failure, exception=publishable(failure.exception))


class FirstFailures(dict[str, Failure]):
    """By agent, the failure in the hand with the lowest number, whichever worker played it."""

    def add(self, faults: Iterable[Fault]) -> None:
        for fault in faults:
            known = self.get(fault.agent)
            if known is None or fault.hand_id < (known.hand or 0):
                self[fault.agent] = Failure.of(fault.traceback, fault.hand_id)

    def in_words(self, agent: str) -> str | None:
        return str(self[agent]) if agent in self else None

    def to_json(self) -> dict[str, dict[str, Any]]:
        return {name: asdict(failure) for name, failure in self.items()}

    @classmethod
    def from_json(cls, saved: Mapping[str, Mapping[str, Any]]) -> Self:
        return cls({name: Failure(**fields) for name, fields in saved.items()})


def publishable(text: str) -> str:
    """An error's text without this machine's folders, addresses or environment."""
    text = _ADDRESS.sub("[address]", _without_secrets(text))
    for folder in (os.getcwd(), os.path.expanduser("~")):  # noqa: PTH109, PTH111 (these are text)
        if " " in folder:
            text = text.replace(folder, "/folder")
    return _FOLDER.sub("", _QUOTED_FOLDER.sub("", text))


def _without_secrets(text: str) -> str:
    """A bot inherits the environment, and an error may quote any of it."""
    for value in sorted(os.environ.values(), key=len, reverse=True):
        is_secret = len(value) >= SHORTEST_SECRET and value in text
        if is_secret and not os.path.exists(value):  # noqa: PTH110 (Path's raises on a long name)
            text = text.replace(value, "[hidden]")
    return text


def _bounded(text: str) -> str:
    text = text.strip()
    return text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]}…"
