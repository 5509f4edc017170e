import pytest
from support import SAVED

from arena import InputError
from arena._util.text import decode_text, narrow_blocks

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
# With the library's defaults, several of these come back as other letters.
NAMES = ["Bot", "Zoë", "€uro", "ÀÉÎÕÜ", "™®©", "£5", "Иван", "李雷", "🃏", "♠♥♦♣", "(╯°□°)╯︵ ┻━┻"]
TEXTS = [
    '{"type":"calling","name":"NAME"}',
    '{\r\n  "name": "NAME",\r\n  "type": "random"\r\n}\r\n',
    '{"name":"NAME"}',
    "# NAME\nvariant = 'NT'",
    "PokerStars Hand #1: Hold'em No Limit ($0.01/$0.02 USD)\nSeat 1: NAME ($2 in chips)\n",
    (SAVED / "hands-1.ohh").read_text() + "NAME",
]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_name_survives_whole_or_as_a_stream(encoding):
    for text in (text.replace("NAME", name) for text in TEXTS for name in NAMES):
        for padded in (text, f"{text} "):  # an even length could also be UTF-16
            data = padded.encode(encoding, "replace")
            expected = data.decode(encoding)
            assert decode_text(data) == expected
            blocks = [data[:3], data[3:37], data[37:]]
            assert decode_text(b"".join(narrow_blocks(blocks))) == expected


def test_nothing_is_empty_text_and_other_bytes_are_refused():
    assert decode_text(b"") == ""
    assert b"".join(narrow_blocks([])) == b""
    with pytest.raises(InputError, match="save it as UTF-8"):
        decode_text(b"\x81\x8d\x8f")
