"""A report stays under 5 MB, whatever was played."""

import pytest
from support.report_samples import collected, page_data, recorded, save, scripted, wild_hands

from arena import Bet
from arena.report import replays, table_view
from arena.report.html import MAX_LISTED, MAX_PROFILES
from arena.stats.example_hands import unpack_example

LIMIT = 5_000_000


def saved(report, folder, **options):
    save(report, folder / "report.html", "<" * 10_000, **options)
    return (folder / "report.html").read_bytes()


@pytest.mark.slow
def test_thousands_of_players_with_the_longest_names(tmp_path, monkeypatch):
    monkeypatch.setattr(table_view, "EQUITY_TRIALS", 1)
    regulars = wild_hands(150, 30, seats=[16])
    visitors = [
        (state, range(30 + 16 * at, 46 + 16 * at)) for at, (state, _) in enumerate(regulars)
    ]
    names = ['"' * 300 + "<" * 5 + str(number) for number in range(2500)]
    settings = {f"{number}{'&' * 999}": "&" * 9999 for number in range(999)}
    page = saved(recorded(regulars + visitors, names), tmp_path, settings=settings)
    data = page_data(page.decode())
    assert len(data["grids"]) == MAX_PROFILES
    assert f"Showing {MAX_LISTED} of 2,".encode() in page
    # The replays may grow to their budget, and all the rest to twice what it is here.
    rest = len(page) - len(replays.script_json(data["hands"]))
    assert 2 * rest + replays.MAX_BYTES < LIMIT


def test_replays_stop_at_their_budget(tmp_path, monkeypatch):
    monkeypatch.setattr(replays, "MAX_BYTES", 20_000)
    page = saved(recorded(wild_hands(300, 6), "abcdef"), tmp_path).decode()
    hands = page_data(page)["hands"]
    assert len(replays.script_json(hands)) == pytest.approx(20_000, abs=5000)
    assert f'data-hand="{len(hands) - 1}"' in page and f'data-hand="{len(hands)}"' not in page


@pytest.mark.parametrize(("raises", "kept"), [(240, 1), (3000, 0)])
def test_an_endless_raising_war_is_counted_but_not_kept(raises, kept):
    war = [Bet(4 + 2 * step) for step in range(raises)]
    state = scripted(["AsAd", "KsKd"], "2c7d9hJs3s", war, [10**5] * 2, max_raises=None)
    cells = collected([(0, (state, (0, 1)))], 2)
    assert cells.cells.any()
    assert [unpack_example(hand).state for hand in cells.hands.values()] == [state] * kept
