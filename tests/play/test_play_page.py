"""Whole hands of `arena play` in headless Chromium, against the real server."""

import json

import pytest
from support import arena_json
from support.bot_sources import bot, write
from support.browser import SCREENS, WIDE_FONT, assert_readable, chromium, pasted, texts
from support.play_table import open_table

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def heads_up(tmp_path_factory):
    bot = json.dumps({"type": "calling", "name": HOSTILE})
    with open_table(bot, "-s", 1, cwd=tmp_path_factory.mktemp("heads-up")) as client:
        yield client


@pytest.fixture
def client(heads_up):
    """At the start of a hand in which the user has the button, and so acts first."""
    while not heads_up.next_hand()["hand"]["number"] % 2:
        pass
    return heads_up


@pytest.fixture
def sit(browser):
    """Opens a table's page. Any error, alert or request to another place fails the test."""
    pages, trouble = [], []

    def sit(client, **options):
        page = browser.new_page(**options)
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
        server = client.address.partition("?")[0]
        page.on("request", lambda sent: sent.url.startswith(server) or trouble.append(sent))
        page.goto(client.address)
        page.select_option("#pace", label="Fast")
        page.wait_for_selector("#buttons button:visible")
        pages.append(page)
        return page

    yield sit
    for page in pages:
        page.context.close()
    assert not trouble


def offered(page, street=None):
    """The buttons, once the page has caught up, if need be with this street."""
    if street:
        page.wait_for_selector(f"#log li:has-text('{street}')")
    page.wait_for_selector("#call:visible, #next:visible")
    return texts(page, "#buttons button:visible span")


def own_moves(page):
    return [line.removeprefix("Hero ") for line in texts(page, "#log li") if line[:4] == "Hero"]


@pytest.mark.slow
def test_a_whole_hand_by_mouse_and_keys(client, sit):
    page = sit(client)
    assert offered(page) == ["Fold", "Call 5", "Raise to 20"]
    assert texts(page, ".who") == ["Hero", HOSTILE] and page.locator("#table .back").count() == 2
    page.click("#shares :text('Pot')")
    page.click("#bet")
    assert offered(page, "Flop") == ["Check", "Bet 30"]
    page.keyboard.press("t")
    page.keyboard.type("5")
    assert page.is_disabled("#bet") and offered(page)[1] == "Minimum 10"
    page.keyboard.press("Enter")
    page.keyboard.type("2.5")
    page.keyboard.press("Enter")
    offered(page, "Turn")
    page.keyboard.press("c")
    offered(page, "River")
    page.locator("#slider").fill("100")
    assert offered(page) == ["Check", "All-in 917.5"]
    page.keyboard.press("1")
    page.keyboard.press("+")
    page.keyboard.press("b")
    assert offered(page, "Showdown") == ["Next hand"]
    assert own_moves(page)[1:] == ["raises to 30", "bets 52.5", "checks", "bets 64.45"]
    assert page.locator("#table .back, img").count() == 0
    table = client.at_turn()
    assert page.inner_text("#real") == table["result"]["real"]
    assert page.locator("#hands .hand-link").count() == len(table["hands"])
    curve = page.get_attribute("#curves polyline >> nth=0", "points").split()
    assert len(curve) == table["result"]["hands"] + 1
    assert -float(curve[-1].split(",")[1]) == table["hands"][-1]["totals"][0]

    page.click("#hands .hand-link >> nth=0")
    page.click("#replayer .log li:has-text('bets 52.5')")
    state = pasted(page.inner_text("#replay-spot code"))
    assert (state.pot, state.to_act, len(state.board), state.names[1]) == (60, 0, 3, HOSTILE)
    page.keyboard.press("Escape")
    page.keyboard.press("n")
    page.wait_for_selector("#log li:has-text('Hero posts the big blind')")


@pytest.mark.slow
def test_a_hint_and_the_line_for_a_test(client, sit):
    page = sit(client, permissions=["clipboard-read", "clipboard-write"])
    page.keyboard.press("h")
    page.wait_for_selector("#advice .choice")
    assert texts(page, "#advice > *") == [f"{HOSTILE} chose this, and states no mix", "Call 5"]
    page.click("#spot button")
    page.wait_for_selector("#spot button:text('Copied')")
    state = pasted(page.evaluate("navigator.clipboard.readText()"))
    assert {*map(str, state.hole_cards)} == {*client.at_turn()["hand"]["start"]["hands"][0]}
    assert (state.to_call, state.hands[1]) == (5, ())


@pytest.mark.slow
def test_no_double_click_second_tab_reload_or_lost_answer_plays_twice(client, sit):
    page, second = sit(client), sit(client)
    page.dblclick("#call")
    assert offered(second, "Flop") == offered(page, "Flop")
    page.locator("#call").dispatch_event("click", {"detail": 2})  # a slow second half
    page.reload()
    offered(page, "Flop")
    assert own_moves(page) == own_moves(second)
    assert own_moves(page)[1:] == ["calls 5 (10 in all)"]

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/table?*", lambda route: route.abort())
    client.post("/show-cards", show=False)  # any change ends the request that is under way
    page.wait_for_selector("#connection:visible")
    page.route("**/act?*", lose_the_answer, times=1)
    page.click("#call")
    page.wait_for_selector("#refusal:visible")
    offered(second, "Turn")
    with page.expect_response("**/act?*") as again:
        page.click("#call")
    assert again.value.status == 409
    page.unroute("**/table?*")
    offered(page, "Turn")
    assert own_moves(page)[2:] == ["checks"] and not page.is_visible("#connection")


@pytest.mark.slow
def test_a_lost_answer_is_forgotten_once_the_action_shows(client, sit):
    page = sit(client)
    page.route("**/act?*", lambda route: (route.fetch(), route.abort()), times=1)
    page.click("#call")
    assert offered(page, "Flop")[0] == "Check"
    assert page.locator(".notice:visible").count() == 0


@pytest.mark.slow
def test_keys_in_the_amount_box_wait_for_enter(client, sit):
    page = sit(client)
    assert page.inner_text("#amount-box") == "chips"
    for typed, button in {
        "fcnhb": "Minimum 20",
        "1,000": "All-in 1,000",
        "22,5": "Raise to 22.5",
        "101 BB": "Maximum 1,000",
        "25bb": "Raise to 250",
    }.items():
        page.keyboard.press("t")
        page.keyboard.type(typed)
        page.keyboard.press("Escape")
        assert offered(page) == ["Fold", "Call 5", button]
    page.click("#amount")
    page.keyboard.press("Enter")
    offered(page, "Flop")
    assert own_moves(page)[1:] == ["raises to 250"]


def is_in_sight(page, element):
    """Whether its top and its bottom are on the screen, with nothing drawn over them."""
    return element.evaluate(
        """(element) => {
            const box = element.getBoundingClientRect();
            const at = (y) => document.elementFromPoint(box.x + box.width / 2, y);
            return element.contains(at(box.top + 2)) && element.contains(at(box.bottom - 2));
        }"""
    )


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate("scrollTo(0, 0); dispatchEvent(new Event('resize'))")


@pytest.mark.parametrize("seats", [6, 9])
@pytest.mark.slow
def test_every_pot_is_in_sight_or_counted_and_so_is_the_next_hand(sit, tmp_path, seats):
    flags = "-p", seats, "--min-stack-bb", 20, "--max-stack-bb", 200, "-s", 2
    with open_table("@all_in", *flags, cwd=tmp_path) as client:
        call = client.at_turn()["choices"]["call"]
        table = client.call_down()
        stack = table["hand"]["start"]["stacks"][0]
        assert call == f"Call {stack} (all-in)"
        page = sit(client)
        assert own_moves(page) == [f"calls {stack} and is all-in"]
        pots = page.locator("#pots li").all()
        assert len(pots) == seats - 1
        for screen in [(390, 720), (1366, 660), *SCREENS]:
            resize(page, *screen)
            assert is_in_sight(page, page.locator("#next")), screen
            hidden = sum(not is_in_sight(page, pot) for pot in pots)
            if seats == 6 and screen in [(390, 720), (1366, 660)]:
                assert not hidden
            if hidden:
                assert page.inner_text("#more-pots").startswith(f"↓ {hidden} more pot"), screen
                page.click("#more-pots")
                assert is_in_sight(page, pots[-1]), screen


@pytest.mark.slow
def test_a_hanging_bot_is_named_after_a_fold_and_its_end_is_in_sight(sit, tmp_path):
    write(tmp_path, {"hangs.py": bot("time.sleep(600)", "import time")})
    with open_table("hangs.py", "-p", 3, "--act-timeout", 5, cwd=tmp_path) as client:
        page = sit(client, viewport={"width": 390, "height": 720})
        page.click("#fold")
        page.wait_for_selector("#waiting:has-text('s so far, with a time-out of 5 s')")
        assert page.inner_text("#waiting").startswith("MyBot to act: ")
        assert offered(page) == ["Next hand"]
        notice = page.inner_text("#abandoned")
        assert notice.startswith("The hand was abandoned") and "time-out of 5 s" in notice
        assert is_in_sight(page, page.locator("#abandoned"))


@pytest.mark.slow
def test_nine_seats_with_side_pots_on_a_phone_in_the_dark(sit, tmp_path):
    flags = "-p", 9, "--min-stack-bb", 20, "--max-stack-bb", 200, "-s", 2, "-o", "hands.ohh"
    with open_table("@calling", *flags, cwd=tmp_path) as client:
        phone = {"viewport": {"width": 320, "height": 568}, "has_touch": True}
        page = sit(client, color_scheme="dark", **phone)
        page.add_style_tag(content=WIDE_FONT)
        for width, height in SCREENS:
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("dispatchEvent(new Event('resize'))")
            assert_readable(page, "#table")
            assert page.evaluate("document.documentElement.scrollWidth") == width
            button = page.locator("#bet").bounding_box()
            assert button["y"] + button["height"] <= height and button["height"] >= 44
        page.set_viewport_size(phone["viewport"])
        assert page.evaluate("document.documentElement.dataset.theme") == "dark"
        page.evaluate(
            """() => {
                window.seen = [];
                const count = (selector) => document.querySelectorAll(selector).length;
                const note = () => seen.push([count("#log li"), count("#table .back")]);
                new MutationObserver(note).observe(byId("log"), {childList: true});
            }"""
        )
        page.tap("#shares :text('All-in')")
        page.tap("#bet")
        assert offered(page, "Showdown") == ["Next hand"]
        # One step at a time, and no card is turned over while a bot has yet to call.
        log, seen = texts(page, "#log li"), dict(page.evaluate("seen"))
        last_call = max(at for at, line in enumerate(log, 1) if " calls " in line)
        assert set(range(min(seen), len(log) + 1)) == set(seen)
        assert (seen[last_call - 1], seen[len(log)]) == (16, 0)
        assert_readable(page, "#table")
        shown = [float(title.split(": ")[1].replace(",", "")) for title in texts(page, "#pots b")]
    pots = json.loads((tmp_path / "hands.ohh").read_text())["ohh"]["pots"]
    assert shown == [pot["amount"] for pot in pots] and len(pots) > 2
    assert arena_json("hands", "verify", tmp_path / "hands.ohh")["valid"] == 1
