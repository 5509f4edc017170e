"""The cells of a ledger's tables."""

from types import SimpleNamespace

from arena.stats.ledger_tables import overlaps


def test_a_large_field_counts_overlaps_beyond_the_nearest_ranks():
    touching = [(low, low + 1) for low in range(300)]
    lines = [SimpleNamespace(ranked=True, interval=each) for each in [(0, 999), *touching, None]]
    lines.append(SimpleNamespace(ranked=False, interval=(0, 999)))
    cells = overlaps(lines)
    assert cells[:3] == ["300 others", "2 others", "3 others"]
    assert cells[-2:] == ["-", "-"]
