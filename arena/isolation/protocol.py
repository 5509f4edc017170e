"""What the arena and a bot's process say to each other, in strict turns over two pipes.

The arena's messages are pickles. The process is not trusted, so its replies are JSON and numbers.
"""

import struct
from typing import NamedTuple

from pydantic import BaseModel, Field

from arena.agents.opened_files import OpenedFiles

REQUEST_HEADER = struct.Struct("=Q")  # the size of the pickle
REPLY_HEADER = struct.Struct("=II")  # the sizes of the packed answers and of the JSON
MAX_REPLY_BYTES = 16_000_000
MAX_ERROR_CHARACTERS = 4000
MAX_TABLES = 256


class Start(NamedTuple):
    """The message after the policy. The process then describes its agents, or stays to play."""

    import_path: list[str]
    cache: str  # the arena's cache folder, which a sandbox's environment may not name
    max_memory: int  # in bytes
    packed_job: bytes  # a job with one config
    describe: bool
    folder: str | None  # its working directory, if not the arena's


class Profile(BaseModel):
    """What a run must know of an agent before it plays."""

    name: str = Field(default="", max_length=1000)
    stateful: bool = False
    sees_all_cards: bool = False
    table_sizes: list[int] | None = Field(default=None, max_length=100)
    has_historian: bool = False
    is_base: bool = False  # another agent in its file derives from it
    tables: int = Field(default=MAX_TABLES, ge=1, le=MAX_TABLES)  # fewer if it is costly to build
    error: str | None = None  # why it cannot be built


class Failure(BaseModel):
    instance: int
    text: str
    stops_run: bool = False


class Reply(BaseModel):
    """The JSON of any reply."""

    layout: list[int] = Field(default_factory=list)
    error: str | None = None  # why the bot cannot be loaded
    agents: dict[str, Profile] = Field(default_factory=dict)  # by class
    failures: list[Failure] = Field(default_factory=list)
    notes: dict[int, str] = Field(default_factory=dict)  # by instance, for its current decision
    was_starting: bool = False  # the dealer spent this turn waiting for its program to start
    opened: OpenedFiles | None = None  # the files that are new since the last reply
