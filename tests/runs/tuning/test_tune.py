"""`tune` finds better values, says only what it measured, and outlives candidates that fail."""

import json
import shutil
import signal
import subprocess
import zipfile
from contextlib import suppress
from itertools import groupby

import pytest
from support import ARENA, ROOT, SAVED, arena_json, run_arena, wait_until
from support.browser import chromium, texts

from arena import Agent, AllIn, InputError, RunError, load_agent, tune

STEALER, FAULTY = "bots.py:Stealer", "bots.py:Faulty"
QUICK = {"against": "@folding", "max_hands": 6000, "seed": 1, "workers": 0}
BENCHMARK_BOTS = ROOT / "benchmarks" / "tuning_bot.py"


@pytest.mark.slow
def test_it_finds_real_and_whole_numbers_and_choices_and_tells_which_matter():
    ranges = ["idle=0:1", "peak=0:1", "count=1:9", "style=timid,bold,sly", "rate=1e-4:1:log"]
    result = tune(STEALER, ranges, **QUICK | {"max_hands": 60_000})
    found = result.params
    assert (found["count"], found["style"]) == (4, "bold") and abs(found["peak"] - 0.7) < 0.05
    # A raise from the small blind wins 1.5 more than a fold, in half of the hands.
    true_gain = 0.75 * (1 - abs(found["peak"] - 0.7) - 0.05)
    assert result.gained and result.ci95[0] < true_gain < result.ci95[1]
    assert result.gain_bb_per_hand == pytest.approx(true_gain, abs=0.03)
    assert result.parameters[0].name == "peak" and 59_000 < result.hands <= 60_000
    assert "No effect on any result was seen for idle, rate." in str(result)


@pytest.mark.slow
def test_the_benchmarks_bot_gains_against_pro():
    ranges = {"caution": (0.5, 6, "log"), "open_at": (0.25, 0.7), "value_at": (0.4, 0.95)}
    result = tune(f"{BENCHMARK_BOTS}:RuleBot", ranges, max_hands=50_000, seed=1, workers=0)
    assert result.gained and result.params["caution"] > 1.5 and result.bb_per_hand > -0.45


@pytest.mark.slow
def test_parameters_that_change_only_the_luck_are_seldom_said_to_gain():
    bot, options = f"{BENCHMARK_BOTS}:Indifferent", {"against": "@random", "max_hands": 1500}
    results = [tune(bot, "first=0:1", seed=seed, workers=0, **options) for seed in range(20)]
    assert sum(result.gained for result in results) <= 1
    assert sum(result.gain_bb_per_hand > 0 for result in results) > 3
    assert all("No gain" in str(result) for result in results if not result.gained)


def test_candidates_of_a_round_share_their_deals_and_no_other_stage_has_them():
    dealt = []

    class Recorder(Agent):
        def __init__(self, x=0.5):
            pass

        async def act(self, hand_id, state):
            dealt.append((hand_id, state.hole_cards))
            return AllIn()

    result = tune(Recorder, "x=0:1", **QUICK | {"against": "@all_in", "max_hands": 1000})
    assert result.changed_nothing and "won exactly the same" in " ".join(str(result).split())
    assert len(dict(dealt)) == len(set(dealt)) and len(dealt) == result.hands
    # By how many candidates the hands were played, in the order of the hands: the first check, the
    # rounds, the last check, the test and the probes.
    plays = [times for times, _ in groupby(dealt.count(hand) for hand in sorted(set(dealt)))]
    assert plays == [1, 11, 3, 2, 1 + len(result.parameters[0].probes)]


@pytest.mark.slow
def test_a_start_outside_the_range_is_still_what_the_gain_counts_from(capsys):
    result = tune(STEALER, "peak=0.6:0.8", **QUICK)
    assert "peak is 0.1 now, outside 0.6 to 0.8" in capsys.readouterr().err
    assert 0.6 <= result.params["peak"] <= 0.8 and result.gain_bb_per_hand > 0.35
    worse = tune(f"{STEALER}(peak=0.7)", "peak=0:0.1", **QUICK | {"max_hands": 30_000})
    assert "the tuned values are worse" in str(worse) and not worse.gained


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("raises", "ValueError: too bold (bots.py, line"),
        ("is not built", "cannot build Faulty: ValueError: too bold"),
        ("does not open", "ValueError: too bold"),
        ("waits", "TimeoutError"),
        ("learns", "it is stateful with these values"),
    ],
)
@pytest.mark.slow
def test_a_failing_candidate_is_reported_and_the_search_goes_on(fault, cause):
    options = QUICK | {"act_timeout": 0.01 if fault == "waits" else 30, "max_hands": 4000}
    result = tune(f"{FAULTY}(fault={fault!r})", "peak=0:1", **options)
    assert 0.3 < result.params["peak"] <= 0.5 and result.gain_bb_per_hand > 0
    assert any(each.params["peak"] > 0.5 and cause in each.cause for each in result.failed)


@pytest.mark.parametrize(
    ("fault", "cause"), [("exits", "exit status 3"), ("spins", "ran past the time-out")]
)
@pytest.mark.slow
def test_so_is_one_that_takes_its_worker_down(fault, cause):
    options = QUICK | {"workers": 1, "act_timeout": 0.2, "max_hands": 600}
    result = tune(f"{FAULTY}(fault={fault!r}, peak=0)", "peak=0:0.501", **options)
    assert result.failed and all(cause in each.cause for each in result.failed)
    assert result.params["peak"] <= 0.5 and result.gain_bb_per_hand is not None


@pytest.mark.slow
def test_if_nothing_in_the_range_plays_the_config_keeps_the_starting_values(project):
    words = ["tune", FAULTY, "--param", "peak=0.6:1", "--against", "@folding", "-o", "out"]
    done = run_arena(*words, "--max-hands", 300, "--workers", 0, cwd=project, status=1)
    assert "No gain could be measured" in done.stdout and "too bold" in done.stderr
    assert load_agent("out/tuned.json").peak == 0.1


@pytest.mark.slow
def test_failing_starting_values_end_the_run_at_once_and_block_no_other():
    with pytest.raises(RunError, match="fails with its starting values: ValueError: too bold"):
        tune(f"{FAULTY}(peak=0.9)", "peak=0:1", output_dir="out", **QUICK)
    assert not tune(STEALER, "peak=0:1", output_dir="out", **QUICK).partial


@pytest.mark.parametrize(
    ("bot", "param", "options"),
    [
        ("bots.py:Learner", "step=0.001:1:log", {"against": "@folding"}),
        (FAULTY, "peak=0:1", {"against": ["@random", "@calling"], "players": 6}),
        ("@random", "percent_fold.0=0:1", {"against": "@pro", "max_hands": 1500}),
    ],
    ids=["stateful", "six seats", "aivat"],
)
@pytest.mark.slow
def test_the_workers_do_not_matter(bot, param, options):
    alone = tune(bot, param, **QUICK | options)
    assert alone == tune(bot, param, **QUICK | options | {"workers": 2})
    assert alone.ci95 and alone.players == options.get("players", 2)


@pytest.mark.slow
def test_a_learner_is_tuned_over_its_stretch():
    result = tune("bots.py:Learner", "step=0.001:1:log", **QUICK | {"stretch": 20})
    assert result.params["step"] > 0.1 and result.gain_bb_per_hand > 0.5
    with pytest.raises(InputError, match="at least 106,000, or a shorter stretch"):
        tune("bots.py:Learner", "step=0.001:1:log", **QUICK | {"stretch": 1000})


@pytest.mark.slow
def test_aivat_narrows_the_interval_and_is_refused_where_it_cannot_be():
    def width(**options):
        bot = f"{BENCHMARK_BOTS}:RuleBot(caution=2)"
        low, high = tune(bot, "size=0.2:0.4", max_hands=10_000, seed=1, workers=0, **options).ci95
        return high - low

    assert width() < width(aivat=False)
    with pytest.raises(InputError, match="aivat=True needs @pro"):
        tune(STEALER, "peak=0:1", aivat=True, **QUICK)


def hands_saved(checkpoint):
    with suppress(OSError), zipfile.ZipFile(checkpoint) as archive:
        return json.loads(archive.read("header.json"))["done"]
    return 0


@pytest.mark.slow
def test_a_run_that_is_interrupted_and_then_killed_resumes_to_the_same_result(project):
    (project / "slow.py").write_text(
        "import os, time\nfrom bots import Stealer\n\n"
        "class Slow(Stealer):\n"
        "    async def act(self, hand_id, state):\n"
        "        time.sleep(float(os.environ.get('PAUSE', 0)))\n"
        "        return await super().act(hand_id, state)\n"
    )
    words = ["tune", "slow.py", "--param", "peak=0:1", "--against", "@folding", "--workers", "0"]
    words += ["--max-hands", "20k"]
    checkpoint, saved = project / "out" / "checkpoint.npz", 500
    for stop in (signal.SIGINT, signal.SIGKILL):
        command = ["env", "PAUSE=0.0005", *ARENA, *words, "-s", "1", "-o", "out", "--resume"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
            wait_until(lambda before=saved: hands_saved(checkpoint) > before)
            run.send_signal(stop)
            printed = run.communicate()[0]
        assert stop == signal.SIGKILL or (run.returncode, printed[:7]) == (130, "PARTIAL")
        saved = hands_saved(checkpoint)
    assert not (project / "out" / "tuned.json").exists()
    other = run_arena(*words, "--param", "idle=0:1", "-o", "out", "--resume", cwd=project, status=2)
    assert "--param was peak: 0 to 1, and is now" in other.stderr
    resumed = arena_json(*words, "-o", "out", "--resume", cwd=project)
    assert resumed == arena_json(*words, "-s", 1, cwd=project)


def test_a_saved_checkpoint_goes_on(project):
    (project / "out").mkdir()
    shutil.copy(SAVED / "tuning-checkpoint-v1.npz", project / "out" / "checkpoint.npz")
    saved = hands_saved(project / "out" / "checkpoint.npz")
    options = QUICK | {"max_hands": 2000, "output_dir": "out", "resume": True}
    result = tune("@random", "percent_fold.0=0:1", **options)
    assert 0 < saved < 1000 < result.hands and result.params["percent_fold.0"] < 0.1


@pytest.mark.slow
def test_the_page_shows_the_search_and_fits_a_phone(project):
    name = "<b>" + "long_name_" * 8
    bot = f"{FAULTY}(fault='raises')"
    config = {"type": "python", "class": bot, "name": name}
    tune(config, ["peak=0:1", "fault=raises,<i>none"], output_dir="out", **QUICK)
    with chromium() as browser:
        page, errors = browser.new_page(viewport={"width": 320, "height": 568}), []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((project / "out" / "report.html").as_uri())
        assert texts(page, "h1") == [f"Tuning {name}"] and page.locator("#chart canvas").count()
        assert texts(page, ".parameter h2")[0].startswith("peak 0.1 →")
        assert "'<i>none'" in texts(page, ".labels span")
        assert "ValueError: too bold" in texts(page, "#failures pre")[0]
        assert page.evaluate("document.documentElement.scrollWidth") <= 320 and not errors
