"""What became of each hand that was read."""

from collections import Counter
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, NamedTuple

from arena.histories.finished_hand import FinishedHand
from arena.histories.parsed_hand import UNREAD, InvalidHand, UnreadHand, UnsupportedHand, exact_text
from arena.histories.reader import Entry
from arena.histories.replay import replay

MAX_PROBLEMS_KEPT = 100


class Problem(NamedTuple):
    file: str
    line: int
    game_number: str
    cause: str

    def __str__(self) -> str:
        hand = f", hand {self.game_number}" if self.game_number else ""
        return f"{self.file}, line {self.line}{hand}: {self.cause}"


class LeftOut(NamedTuple):
    """A hand that is invalid, or skipped for a reason."""

    key: int  # as FinishedHand.key
    problem: Problem | None = None
    names: tuple[str, ...] = ()
    reason: str = ""
    unread_at: tuple[str, int] | None = None  # the file and the line, if the reason is UNREAD


class UnreadFile(NamedTuple):
    line: int  # of the first hand that was not read
    hands: int


def replay_entry(entry: Entry) -> FinishedHand | LeftOut:
    parsed = None
    try:
        parsed = entry.parse()
        return replay(parsed)
    except UnreadHand:
        return LeftOut(_key_of_text(entry), reason=UNREAD, unread_at=(entry.file, entry.piece.line))
    except UnsupportedHand as reason:
        return LeftOut(_key_of_text(entry), reason=str(reason))
    except InvalidHand as cause:
        if parsed is None:
            return LeftOut(0, problem_of(entry, cause))
        names = tuple(player.name for player in parsed.players)
        return LeftOut(_key_of_text(entry), problem_of(entry, cause), names)


def problem_of(entry: Entry, error: InvalidHand) -> Problem:
    cause = str(error)
    if entry.format == "acpc" and not entry.piece.problem:
        small, big, stack = map(exact_text, entry.stakes)
        cause += f" (read with --small-blind {small} --big-blind {big} --stack {stack})"
    return Problem(entry.file, entry.piece.line, entry.game_number, cause)


def _key_of_text(entry: Entry) -> int:
    text = b"".join(entry.piece.text.replace(b"\xef\xbb\xbf", b"").split())
    return int.from_bytes(blake2b(text, digest_size=8).digest())


@dataclass
class ReadSummary:
    valid: int = 0
    invalid: int = 0
    repeated: int = 0  # later copies of a hand, which count nowhere else
    currencies: set[str] = field(default_factory=set)  # of the valid hands; "" is chips
    skipped_by_reason: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)  # the first ones only
    without_result: int = 0  # valid hands whose history gives no result, and so no rake
    unread_files: dict[str, UnreadFile] = field(default_factory=dict)
    passed_over: list[str] = field(default_factory=list)  # other files and directories

    @property
    def unread(self) -> int:
        """The skipped hands that are in an unknown format or language."""
        return self.skipped_by_reason[UNREAD]

    @property
    def needs_a_note(self) -> bool:
        """Whether the valid hands are less than the whole story."""
        return any([self.valid < self.hands, self.repeated, self.without_result, self.passed_over])

    @property
    def skipped(self) -> int:
        return self.skipped_by_reason.total()

    @property
    def hands(self) -> int:
        return self.valid + self.invalid + self.skipped

    def count(self, left_out: LeftOut) -> None:
        if left_out.unread_at:
            file, line = left_out.unread_at
            before = self.unread_files.get(file, UnreadFile(line, 0))
            self.unread_files[file] = UnreadFile(min(line, before.line), before.hands + 1)
        if left_out.problem is None:
            self.skipped_by_reason[left_out.reason] += 1
            return
        self.invalid += 1
        if len(self.problems) < MAX_PROBLEMS_KEPT:
            self.problems.append(left_out.problem)

    def skip_valid(self, reasons: list[str]) -> None:
        """Some of the valid hands could not be used."""
        self.valid -= len(reasons)
        self.skipped_by_reason.update(reasons)

    def to_dict(self) -> dict[str, Any]:
        return {
            "hands": self.hands,
            "valid": self.valid,
            "invalid": self.invalid,
            "skipped": self.skipped,
            "repeated": self.repeated,
            "without_result": self.without_result,
            "unread": self.unread,
            "unread_files": [
                {"file": file, **unread._asdict()} for file, unread in self.unread_files.items()
            ],
            "passed_over": self.passed_over,
            "skipped_by_reason": dict(self.skipped_by_reason.most_common()),
            "problems": [problem._asdict() for problem in self.problems],
        }
