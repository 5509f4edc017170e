"""Recognises where a hand starts in formats and languages that are not read, to count them."""

import re

_LONGEST_LINE = 400
_DATE = re.compile(
    rb"[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.]20[0-9]{2}"
)
# In any language: a number after a number sign, or a long one shortly before a colon.
_HAND_NUMBER = re.compile(
    rb"(?:#|\xe2\x84\x96|[\xb0\xb9\xba]|\bNr\.) ?[A-Z]{0,3}[0-9][\w-]{3}|[0-9]{8}[^:0-9]{0,25}:"
)
_STAKES = re.compile(rb"[0-9][^\s/]{0,4} ?/ ?[^\s/]{0,4}[0-9]")
_OPENINGS = re.compile(
    rb"""
      \*+[ ].{0,30}History[ ]for[ ](?:game|hand)         # partypoker, 888poker, Ongame
    | (?:\*\*[ ])?(?:[\w.]+[ ]){0,3}(?:Hand|Game|Stage)[ ]?(?:\#|ID)[ ]?[0-9]{4}
      (?!.*\b(?:end|finish))
    | \#[0-9]{5,}:[ ]
    | \S{1,30}[ ]?'.+'[ ]?[0-9]{1,2}\S*[ ].*[0-9]          # PokerStars' second line, translated
    | Game[ ]started[ ]at:                               # Winning Poker Network
    | --[ ]starting[ ]hand[ ]\#                          # Poker Now
    | .{0,200}<(?:game[ ](?:gamecode|id|hhversion)|history[ ]id|hand[ ]\w+)=
    | \{\s*"ohh" | ohh"\s*: | STATE:[0-9]+: | variant[ ]*=[ ]*["']     # ours, after other text
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NOT_AN_OPENING = re.compile(rb' said, "|summary|tournament history|transcript', re.IGNORECASE)
_POKER_WORDS = re.compile(rb"hold.{0,3}em|omaha|poker|blind|flop|limit\b|\bante", re.IGNORECASE)


def starts_a_hand(line: bytes, is_sure: bool = False) -> bool:
    """Whether a line opens a hand. With `is_sure`, it must have a number, a date and stakes."""
    line = line[:_LONGEST_LINE].lstrip(b' \t\r\n"\xef\xbb\xbf')
    if not line:
        return False
    if _HAND_NUMBER.search(line) and _DATE.search(line):
        found = not is_sure or _STAKES.search(_DATE.sub(b"", line)) is not None
    else:
        found = not is_sure and _OPENINGS.match(line) is not None
    return found and not _NOT_AN_OPENING.search(line)


def holds_hands(head: bytes) -> bool:
    """Whether a text that starts like this is a hand history of some kind."""
    return _POKER_WORDS.search(head) is not None and any(map(starts_a_hand, head.splitlines()))
