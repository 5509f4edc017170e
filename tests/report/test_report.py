"""report.html in a real browser."""

import re

import pytest
from support import CONFIGS, FIVE_SIMPLE, SAVED, run_arena, shared_data, table
from support.bot_sources import bot, write
from support.browser import SCREENS, WIDE_FONT, assert_readable, chromium, pasted, texts
from support.report_samples import leaky_field, recorded, save, scripted, wild_hands

from arena import Agent, AllIn, Bet, Call, Fold, compare, equity, league, tournament
from arena.runs.hands.report import RecordedReport

HOSTILE = [
    "<script>",
    "</script><img src=x onerror=alert(1)>",
    "<!--<script>",
    '" onmouseover="alert(1)',
    "{{ 7 * 7 }} &amp; ${x}",
    "constructor",
]
STOPPER = """
import signal
from arena import Agent, Call

class Stopper(Agent):
    async def act(self, hand_id, state):
        if hand_id == 600:
            signal.raise_signal(signal.SIGINT)
        return Call()
"""


class Undersized(Agent):
    async def act(self, hand_id, state):
        return Bet(12)


class Broken(Agent):
    async def act(self, hand_id, state):
        raise RuntimeError("planted")


@pytest.fixture(scope="module")
def tab(reports):
    """After `reports`: once started, the browser's driver occupies this thread's event loop."""
    with chromium() as browser:
        page = browser.new_page(offline=True)
        page.set_default_timeout(60_000)
        yield page


@pytest.fixture
def visit(tab):
    """Opens a report offline. Any error, alert or request for another file fails the test."""
    opened, trouble = [], []
    listeners = {
        "pageerror": lambda error: trouble.append(error),
        "console": lambda message: trouble.append(message),
        "dialog": lambda dialog: (trouble.append(dialog), dialog.dismiss()),
        "request": lambda sent: sent.url in opened or trouble.append(sent),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def visit(path, width=1100, color_scheme="light"):
        opened.append(path.as_uri())
        tab.set_viewport_size({"width": width, "height": 740})
        tab.emulate_media(color_scheme=color_scheme)
        tab.goto(path.as_uri())
        return tab

    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not trouble


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    options = {"seed": 1, "workers": 0}
    ledger = compare(*FIVE_SIMPLE, num_games=150, output_dir=folder / "five", **options)
    compare(*leaky_field(folder, "calls"), num_games=2000, output_dir=folder / "leaky", **options)
    wrong = compare(
        Undersized, Broken, FIVE_SIMPLE[1], num_games=20, output_dir=folder / "wrong", **options
    )
    (folder / "wrong.txt").write_text(str(wrong))
    save(
        recorded(wild_hands(150, 6), HOSTILE),
        folder / "hostile.html",
        HOSTILE[1],
        {HOSTILE[0]: HOSTILE[1]},
    )
    crowd = [f"{'W' * 200} {number}" for number in range(16)]
    full = scripted([None] * 16, "", [Bet(123.45), *[Call()] * 15, AllIn()])
    save(recorded([(full, range(16))], crowd), folder / "crowd.html", "W" * 300)
    actions = [Bet(6), Fold(), Call(), Bet(1), *[Call()] * 2]
    known = [
        scripted(["AsJd", "4c4d", "Ts9s"], "2c7d9hJs3s", [Bet(6), Fold(), Call(), AllIn()]),
        scripted(["AsJd", "4c4d", "Ts9s"], "2c7d9hJs3s", actions),
    ]
    save(
        recorded([(state, (0, 1, 2)) for state in known], ["Ann", "Bob", "Cy"]),
        folder / "known.html",
        "Two hands",
    )
    nine = [f"{rank}{suits[0]}{rank}{suits[1]}" for rank in "AKQT8" for suits in ("sd", "hc")][:9]
    stacks = [1000.25 + 1000 * seat for seat in range(8)] + [8000.25]
    all_in = scripted(nine, "2c7d9hJs3s", [AllIn()] * 9, stacks, max_raises=None)
    long_names = [f"TightAggressive_v{number}" for number in range(9)]
    save(recorded([(all_in, range(9))], long_names), folder / "nine.html", "Nine seats")
    limped = table([50, 50]).advance().deal("AsKd").deal(None).apply(Call())
    history = RecordedReport()
    history.add(limped._apply_recorded(Fold()), ["Ann", "Bob"], "7", currency="EUR", hero="Bob")
    history.add_invalid(["Bob"], "8", "the pot is wrong")
    save(history, folder / "history.html", "A free fold")
    # A thousand visitors who lose alike, and a hero with more hands, who ranks below them all.
    visitors = RecordedReport()
    for number in range(3000):
        visitors.add(limped._apply_recorded(Fold()), ["Regular", f"visitor{number // 3}"], "1")
    for _ in range(4):
        visitors.add(known[0], ["Regular", "Bob", "Hero"], "2", hero="Hero")
    save(visitors, folder / "visitors.html", "Visitors")
    tournament(Broken, "@tight_aggressive", num_games=9, output_dir=folder / "prizes", **options)
    entries = write(folder / "entries", {"unloadable.py": "1 / 0", "raises.py": bot("1 / 0")})
    field = [*entries.iterdir(), "@tight_aggressive", "@calling"]
    league(field, num_games=20, players=2, output_dir=folder / "league", **options)
    return folder, ledger


def number(text):
    return float(text.split()[0].replace("\N{MINUS SIGN}", "-").replace(",", ""))


@pytest.mark.slow
def test_the_figures_are_those_of_the_ledger(reports, visit):
    folder, ledger = reports
    page = visit(folder / "five" / "report.html")
    lines = ledger.agents
    assert texts(page, ".ranking .name") == [line.name for line in lines]

    def column(table, index):
        return [number(text) for text in texts(page, f"{table} td:nth-of-type({index})")]

    def near(values, within=0.051):
        return pytest.approx(list(values), abs=within)

    assert column(".ranking", 3) == near(line.adjusted_bb_per_hand for line in lines)
    assert column(".ranking", 4) == near(line.bb_per_hand for line in lines)
    assert column("#positions", 3) == near(line.by_position["BB"].bb_per_hand for line in lines)
    assert column("#styles", 1) == near((line.vpip for line in lines), 0.51)
    for row, line in zip(page.locator("#rivals tbody tr").all(), lines, strict=True):
        # It meets each of the four others in half of its hands.
        won = sum(number(text) for text in row.locator("td").all_text_contents() if text)
        assert won / 2 == pytest.approx(line.bb_per_hand, abs=0.05)

    def final_profits():
        return [number(text) for text in texts(page, ".u-value")[1:]]

    assert final_profits() == near((line.rate * line.hands for line in lines), 1)
    page.click("text='Real' >> nth=1")
    assert final_profits() == near((line.bb_per_hand * line.hands for line in lines), 1)


@pytest.mark.slow
def test_a_name_leads_to_its_grids(reports, visit):
    page = visit(reports[0] / "five" / "report.html")
    page.click(".ranking a:text-is('AllIn')")
    panel = page.locator(".agent:has(h3:has-text('Where AllIn leaks'))")
    panel.locator(".earns div:has-text('72o')").hover()
    assert page.locator(".agent:visible .grid div").count() == 2 * 169
    readout = panel.locator(".readout").inner_text()
    assert readout.startswith("72o: ") and "earned \N{MINUS SIGN}" in readout


@pytest.mark.slow
def test_a_correction_says_what_was_asked_for(reports, visit):
    page = visit(reports[0] / "wrong" / "report.html")
    assert texts(page, "[aria-selected=true]") == ["Undersized"]
    page.click(".agent:visible .fault:has-text('Raised less than the minimum') .hand-link")
    caption = (
        "Undersized folds Raised less than the minimum (it asked for 1.2 bb; the minimum was 2 bb)"
    )
    assert page.inner_text(".caption") == caption
    state = pasted(page.inner_text("#replay-spot code"))
    assert state.names[state.to_act] == "Undersized"
    assert state.apply(Bet(12)).actions[-1].correction == "raised less than the minimum"


def test_the_remarks_are_those_of_the_terminal(reports, visit):
    remarks = texts(visit(reports[0] / "wrong" / "report.html"), ".remarks li")
    printed = " ".join((reports[0] / "wrong.txt").read_text().split())
    printed = re.sub(r", first with RuntimeError.*? in act\)", "", printed)  # it has its own panel
    assert any("--replay" in remark for remark in remarks)
    assert any("Broken is not ranked" in remark for remark in remarks)
    assert [remark for remark in remarks if remark not in printed] == []


@pytest.mark.slow
def test_the_planted_leak_opens_at_the_decision(reports, visit):
    page = visit(reports[0] / "leaky" / "report.html")
    page.click("role=tab[name='Leaky']")
    top = page.locator(".agent:visible .leaks.clear .leak").first
    assert "Calls with no pair facing a big bet" in top.inner_text()
    top.locator(".hand-link").first.click()
    labels = set()
    for _ in range(3):
        assert page.inner_text(".caption").startswith("Leaky calls")
        assert texts(page, ".seat.acting .equity") == ["0%"]
        assert page.locator(".board .card:not(.gap)").count() == 5
        labels.add(page.inner_text("#replay-title"))
        page.keyboard.press("ArrowDown")
    assert len(labels) == 3
    page.keyboard.press("Escape")
    assert not page.is_visible("#replayer")


@pytest.mark.slow
def test_the_keyboard_steps_through_a_hand(reports, visit):
    page = visit(reports[0] / "known.html")
    page.click("role=tab[name='Ann']")
    page.click(".agent:visible .fault:has-text('Largest win') .hand-link")

    def after(*keys):
        for key in keys:
            page.keyboard.press(key)
        return page.inner_text(".caption"), page.inner_text(".pot"), texts(page, ".holds b")

    assert after("ArrowLeft") == (
        "Bob posts the small blind of 1",
        "Pot 1",
        ["200", "199", "200"],
    )
    assert after(*["ArrowRight"] * 2) == ("Ann raises to 6", "Pot 9", ["194", "199", "198"])
    assert after(*["ArrowRight"] * 4) == (
        "Cy bets 194 and is all-in",
        "Pot 207",
        ["194", "199", "all-in"],
    )
    assert texts(page, ".board .card:not(.gap)") == ["2♣", "7♦", "9♥"]
    shares = equity(["AsJd", "Ts9s"], "2c7d9h")
    assert texts(page, ".equity") == [f"{share:.0%}" for share in shares]
    assert after("End") == ("Showdown: Ann wins 401.", "Pot 401", ["401", "199", "0"])
    assert after("Home")[1] == "Pot 1"


def test_names_are_only_ever_text(reports, visit):
    page = visit(reports[0] / "hostile.html")
    for selector in (".ranking .name", "[role=tab]"):
        assert sorted(texts(page, selector)) == sorted(HOSTILE)
    assert sorted(texts(page, ".u-label")[1:]) == sorted(HOSTILE)
    assert page.title() == page.inner_text("h1") == HOSTILE[1]
    page.click(".agent:visible .hand-link:visible")
    assert set(texts(page, ".who")) <= set(HOSTILE)
    assert page.locator("img, [onmouseover]").count() == 0


def test_dark_mode_follows_the_system_and_the_switch(reports, visit):
    page = visit(reports[0] / "five" / "report.html", color_scheme="dark")

    def brightness():
        parts = ("color", "backgroundColor")
        colours = [page.evaluate(f"getComputedStyle(document.body).{part}") for part in parts]
        return [int(colour.split(",")[1]) for colour in colours]

    text, background = brightness()
    assert text > 200 and background < 50
    page.click("#theme")
    text, background = brightness()
    assert text < 50 and background > 200


@pytest.mark.slow
def test_no_seat_hides_another_at_any_size_of_table(reports, visit):
    page = visit(reports[0] / "crowd.html", width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.click(".agent:visible .hand-link")
    for size in range(2, 17):
        page.evaluate(
            """(size) => {
                const { view } = Replayer.expand(DATA.hands[0]).findLast((step) => step.spot);
                const names = view.names.map((name, seat) => (seat < size ? name : null));
                PokerTable.draw(document.getElementById("replay-table"), { ...view, names }, 0);
            }""",
            size,
        )
        assert page.locator(".seat").count() == size
        assert_readable(page, "#replay-table")


@pytest.mark.slow
def test_nine_seats_and_their_pots_are_readable_on_every_screen(reports, visit):
    page = visit(reports[0] / "nine.html")
    page.add_style_tag(content=WIDE_FONT)
    page.click(".agent:visible .fault .hand-link")
    for key in ("End", *["ArrowLeft"] * 5):  # back to the last bet
        page.keyboard.press(key)
    assert page.locator(".bet:not(:empty)").count() == page.locator(".equity").count() == 9
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("dispatchEvent(new Event('resize'))")
        assert_readable(page, "#replay-table")
        table = page.locator("#replay-table").bounding_box()
        assert table["y"] + table["height"] <= height
    page.keyboard.press("End")
    assert texts(page, ".pots b")[:2] == ["Main pot: 9,002.25", "Side pot 1: 8,000"]


def test_a_phone_keeps_the_number_of_hands_and_what_is_not_separated(reports, visit):
    page = visit(reports[0] / "hostile.html", width=320)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    first = page.locator(".ranking tbody tr").first
    assert first.locator(".level").inner_text().startswith("not separated from")
    for cell in (".level", ".hands"):
        box = first.locator(cell).bounding_box()
        assert box["width"] > 0 and box["x"] + box["width"] <= 320


def test_overlaps_are_counted_in_the_whole_field(reports, visit):
    page = visit(reports[0] / "visitors.html")
    counts = texts(page, ".ranking tr:has-text('visitor') .level")
    assert counts and all(int(text.split()[3].replace(",", "")) >= 999 for text in counts)


@pytest.mark.slow
def test_the_hero_is_marked_and_in_sight_in_every_long_table(reports, visit):
    page = visit(reports[0] / "visitors.html", width=390)
    for section in ("#ranking", "#positions", "#styles"):
        assert texts(page, f"{section} .subject .name") == ["Hero"]
        box = page.locator(f"{section} .scroll").bounding_box()
        row = page.locator(f"{section} .subject").bounding_box()
        assert box["y"] < row["y"] < row["y"] + row["height"] <= box["y"] + box["height"] + 1


@pytest.mark.parametrize("report", ["visitors.html", "prizes/report.html", "league/report.html"])
def test_no_rank_and_no_word_of_a_name_breaks_on_a_phone(reports, visit, report):
    page = visit(reports[0] / report, width=320)
    page.add_style_tag(content=WIDE_FONT)
    broken = page.locator("td.rank, .name > :last-child").evaluate_all(
        """(cells) => cells.flatMap((cell) => [...cell.childNodes]).filter((word) => {
            const range = document.createRange();
            range.selectNodeContents(word);
            return range.getClientRects().length > 1;
        }).map((word) => word.textContent)"""
    )
    assert broken == []
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_tournament_names_its_leader(reports, visit):
    page = visit(reports[0] / "prizes" / "report.html")
    leader = "TightAggressive leads with 100.0% of the prizes, clear of the rest."
    assert page.inner_text(".verdict") == leader


def test_a_league_names_its_problems_at_the_top(reports, visit):
    page = visit(reports[0] / "league" / "report.html")
    assert texts(page, "header .notice") == [
        "Disqualified: unloadable. See why",
        "1 of the entries failed to act. See why",
    ]
    assert "ZeroDivisionError" in page.inner_text("#failures")
    rank, name, *_, separated = texts(page, "#runoff tbody tr:last-child > *")
    assert (rank, name, separated) == ("-", "raises", "-")


@pytest.mark.slow
def test_back_and_a_click_outside_close_the_replayer(reports, visit):
    page = visit(reports[0] / "known.html")
    for close in (
        page.go_back,
        lambda: page.mouse.click(3, 300),
        lambda: page.click("#replay-close"),
    ):
        page.click(".agent:visible .hand-link")
        page.click("#replay-table")
        assert page.is_visible("#replayer")
        close()
        page.wait_for_selector("#replayer", state="hidden")
        page.wait_for_function("() => history.state === null")
        assert page.url.endswith("known.html")


def test_a_history_is_told_only_what_it_holds(reports, visit):
    page = visit(reports[0] / "history.html")
    assert texts(page, "[aria-selected=true]") == ["Bob"]
    assert "Bob made \N{MINUS SIGN}€2 in 1 hand" in page.inner_text(".verdict")
    assert texts(page, ".money") == ["+€2", "\N{MINUS SIGN}€2"]
    assert "Hand 8 the pot is wrong" in page.inner_text(".agent:visible .invalid")
    page.click(".agent:visible .hand-link")
    assert "Bob folds" in texts(page, ".log li") and "Pot €1" in page.inner_text(".pot")
    for untrue in ("negative", "nothing owed", "showdowns", "was legal"):
        assert untrue not in page.locator("main, dialog").evaluate_all(
            "(parts) => parts.map((part) => part.textContent).join()"
        )
    assert page.locator(".equity").count() == 0


@pytest.mark.slow
def test_a_duel_opens_with_its_verdict(visit, tmp_path):
    pair = CONFIGS / "pot_control.json", CONFIGS / "all_in.json"
    done = run_arena("duel", *pair, "-s", 1, "-o", tmp_path, "--workers", 0)
    verdict = visit(tmp_path / "report.html").inner_text(".verdict")
    assert " is better than " in verdict and verdict in " ".join(done.stdout.split())


@pytest.mark.slow
def test_an_interrupted_duel_says_so(visit, tmp_path):
    (tmp_path / "stopper.py").write_text(STOPPER)
    pair = tmp_path / "stopper.py", CONFIGS / "calling.json"
    run_arena("duel", *pair, "-s", 1, "-o", tmp_path, "--workers", 0, status=130)
    assert "was interrupted" in visit(tmp_path / "report.html").inner_text("header")


@pytest.mark.parametrize("real", [False, True])
@pytest.mark.slow
def test_any_hand_history_gets_a_report(visit, tmp_path, real):
    source = shared_data("ohh/home-game.ohh") if real else SAVED / "hands-1.ohh"
    run_arena("hands", "stats", source, "--html", tmp_path / "hands.html")
    page = visit(tmp_path / "hands.html")
    unknown_cards = False
    for link in page.locator(".agent:visible .hand-link:visible").all()[:6]:
        link.click()
        unknown_cards |= page.locator(".seat .back:visible").count() > 0
        page.keyboard.press("End")
        assert " wins " in page.inner_text(".caption")
        page.keyboard.press("Escape")
    assert unknown_cards == real


def test_no_hands_make_a_page_that_says_so(visit, tmp_path):
    save(RecordedReport(), tmp_path / "empty.html", "Nothing")
    assert "no hands" in visit(tmp_path / "empty.html").inner_text("main")


@pytest.mark.slow
def test_a_large_field_keeps_the_users_bots_and_their_names_endings(visit, tmp_path):
    class Wild(Agent):
        async def act(self, hand_id, state):
            return Bet(float("inf"))

    mine = [Wild(f"my_experiment_with_a_long_name_and_checkpoint_v{at}") for at in (1, 2)]
    others = [{"type": kind} for kind in ("folding", "calling") for _ in range(13)]
    compare(others, mine, players=2, num_games=2, seed=1, workers=0, output_dir=tmp_path)
    page = visit(tmp_path / "report.html", width=360)
    assert texts(page, "[aria-selected=true]") == [mine[0].name]
    assert {bot.name for bot in mine} <= {*texts(page, "#rivals .name")}
    for part in ("#ranking", "#rivals", "#positions"):
        assert page.evaluate(
            """([selector, name]) => {
                const part = document.querySelector(selector);
                getSelection().collapse(part, 0);
                return find(name) && part.contains(getSelection().anchorNode);
            }""",
            [part, mine[1].name],
        )
    assert "it asked for" not in page.content()
