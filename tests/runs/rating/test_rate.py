import asyncio
import json
import re

import pytest
from support import arena_json, run_arena
from support.bot_sources import bot
from support.browser import chromium, texts

from arena import Agent, Call, Fold, GameState, InputError, rate
from arena.runs.rating.figures import SCALE_FILE
from arena.runs.rating.preflop_habits import CHOICES, PreflopHabits

QUICK = {"exploit_hands": 0, "leak_hands": 0, "aivat": False, "seed": 1, "workers": 0}


class FoldsAces(Agent):
    async def act(self, hand_id, state):
        assert sum(map(bool, state.hands)) == 1
        return Fold() if state.to_call and max(state.hole_cards).rank == 14 else Call()


@pytest.mark.slow
def test_a_bot_that_always_folds_loses_its_blinds_and_the_report_is_written(tmp_path):
    command = (
        "rate",
        "@folding",
        "-n",
        "1.2k",
        "--no-aivat",
        "--leak-hands",
        0,
        "-s",
        1,
        "--workers",
        0,
    )
    rating = arena_json(*command, "-o", tmp_path)
    assert (rating["heads_up"]["hands"], rating["six_max"]["hands"]) == (1200, 1200)
    assert -0.75 <= rating["heads_up"]["bb_per_hand"] < -0.5
    assert -0.25 <= rating["six_max"]["real_bb_per_hand"] < -0.15
    assert rating["exploit"]["mbb_per_hand"] == pytest.approx(750)
    assert rating["errors"] == 0 < rating["seconds_per_decision"] <= rating["slowest_decision"]
    assert json.loads((tmp_path / "results.json").read_text())["six_max"] == rating["six_max"]
    assert 'href="six-max/report.html"' in (tmp_path / "report.html").read_text()
    assert "Six-max against @pro" in (tmp_path / "six-max" / "report.html").read_text()


@pytest.mark.slow
def test_it_opens_with_the_verdict_and_the_leaks_in_one_unit(tmp_path):
    options = QUICK | {"exploit_hands": 4, "leak_hands": None}
    rating = rate("@calling", 1000, output_dir=tmp_path, **options)
    text = " ".join(str(rating).split())
    assert re.match(
        r"Against @pro, Calling loses \d+ ± \d+ big blinds per 100 hands heads-up, and", text
    )
    first = rating.leaks.leaks[0]
    assert first.played == "call" and text.index(f"1. {first}") < text.index("@pot_control")
    assert "mbb" not in text and " per hand" not in text
    assert rate("@calling", 1000, output_dir=tmp_path, resume=True, **options).leaks == rating.leaks
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 320, "height": 568})
        page.goto((tmp_path / "report.html").as_uri())
        assert text.startswith(texts(page, "h1")[0]) and first.spot in texts(page, ".sentence")[0]
        assert page.locator(".rates .subject .span").count() == 2
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        page.locator(".advice summary").first.click()
        page.locator(".hand-link").first.click()
        page.wait_for_selector("#replayer[open]")


class Waits(FoldsAces):
    async def act(self, hand_id, state):
        await asyncio.sleep(0)
        return Fold() if state.to_call else Call()


def test_a_bot_that_waits_gets_its_leaks_only_if_asked():
    unasked = rate(Waits, 400, **QUICK | {"leak_hands": None})
    assert unasked.leaks is None and "--leak-hands N" in " ".join(str(unasked).split())
    assert rate(Waits, 12, **QUICK | {"leak_hands": 100}).leaks.hands


def test_it_names_the_hands_that_are_played_unlike_pro():
    rating = rate(FoldsAces, 3000, **QUICK)
    (folds,) = [
        each
        for each in rating.heads_up.preflop_differences
        if (each.position, each.situation, each.choice) == ("SB", "first in", "folds")
    ]
    assert len(folds.hands) == 6 and all(hand.startswith("A") for hand in folds.hands)
    assert folds.percent == pytest.approx(100 * 198 / 1326, abs=3)
    assert folds.reference_choices["folds"] < 5 and folds.reference_choices["raises"] > 50
    text = str(rating)
    assert "With those, @pro raises" in " ".join(text.split())
    assert "> FoldsAces" in text and "@pot_control" in text and "Heads-up: it loses" in text
    assert max(map(len, text.splitlines())) <= 80


def test_the_big_blind_is_said_to_check_after_a_limp():
    state = GameState([200, 200], small_blind=1, big_blind=2).deal("7c2d").deal("AsAd")
    habits = PreflopHabits()
    for _ in range(5):
        habits.add(state.apply(Call()), CHOICES.index("calls"), [0, 0, 1])
    (checks,) = habits.differences(4)
    assert (checks.position, checks.situation, checks.choice) == ("BB", "after a limp", "checks")


def test_few_hands_use_aivat_heads_up_and_say_so():
    rating = rate(FoldsAces, 12, **QUICK | {"aivat": None})
    assert rating.heads_up.aivat and not rating.six_max.aivat
    assert "AIVAT took the luck out" in " ".join(str(rating).split())


def test_a_bot_that_never_acts_gets_no_rating(tmp_path):
    (tmp_path / "bot.py").write_text(bot("return None"))
    flags = "-n", 12, "--exploit-hands", 0, "--workers", 0
    said = run_arena("rate", tmp_path / "bot.py", *flags, status=1).stdout
    assert "Heads-up: no rating" in said and "act returned None" in " ".join(said.split())


def test_a_stretch_without_effect_is_noted_once(capsys):
    rate(FoldsAces, 12, stretch=100, **QUICK | {"exploit_hands": 4})
    assert capsys.readouterr().err.count("--stretch has no effect") == 1


def test_the_scale_was_measured_on_the_agents_as_they_are_now():
    for name, saved in json.loads(SCALE_FILE.read_text()).items():
        now = rate(name, 24, **QUICK)
        sample = [now.heads_up.real_bb_per_hand, now.six_max.real_bb_per_hand]
        assert sample == saved["sample"], "run benchmarks/rating_scale.py"


@pytest.mark.parametrize(
    "options", [{"hands": 5}, {"force": True}, {"exploit_hands": -1}, {"leak_hands": 5}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        rate(FoldsAces, **options)


def test_a_bot_is_rated_at_the_table_that_the_flags_name(tmp_path):
    class Watcher(Agent):
        async def act(self, hand_id, state):
            assert (state.seats, state.rules.big_blind_ante) == (9, 10)
            assert set(state.starting_stacks) == {2000}
            return Call()

    table = {"players": 9, "big_blind_ante": 10, "min_stack_bb": 200}
    rating = rate(Watcher, 90, seed=1, workers=0, output_dir=tmp_path, **table)
    assert (rating.heads_up, rating.six_max, rating.exploit, rating.scale) == (None, None, None, [])
    assert (rating.other_table.hands, rating.errors) == (90, 0)
    assert rating.own_table == "--min-stack-bb 200 --max-stack-bb 200 --big-blind-ante 10"
    assert "at 9-max" in str(rating) and (tmp_path / "9-max" / "report.html").exists()
    with pytest.raises(InputError, match="big_blind_ante was 10"):
        rate(Watcher, 90, output_dir=tmp_path, resume=True, **table | {"big_blind_ante": 5})


def test_the_best_response_and_the_leaks_play_with_the_antes_too():
    class Watcher(Agent):
        async def act(self, hand_id, state):
            assert state.ante == 2
            return Call()

    rating = rate(Watcher, 12, players=2, ante=2, leak_hands=200, seed=1, workers=0)
    assert rating.exploit.hands and rating.exploit.errors == 0
    assert rating.leaks.hands and rating.leaks.errors == 0


def test_one_of_the_usual_tables_keeps_its_scale():
    rating = rate("@calling", 12, players=6, seed=1, workers=0)
    assert rating.scale and rating.heads_up is rating.other_table is rating.own_table is None
    assert "Heads-up" not in str(rating)
