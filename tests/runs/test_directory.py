"""No run replaces another kind, and a finished result stays until its successor is whole."""

import json
import shutil
from itertools import permutations

import pytest
from support import SAVED, run_arena

from arena import Agent, Call, InputError, compare, duel, league, rate, tournament, tune

QUICK = {"seed": 1, "workers": 0}


class Stoppable(Agent):
    """Calls, until `calls_left` decisions have been made. Then the user presses Ctrl-C."""

    calls_left = None
    unused = 0.5

    async def act(self, hand_id, state):
        if Stoppable.calls_left is not None:
            Stoppable.calls_left -= 1
            if Stoppable.calls_left < 0:
                raise KeyboardInterrupt
        return Call()


def stopped(run, after, **options):
    Stoppable.calls_left = after
    try:
        with pytest.raises(KeyboardInterrupt):
            run(**options)
    finally:
        Stoppable.calls_left = None


@pytest.fixture(autouse=True)
def stable_fingerprint(monkeypatch):
    """The count is part of the class, whose changes a resume would refuse."""
    monkeypatch.setattr("arena.runs.fingerprint.stable_digest", lambda _: "same")


RESUMABLE = {
    "comparison": lambda **more: compare(Stoppable, "@random", num_games=300, **QUICK | more),
    "duel": lambda **more: duel(Stoppable, "@calling", max_hands=600, **QUICK | more),
    "tournament": lambda **more: tournament(
        Stoppable, "@random", num_games=100, stack=100, **QUICK | more
    ),
    "tuning": lambda **more: tune(
        Stoppable(), "unused=0:1", against="@calling", max_hands=600, **QUICK | more
    ),
    "rating": lambda **more: rate(Stoppable, 120, exploit_hands=4, aivat=False, **QUICK | more),
}
RUNS = RESUMABLE | {
    "league": lambda **more: league("@all_in", "@folding", num_games=2, **QUICK | more)
}


def files_in(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def untimed(result):
    return result.to_dict() | {"seconds_per_decision": 0, "slowest_decision": 0}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    for kind, run in RUNS.items():
        run(output_dir=folder / kind)
    return folder


@pytest.mark.parametrize("as_released", [False, True])
def test_another_kind_of_run_is_refused(finished, tmp_path, as_released):
    for first, second in permutations(RUNS, 2):
        if as_released and first == "tuning":
            continue  # it has always named its kind
        out = shutil.copytree(finished / first, tmp_path / f"{first}-{second}")
        if as_released:  # its files did not name their kind, and not all had checkpoints
            saved = json.loads((out / "results.json").read_text())
            del saved["kind"]
            (out / "results.json").write_text(json.dumps(saved))
            (out / "checkpoint.npz").unlink(missing_ok=True)
        before = files_in(out)
        with pytest.raises(InputError, match=f"another kind of run, a {first}.*force=True"):
            RUNS[second](output_dir=out)
        assert files_in(out) == before


def test_a_report_on_recorded_hands_does_not_replace_a_runs(finished, tmp_path):
    out = shutil.copytree(finished / "league", tmp_path / "out")
    stats = "hands", "stats", SAVED / "hands-1.ohh", "--workers", 0, "--html"
    assert "a league" in run_arena(*stats, out / "report.html", status=2).stderr
    assert files_in(out) == files_in(finished / "league")
    run_arena(*stats, out / "hands.html")


def test_the_first_releases_results_are_known_for_a_comparison(tmp_path):
    shutil.copy(SAVED / "results-v1.json", tmp_path / "results.json")
    with pytest.raises(InputError, match="a comparison"):
        RUNS["duel"](output_dir=tmp_path)


@pytest.mark.parametrize(("first", "second"), [("rating", "duel"), ("comparison", "league")])
def test_force_replaces_another_kind_and_leaves_nothing_stale(finished, tmp_path, first, second):
    out = shutil.copytree(finished / first, tmp_path / "out")
    (out / "notes.txt").write_text("mine")
    RUNS[second](output_dir=out, force=True)
    assert files_in(out).keys() == {"notes.txt", *files_in(finished / second)}
    assert not (out / "six-max").exists()


@pytest.mark.parametrize("kind", RESUMABLE)
def test_a_finished_result_stays_until_its_successor_is_whole(finished, tmp_path, kind):
    run, out = RUNS[kind], shutil.copytree(finished / kind, tmp_path / "out")
    before = files_in(out)
    stopped(run, after=250, output_dir=out, seed=2)
    assert before.items() <= files_in(out).items()
    assert json.loads((out / "unfinished/results.json").read_text())["partial"]

    with pytest.raises(InputError, match="holds an unfinished run"):
        run(output_dir=out)
    resumed = run(output_dir=out, seed=None, resume=True)
    assert untimed(resumed) == untimed(run(seed=2))
    assert files_in(out).keys() == before.keys() and not (out / "unfinished").exists()
    assert json.loads((out / "results.json").read_text())["seed"] == 2


@pytest.mark.parametrize("after", [20, 500, 1500])
def test_a_rating_goes_on_from_any_of_its_parts(tmp_path, after):
    stopped(RUNS["rating"], after, output_dir=tmp_path)
    assert untimed(RUNS["rating"](output_dir=tmp_path, resume=True)) == untimed(RUNS["rating"]())


def test_a_forced_run_of_another_kind_keeps_the_result_and_can_be_resumed(finished, tmp_path):
    out = shutil.copytree(finished / "tournament", tmp_path / "out")
    before = files_in(out)
    stopped(RUNS["duel"], after=250, output_dir=out, force=True)
    assert before.items() <= files_in(out).items()
    assert RUNS["duel"](output_dir=out, resume=True) == RUNS["duel"]()


def test_a_duel_is_extended_to_the_result_of_a_longer_one(tmp_path):
    pair = "@random", "@random_aggressive"
    duel(*pair, max_hands=333, output_dir=tmp_path, **QUICK)
    longer = duel(*pair, max_hands=3000, output_dir=tmp_path, resume=True, workers=0)
    assert longer == duel(*pair, max_hands=3000, **QUICK)


def test_a_table_that_is_no_longer_rated_leaves_no_folder(finished, tmp_path):
    class HeadsUp(Stoppable):
        table_sizes = (2,)

    out = shutil.copytree(finished / "rating", tmp_path / "out")
    assert rate(HeadsUp, 12, exploit_hands=0, output_dir=out, **QUICK).six_max is None
    assert (out / "heads-up/report.html").exists() and not (out / "six-max").exists()


def test_a_rating_does_not_replace_a_run_in_the_folder_of_a_table(finished, tmp_path):
    shutil.copytree(finished / "duel", tmp_path / "heads-up")
    with pytest.raises(InputError, match="heads-up holds another kind of run, a duel"):
        RUNS["rating"](output_dir=tmp_path)
    assert files_in(tmp_path / "heads-up") == files_in(finished / "duel")


def test_a_forced_run_that_is_killed_can_be_resumed(tmp_path, monkeypatch):
    stopped(RUNS["rating"], after=500, output_dir=tmp_path)
    assert json.loads((tmp_path / "results.json").read_text())["partial"]
    with monkeypatch.context() as killed:
        killed.setattr("arena.runs.resumable.ResumableRun.wrap_up", lambda _: None)
        stopped(RUNS["duel"], after=250, output_dir=tmp_path, force=True)
    assert RUNS["duel"](output_dir=tmp_path, resume=True) == RUNS["duel"]()
    assert not (tmp_path / "heads-up").exists()
