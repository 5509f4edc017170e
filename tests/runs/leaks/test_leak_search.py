"""`leaks` as a whole: what it finds, how sure it is, and its files."""

import json
import shutil

import pytest
from support import ROOT, SAVED, arena_json, run_arena
from support.bot_sources import bot
from support.browser import SCREENS, chromium, pasted, texts

from arena import Agent, Bet, Call, Fold, InputError, leaks

QUICK = {"seed": 1, "workers": 0}
BOTS = ROOT / "benchmarks" / "leaks_bots.py"
ACTIONS = {"fold", "check", "call", "bet", "raise", "all_in"}


def planted(name, **params):
    return {"type": "python", "class": f"{BOTS}:{name}", "params": params}


@pytest.mark.parametrize(
    ("habit", "opponent", "seats", "hands", "played", "better"),
    [
        ("no value bets", "Passive", 2, 5000, "check", "bet"),
        ("no bluffs", "FitOrFold", 2, 1500, "check", "bet"),
        ("opens too few", "Nit", 6, 3000, "fold", "raise"),
        ("calls down", None, 2, 2000, "call", "fold"),
    ],
)
def test_a_planted_habit_is_named_first(habit, opponent, seats, hands, played, better):
    """benchmarks/leaks.py has the whole proof."""
    field = planted(opponent) if opponent else "@pro"
    found = leaks(
        planted("RuleBot", habit=habit), against=field, players=seats, hands=hands, **QUICK
    )
    assert (found.leaks[0].played, found.leaks[0].better) == (played, better)


def test_the_best_response_to_all_in_has_no_leak():
    best = planted("BestResponseToAllIn")
    for seed in range(3):
        found = leaks(best, against="@all_in", hands=1500, seed=seed, workers=0)
        assert not found.leaks and found.together.gain_bb_per_hand == 0
        assert "No change stood out" in str(found)


def test_a_gain_that_is_known_exactly():
    """In half of the hands it gives up half a blind, where a raise would win a whole one."""
    found = leaks("@folding", against="@folding", hands=2000, **QUICK)
    (leak,) = found.leaks
    assert leak.spot == "Before the flop, on the button, in an unraised pot, with any hand"
    assert (leak.played, leak.better, leak.streets) == ("fold", "raise", ["preflop"])
    assert leak.gain_bb_per_hand == pytest.approx(1.5 * leak.percent_of_hands / 100)
    assert leak.ci95[0] < 0.75 < leak.ci95[1] < 0.9
    assert len(leak.starting_hands) == 169
    assert found.together.gain_bb_per_hand == leak.gain_bb_per_hand


class FoldsInTheCutoff(Agent):
    async def act(self, hand_id, state):
        if state.position() == "CO":
            return Fold()
        return Bet(state.min_bet) if state.can_raise else Call()


def test_a_habit_of_one_seat_is_named_with_that_seat_at_any_stakes():
    stakes = {"small_blind": 0.03, "big_blind": 0.07, "ante": 0.01, "min_stack_bb": 7}
    found = leaks(FoldsInTheCutoff, against="@folding", players=9, hands=1500, **stakes, **QUICK)
    assert [leak.spot for leak in found.leaks] == [
        "Before the flop, in the cutoff, in an unraised pot, with any hand"
    ]
    state = pasted(f"from arena import spot\n{found.leaks[0].examples[0].spot_line}")
    assert state.position() == "CO" and sum(map(bool, state.hands)) == 1


class Noting(Agent):
    async def act(self, hand_id, state):
        self.note(f"<i>pot {state.pot:g}")
        return Call()


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("leaks")
    return folder, leaks(Noting, against="@pot_control", hands=3000, output_dir=folder, **QUICK)


def test_python_the_terminal_and_json_have_the_same_list(saved):
    folder, found = saved
    written = json.loads((folder / "results.json").read_text())
    assert written["leaks"] == json.loads(json.dumps(found.to_dict()))["leaks"]
    gains = [leak["gain_bb_per_hand"] for leak in written["leaks"]]
    assert len(gains) > 1 and gains == sorted(gains, reverse=True) and written["hands"] == 3000
    assert all({leak["played"], leak["better"]} <= ACTIONS for leak in written["leaks"])
    text = " ".join(str(found).split())
    assert all(f"{number}. {leak}" in text for number, leak in enumerate(found.leaks, 1))
    assert "against this field" in text and found.together.ci95[0] > 0


def test_it_never_says_to_fold_everything(saved):
    folds = [leak for leak in saved[1].leaks if leak.better == "fold"]
    assert folds and not any(leak.spot.endswith(("any hand", "or better")) for leak in folds)


@pytest.mark.slow
def test_the_page_replays_an_example_as_played_and_with_the_change(saved):
    folder, found = saved
    example = found.leaks[0].examples[0]
    with chromium() as browser:
        page = browser.new_page()
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((folder / "report.html").as_uri())
        spots = [each.partition(":")[0] for each in texts(page, ".sentence")]
        assert spots == [leak.spot for leak in found.leaks]
        for width, height in SCREENS:
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.locator(".hand-link").first.click()
        page.wait_for_selector("#replayer[open]")
        assert f"As played: {example.played}" in texts(page, "#replay-title")[0]
        assert "<i>pot" in texts(page, "#replayer")[0]
        as_played, decision = texts(page, ".caption"), texts(page, "#replay-spot code")
        page.keyboard.press("ArrowDown")
        page.wait_for_selector("#replay-title:has-text('With the change')")
        assert texts(page, "#replay-spot code") == decision and texts(page, ".caption") != as_played
        assert not errors


@pytest.mark.slow
def test_the_result_is_the_same_for_any_workers():
    field = "--against", "@pot_control", "--against", "@random"
    command = "leaks", "@calling", *field, "-p", 3, "-n", 1500, "-s", 4
    alone = arena_json(*command, "--workers", 0)
    assert alone["leaks"] and alone == arena_json(*command, "--workers", 2)


class Stopped(Agent):
    stop_at = None

    async def act(self, hand_id, state):
        if hand_id == Stopped.stop_at:
            raise KeyboardInterrupt
        return Call()


@pytest.mark.slow
def test_a_run_that_is_stopped_in_every_stage_resumes_to_the_same_result(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.runs.fingerprint.stable_digest", lambda _: "same")
    options = {"against": "@pot_control", "hands": 3000, **QUICK}
    for hand in (150, 800, 2000, 2900):
        monkeypatch.setattr(Stopped, "stop_at", hand)
        with pytest.raises(KeyboardInterrupt) as stop:
            leaks(Stopped, output_dir=tmp_path, resume=True, **options)
        assert stop.value.partial.together is None and "PARTIAL" in str(stop.value.partial)
    monkeypatch.setattr(Stopped, "stop_at", None)
    assert leaks(Stopped, output_dir=tmp_path, resume=True, **options) == leaks(Stopped, **options)
    with pytest.raises(InputError, match="hands was 3000, and is now 4000"):
        leaks(Stopped, output_dir=tmp_path, resume=True, **options | {"hands": 4000})


def test_a_saved_checkpoint_opens(tmp_path):
    shutil.copy(SAVED / "leaks-checkpoint-v1.npz", tmp_path / "checkpoint.npz")
    options = {"against": "@folding", "hands": 300, "workers": 0}
    (leak,) = leaks("@folding", output_dir=tmp_path, resume=True, **options).leaks
    assert leak.advice == "Raising to 2.5 times the blind" and len(leak.examples) == 3


def test_a_bot_that_fails_gets_the_cause_and_no_advice(tmp_path):
    (tmp_path / "bot.py").write_text(bot("return 1 / 0"))
    command = "leaks", tmp_path / "bot.py", "-n", 1000, "--workers", 0, "-o", tmp_path / "out"
    found = arena_json(*command, status=1)
    assert not found["judged"] and not found["leaks"] and found["together"] is None
    assert found["hands"] < 100 and "ZeroDivisionError" in found["remarks"][0]
    assert "ZeroDivisionError" in (tmp_path / "out" / "report.html").read_text()


def test_bad_input_is_refused():
    assert "from 100 to" in run_arena("leaks", "@calling", "-n", 5, status=2).stderr
    with pytest.raises(InputError, match="raise hands to 4,000, or lower stretch"):
        leaks("@cfr", hands=1000, stretch=100)
