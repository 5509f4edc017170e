"""report.html in a real browser."""

import shutil
from itertools import combinations

import pytest
from support import CONFIGS, FIVE_SIMPLE, SAVED, run_arena, shared_data
from support.report_samples import leaky_field, recorded, scripted, wild_hands

from arena import Agent, AllIn, Bet, Call, Fold, compare, equity
from arena.report.recorded import RecordedReport

HOSTILE = [
    "<script>",
    "</script><img src=x onerror=alert(1)>",
    "<!--<script>",
    '" onmouseover="alert(1)',
    "{{ 7 * 7 }} &amp; ${x}",
    "constructor",
]


@pytest.fixture(scope="module")
def tab(reports):
    """After `reports`: once started, the browser's driver occupies this thread's event loop."""
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if program is None:
        pytest.skip("there is no chromium on the PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=["--disable-gpu"])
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
    recorded(wild_hands(400, 6), HOSTILE).save(
        folder / "hostile.html", HOSTILE[1], {HOSTILE[0]: HOSTILE[1]}, HOSTILE[1]
    )
    crowd = [f"{'W' * 200} {number}" for number in range(16)]
    recorded(wild_hands(60, 16, seats=range(2, 17)), crowd).save(folder / "crowd.html", "W" * 300)
    actions = [Bet(6), Fold(), Call(), Bet(1), *[Call()] * 2]
    known = [
        scripted(["AsJd", "4c4d", "Ts9s"], "2c7d9hJs3s", [Bet(6), Fold(), Call(), AllIn()]),
        scripted(["AsJd", "4c4d", "Ts9s"], "2c7d9hJs3s", actions),
    ]
    recorded([(state, (0, 1, 2)) for state in known], ["Ann", "Bob", "Cy"]).save(
        folder / "known.html", "Two hands"
    )
    return folder, ledger


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def number(text):
    return float(text.split()[0].replace("\N{MINUS SIGN}", "-").replace(",", ""))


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


def test_a_name_leads_to_its_grids(reports, visit):
    page = visit(reports[0] / "five" / "report.html")
    page.click(".ranking a[title=AllIn]")
    panel = page.locator(".agent:has(h3:has-text('Where AllIn leaks'))")
    panel.locator(".earns div:has-text('72o')").hover()
    assert page.locator(".agent:visible .grid div").count() == 2 * 169
    readout = panel.locator(".readout").inner_text()
    assert readout.startswith("72o: ") and "earned \N{MINUS SIGN}" in readout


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


def test_the_keyboard_steps_through_a_hand(reports, visit):
    page = visit(reports[0] / "known.html")
    page.click("role=tab[name='Ann']")
    page.click(".agent:visible .fault:has-text('Largest win') .hand-link")

    def after(*keys):
        for key in keys:
            page.keyboard.press(key)
        return page.inner_text(".caption"), page.inner_text(".pot"), texts(page, ".holds b")

    assert after("ArrowLeft") == (
        "Bob posts the small blind of 0.5",
        "Pot 0.5",
        ["100", "99.5", "100"],
    )
    assert after(*["ArrowRight"] * 2) == ("Ann raises to 3", "Pot 4.5", ["97", "99.5", "99"])
    assert after(*["ArrowRight"] * 4) == ("Cy bets 97", "Pot 103.5", ["97", "99.5", "all-in"])
    assert texts(page, ".board .card:not(.gap)") == ["2♣", "7♦", "9♥"]
    shares = equity(["AsJd", "Ts9s"], "2c7d9h")
    assert texts(page, ".equity") == [f"{share:.0%}" for share in shares]
    assert after("End") == ("Showdown: Ann wins 200.5.", "Pot 200.5", ["200.5", "99.5", "0"])
    assert after("Home")[1] == "Pot 0.5"
    page.keyboard.press("Escape")
    page.click("role=tab[name='Cy']")
    page.click(".agent:visible .fault:has-text('Raised less than the minimum') .hand-link")
    assert after()[0] == "Cy folds Raised less than the minimum (it said Bet to 0.5 bb)"


def test_names_are_only_ever_text(reports, visit):
    page = visit(reports[0] / "hostile.html")
    for selector in (".ranking .name", "[role=tab]"):
        assert sorted(texts(page, selector)) == sorted(HOSTILE)
    assert sorted(texts(page, ".u-label")[1:]) == sorted(HOSTILE)
    assert page.title() == page.inner_text("h1") == page.inner_text(".verdict") == HOSTILE[1]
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


def test_a_phone_needs_no_sideways_scrolling_and_no_seat_hides_another(reports, visit):
    page = visit(reports[0] / "crowd.html", width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    tables = page.evaluate(
        """() => [...new Map([...document.querySelectorAll(".hand-link")].map(
            (link) => [DATA.hands[link.dataset.hand].seats.length, link]
        )).values()].map((link) => {
            link.click();
            return [...document.querySelectorAll(".seat, .board")].map((seat) => {
                const { left, right, top, bottom } = seat.getBoundingClientRect();
                return [left, right, top, bottom];
            });
        })"""
    )
    assert len(tables) >= 12 and max(map(len, tables)) == 17
    for boxes in tables:
        assert all(left >= 0 and right <= 360 for left, right, _, _ in boxes)
        for one, other in combinations(boxes, 2):
            apart = max(one[0] - other[1], other[0] - one[1], one[2] - other[3], other[2] - one[3])
            assert apart >= 0, f"{len(boxes) - 1} seats"


def test_a_duel_opens_with_its_verdict(visit, tmp_path):
    pair = CONFIGS / "pot_control.json", CONFIGS / "all_in.json"
    done = run_arena("duel", *pair, "-s", 1, "-o", tmp_path, "--workers", 0)
    verdict = visit(tmp_path / "report.html").inner_text(".verdict")
    assert " is better than " in verdict and verdict in " ".join(done.stdout.split())


@pytest.mark.parametrize("real", [False, True])
def test_any_hand_history_gets_a_report(visit, tmp_path, real):
    source = shared_data("ohh/home-game.ohh") if real else SAVED / "hands-1.ohh"
    run_arena("hands", "stats", source, "--html", tmp_path / "hands.html")
    page = visit(tmp_path / "hands.html")
    page.click(".agent:visible .hand-link")
    page.keyboard.press("End")
    assert " wins " in page.inner_text(".caption")
    assert page.is_visible("#against-random") == page.is_visible(".seat .back") == real


def test_no_hands_make_a_page_that_says_so(visit, tmp_path):
    RecordedReport().save(tmp_path / "empty.html", "Nothing")
    assert "no hands" in visit(tmp_path / "empty.html").inner_text("main")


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
    ending = page.locator("#rivals .name a > :last-child", has_text="t_v2")
    end, cell = ending.bounding_box(), ending.locator("xpath=ancestor::th").bounding_box()
    assert end["width"] > 20 and end["x"] + end["width"] <= cell["x"] + cell["width"]
    assert "it said Bet to" not in page.content()
