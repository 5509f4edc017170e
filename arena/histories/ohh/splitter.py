"""Finds the text of each hand in a stream of Open Hand History."""

import re
from collections.abc import Iterable, Iterator

from arena.histories.ohh import json_scan
from arena.histories.source import CUT_SHORT, MAX_HAND_BYTES, NOT_A_HAND, TOO_LONG, Piece

_PROBLEMS = {
    json_scan.UNFINISHED: CUT_SHORT,
    json_scan.INTERRUPTED: CUT_SHORT,
    json_scan.TOO_DEEP: f"the hand is nested deeper than the limit of {json_scan.MAX_DEPTH} levels",
}
# Brackets and commas let a JSON list of hands through; joined files have a BOM in the middle;
# text that was copied from a chat has its code fence.
_BETWEEN_HANDS = re.compile(rb"(?:[\s\[\],]+|\xef\xbb\xbf|```[a-z]{0,9})*+")
_NEXT_HAND = re.compile(rb'\{(?:(?<=\n\{)|\s{0,64}"ohh")', re.IGNORECASE)
_LOOKAHEAD = 80  # more than either pattern needs to decide


class _Window:
    """The part of a stream that is being looked at."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self.data, self.at, self.offset, self.line = b"", 0, 0, 1
        self._blocks = filter(None, blocks)

    def extend(self) -> bool:
        """Read on, by at least as much as is in view, so that a long hand is seldom rescanned."""
        parts, added = [self.data[self.at :]], 0
        while added <= len(parts[0]) and (block := next(self._blocks, None)):
            parts.append(block)
            added += len(block)
        if added:
            self.data, self.at = b"".join(parts), 0
        return added > 0

    def move_to(self, index: int) -> None:
        self.line += self.data.count(b"\n", self.at, index)
        self.offset += index - self.at
        self.at = index

    def skip_separators(self) -> bool:
        """Move to whatever comes next, and say whether anything does."""
        while True:
            if found := _BETWEEN_HANDS.match(self.data, self.at):
                self.move_to(found.end())
            if len(self.data) - self.at > _LOOKAHEAD or not self.extend():
                return self.at < len(self.data)

    def skip_damage(self) -> None:
        while not (found := _NEXT_HAND.search(self.data, self.at + 1)):
            self.move_to(max(self.at, len(self.data) - _LOOKAHEAD))
            if not self.extend():
                return self.move_to(len(self.data))
        return self.move_to(found.start())

    def object_end(self) -> int | str:
        """Where the object here ends, or why it does not."""
        if self.data[self.at] != ord("{"):
            return NOT_A_HAND
        while True:
            end = json_scan.object_end(self.data, self.at)
            if (len(self.data) if end == json_scan.UNFINISHED else end) - self.at > MAX_HAND_BYTES:
                return TOO_LONG
            if end != json_scan.UNFINISHED or not self.extend():
                return _PROBLEMS.get(end, end)


def split_hands(blocks: Iterable[bytes]) -> Iterator[Piece]:
    """Each top-level object, however laid out. Damage costs only the hand that it is in."""
    window = _Window(blocks)
    while window.skip_separators():
        end = window.object_end()
        if isinstance(end, int):
            yield Piece(window.data[window.at : end], window.offset, window.line)
            window.move_to(end)
        else:
            head = window.data[window.at : window.at + _LOOKAHEAD]
            yield Piece(head, window.offset, window.line, end)
            window.skip_damage()
