"""Every hand is read, or is counted and named as unread."""

import json
import shutil

import pytest
from support import run_arena
from support.hand_samples import SAMPLES, outcomes

from arena.histories.parsed_hand import UNREAD

FOLDER = SAMPLES / "misread" / "unread-hands"
ENGLISH = (FOLDER / "one.txt").read_text()
OPENINGS = [
    "Mão PokerStars #700000000703: Hold'em No Limit (5/10) - 2024/05/01 20:05:00 ET",
    "Раздача PokerStars №700000000703: Холдем (5/10) - 01.05.2024 20:05:00 MSK",
    "PokerStars Hand Nr. 700000000703: Hold'em No Limit (5/10) - 01.05.2024 20:05:00 MEZ",
    "PokerStars Hand #700000000703: Hold'em No Limit (5/10)\nTafel 'A' Plaats #1 is de button",
    "Winamax Poker - CashGame - HandId: #4489532-96-13 - Holdem no limit (1/2) - 2024/04/16",
    "#Game No : 4552168752\n***** Hand History for Game 4552168752 *****",
    "Full Tilt Poker Game #29704107511: Table A - $1/$2 - No Limit Hold'em - 2011/04/07",
    "PokerStars ハンド#700000000703 (5/10) 2024年5月1日\nテーブル 'A' 6人 シート#1",
    '<game gamecode="1234567">',
]
BODY = "\n1: Ann (900) blind\n2: Bob (800)\nAnn x\nBob y\nAnn z\n\n"


@pytest.mark.parametrize("opening", OPENINGS)
def test_a_foreign_hand_is_counted_wherever_it_stands(opening):
    def reasons(text):
        return [getattr(each, "reason", "valid") for each in outcomes(text)]

    foreign = opening + BODY
    assert reasons(foreign * 2) == [UNREAD, UNREAD]
    assert reasons(ENGLISH + foreign + ENGLISH) == ["valid", UNREAD, "valid"]
    assert reasons(foreign + ENGLISH + "\n\n" + foreign) == [UNREAD, "valid", UNREAD]


def test_chat_that_quotes_a_hand_starts_none():
    chat = f'Harper said, "{OPENINGS[0]}"\n'
    assert len(outcomes(ENGLISH.replace("Indigo: folds", f"{chat}Indigo: folds") + chat)) == 1


def test_a_hand_that_starts_in_the_middle_of_a_torn_one_is_read():
    torn, whole = outcomes(ENGLISH.partition("folds")[0] + ENGLISH)
    assert torn.problem and whole.profits == (0.5, -0.5)


def test_a_folder_names_what_it_does_not_read(tmp_path):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    (tmp_path / "export.zip").write_bytes(b"PK")
    (tmp_path / "older").mkdir()
    done = run_arena("hands", "verify", tmp_path, "--json")
    counts = json.loads(done.stdout)
    assert [counts[key] for key in ("hands", "valid", "skipped", "unread")] == [3, 2, 1, 1]
    assert counts["unread_files"] == [{"file": str(tmp_path / "three.txt"), "line": 1, "hands": 1}]
    assert counts["passed_over"] == [str(tmp_path / "export.zip"), f"{tmp_path / 'older'}/"]
    assert "three.txt" in run_arena("hands", "stats", tmp_path).stderr


def test_input_of_which_nothing_is_read_is_refused():
    assert "formats are" in run_arena("hands", "verify", FOLDER / "three.txt", status=2).stderr
