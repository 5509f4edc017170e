import re
from collections.abc import Iterable, Iterator

from arena.histories.source import Piece

FIRST_LINE: re.Pattern[bytes]

def game_number(text: bytes) -> bytes: ...
def split_hands(blocks: Iterable[bytes]) -> Iterator[Piece]: ...
