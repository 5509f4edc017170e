"""Whatever depends on order goes by the hands' times."""

import json
import re

import pytest
from support import run_arena, shared_data
from support.hand_samples import SAMPLES, only_hand, outcomes

from arena.histories.formats import WRITERS, encode
from arena.histories.phh.writer import as_tables
from arena.histories.reader import entries
from arena.histories.time_order import in_time_order

HAND = (SAMPLES / "misread" / "other-brand.txt").read_text()


def dated(number, time):
    return HAND.replace("700000000601", str(10**9 + number)).replace("20:00:00 ET", time) + "\n"


def numbers(*paths):
    found = in_time_order(entries(map(str, paths)))
    return [int(entry.game_number) - 10**9 for entry in found]


@pytest.mark.parametrize("format", WRITERS)
def test_files_are_merged_and_ties_follow_their_files_direction(tmp_path, format):
    def save(name, times):
        hands = [only_hand(dated(number, time)) for number, time in times.items()]
        text = b"".join(encode(hand, format) for hand in hands)
        (tmp_path / name).write_bytes(as_tables(text, 1) if format == "phh" else text)
        return tmp_path / name

    newest_first = save("a", {6: "12:00:00", 3: "10:00:00", 2: "10:00:00", 1: "9:00:00"})
    oldest_first = save("b", {0: "8:00:00", 4: "11:00:00", 5: "11:00:00", 7: "13:00:00"})
    assert numbers(newest_first, oldest_first) == list(range(8))


def test_time_zones_count(tmp_path):
    times = ["9:00:00 ET", "12:00:00 CET", "11:00 UTC [2024/05/01 13:00 CET]", ""]
    (tmp_path / "a").write_text("".join(dated(*each) for each in enumerate(times)))
    assert numbers(tmp_path / "a") == [3, 1, 2, 0]


def test_a_conversion_is_in_time_order():
    text = dated(2, "12:00:00") + dated(1, "11:00:00")
    converted = run_arena("hands", "convert", "-", "-o", "-", input=text).stdout
    assert [hand.number[-1] for hand in outcomes(converted)] == ["1", "2"]


def chart(tmp_path, name, *arguments, **options):
    run_arena("hands", "stats", *arguments, "--html", tmp_path / "report.html", **options)
    page = (tmp_path / "report.html").read_text()
    curves = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])["curves"]
    return curves["real"][curves["names"].index(name)]


def test_the_chart_starts_with_the_earliest_hand(tmp_path):
    lost = dated(1, "11:00:00").replace("Harper", "X").replace("Indigo", "Harper")
    assert chart(tmp_path, "Harper", "-", input=dated(2, "12:00:00") + lost) == [0, -1, 0]


def test_the_chart_of_a_real_export(tmp_path):
    (path,) = shared_data("histories/ggpoker").glob("GG20250808-1932*")
    assert round(chart(tmp_path, "Hero", path)[40]) == -139
