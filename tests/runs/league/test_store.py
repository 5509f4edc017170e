"""Damage to league.sqlite is noticed, and costs only what it has touched."""

import random
import shutil
from contextlib import closing

import numpy as np
import pytest
from support import SAVED

from arena import league
from arena.runs.league.store import IS_LEAGUE, LeagueStore
from arena.runs.league.store_file import PAGE_BYTES
from arena.runs.league.totals import MatchRecord
from arena.stats import tally

MATCHES, SEED = 12, 2**62 + 5
QUICK = {"num_games": 10, "players": 2, "workers": 0}


def record(number):
    """Every third is too long for one page."""
    cells = np.full((2, 20 if number % 3 else 200, 3), number + 0.25)
    return MatchRecord(np.ones((2, tally.COLUMNS)), *[np.ones((2, 2))] * 2, cells, np.ones((2, 2)))


@pytest.fixture
def content(tmp_path):
    with closing(LeagueStore(tmp_path / "whole.sqlite")) as store:
        store.put("seed", {"": SEED})
        store.put("standing", {"a": [1], "b": [2]})
        for number in range(MATCHES):
            store.put_match(str(number), record(number))
    return (tmp_path / "whole.sqlite").read_bytes()


def matches_left(path, content):
    path.write_bytes(content)
    assert IS_LEAGUE(path)
    with closing(LeagueStore(path)) as store:
        assert store.get("seed") == SEED
        kept = {number: saved for number in range(MATCHES) if (saved := store.match(str(number)))}
        store.put_match("new", record(0))
        assert store.match("new")
    for number, saved in kept.items():
        assert all(map(np.array_equal, saved, record(number)))
    return len(kept)


def flipped(content, at, bit=0):
    return content[:at] + bytes([content[at] ^ (1 << bit)]) + content[at + 1 :]


def test_a_flipped_bit_costs_at_most_the_matches_on_its_page(tmp_path, content):
    rng = random.Random(1)
    page_headers = [at + rng.randrange(12) for at in range(PAGE_BYTES, len(content), PAGE_BYTES)]
    for at in [*page_headers, *rng.sample(range(len(content)), 30)]:
        left = matches_left(tmp_path / "league.sqlite", flipped(content, at, rng.randrange(8)))
        assert left >= MATCHES - (3 if at in page_headers else 1)


def test_damage_to_the_header_the_schema_or_the_seed_costs_no_match(tmp_path, content):
    texts = b"CREATE TABLE", b"checksum TEXT", b"seed%d" % SEED, b"standinga[1]"
    root_page = PAGE_BYTES
    for at in [0, 16, 18, 19, 20, 31, 47, 59, 63, 68, 100, root_page, *map(content.index, texts)]:
        for bit in (0, 1):
            assert matches_left(tmp_path / "league.sqlite", flipped(content, at, bit)) == MATCHES
            with closing(LeagueStore(tmp_path / "league.sqlite")) as store:
                assert sorted(store.all("standing")) == [[1], [2]]


def test_a_file_that_is_cut_short_keeps_its_first_matches(tmp_path, content):
    assert 3 < matches_left(tmp_path / "league.sqlite", content[: len(content) * 2 // 3]) < MATCHES


@pytest.mark.parametrize("saved", ["league-1.sqlite", "league-2.sqlite"])
@pytest.mark.slow
def test_only_the_damaged_match_is_played_again(tmp_path, capsys, saved):
    store = shutil.copy(SAVED / saved, tmp_path / "league.sqlite")
    field = [{"type": kind} for kind in ("all_in", "folding", "calling")]
    assert league(field[:2], output_dir=tmp_path, **QUICK).hands_played == 0
    whole = league(field, output_dir=tmp_path, **QUICK)
    assert "damaged" not in capsys.readouterr().err
    content = store.read_bytes()
    store.write_bytes(flipped(content, content.index(b'"sums":[[[') + len(b'"sums":[[[')))
    mended = league(field, output_dir=tmp_path, **QUICK)
    assert (mended.hands_played, mended.agents) == (20, whole.agents)
    assert "keeps the results of 2 line-ups" in capsys.readouterr().err
    assert league(field, output_dir=tmp_path, **QUICK).hands_played == 0
