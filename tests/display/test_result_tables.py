from arena.display.grid import Grid, html_grids
from arena.display.tables import html_paragraph, html_table, text_table

HOSTILE = "<script>$x$\x1b[2J</script>"


def test_a_text_table_aligns_wide_characters_and_figures():
    table = text_table(["Name", "Won"], [["名前名", 5], ["b", "-12.5"]])
    assert table.splitlines() == ["Name      Won", "名前名      5", "b       -12.5"]


def test_text_stays_text():
    assert "\x1b" not in text_table([HOSTILE], [[HOSTILE]])
    for html in (
        html_table([HOSTILE], [[HOSTILE]], caption=HOSTILE),
        html_paragraph(HOSTILE),
        html_grids([Grid(HOSTILE, [0.5] * 169, [HOSTILE] * 169)]),
    ):
        assert "&lt;script&gt;" in html
        assert not any(raw in html for raw in ("<script", "\x1b", "$x$"))
