"""Each fault is real: bots that raise, hang and exit, and runs that are signalled and killed."""

import asyncio
import json
import re
import resource
import shlex
import shutil
import signal
import subprocess
import textwrap

import pytest
from support import ARENA, FIVE_SIMPLE, SAVED, arena_json, is_running, run_arena, wait_until

from arena import Historian, InputError, RunError, compare, events, load_agent
from arena.agents import CallingAgent
from arena.runs.checkpoint import load_checkpoint
from arena.runs.compare.run import CHECKPOINT_FORMAT
from arena.workers import supervisor as process

CALLING = '{"type": "calling"}'


def write_bot(folder, body):
    (folder / "bot.py").write_text(
        "import asyncio, os, pathlib, time\n"
        "from arena import Agent, Call\n"
        "HERE = pathlib.Path(__file__).parent\n"
        "class Faulty(Agent):\n"
        "    async def act(self, hand_id, state):\n"
        f"{textwrap.indent(textwrap.dedent(body), ' ' * 8)}\n"
        "        return Call()\n"
    )
    return folder / "bot.py"


def games_saved(folder):
    path = folder / "checkpoint.npz"
    return load_checkpoint(path, CHECKPOINT_FORMAT).done if path.exists() else 0


def start(*arguments):
    command = [*ARENA, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_errors_are_counted_shown_once_and_replayable_and_prints_stay_out_of_json(tmp_path):
    body = "print('noise'); os.write(1, b'more')\nif hand_id % 10 == 7: raise KeyError('oops')"
    bot = write_bot(tmp_path, body)
    bot.write_text("print('loading')\n" + bot.read_text())
    done = run_arena("compare", bot, CALLING, "-n", 20, "--ante", 1, "--json", "--workers", 1)
    errors = {agent["name"]: agent["errors"] for agent in json.loads(done.stdout)["agents"]}
    assert errors["calling"] == 0
    assert errors["Faulty"] >= 4
    assert done.stderr.count("KeyError: 'oops'") == 1
    command = shlex.split(re.search("To replay it: arena (.*)", done.stderr)[1])
    assert command[-2:] == ["--replay", "7"]
    replayed = run_arena(*command, "--workers", 0)
    assert "KeyError: 'oops'" in replayed.stderr
    assert "Hand 7" in replayed.stdout
    assert "ante 1" in replayed.stdout


def test_strict_stops_at_the_first_error(tmp_path):
    bot = write_bot(tmp_path, "if hand_id == 9: return 'junk'")
    done = run_arena("compare", bot, CALLING, "-n", 10**9, "--strict", "--workers", 0, status=1)
    assert "Faulty first failed in hand 9" in done.stderr
    assert "--replay 9" in done.stderr


@pytest.mark.parametrize(
    "lateness",
    [
        "await asyncio.sleep(60)",
        "time.sleep(0.3)",
        "await asyncio.wait([asyncio.ensure_future(asyncio.sleep(0))]); await asyncio.Future()",
        "\n  while True:\n    try: await asyncio.sleep(60)\n    except BaseException: pass",
        "await asyncio.sleep(0); raise asyncio.CancelledError",
        "raise asyncio.CancelledError",
    ],
)
@pytest.mark.slow
def test_a_late_or_cancelled_decision_is_lost_and_the_run_goes_on(tmp_path, lateness):
    bot = write_bot(tmp_path, f"if hand_id == 1 and len(state.board) == 5: {lateness}")
    workers = int("while" in lateness)  # that one can never be stopped, so keep it out of here
    result = compare(bot, CALLING, num_games=3, act_timeout=0.2, workers=workers)
    assert (result.hands, result["Faulty"].errors, result["calling"].errors) == (6, 1, 0)


@pytest.mark.slow
def test_an_exit_in_a_task_that_a_bot_awaits_loses_only_that_decision(tmp_path, capfd):
    body = """
    async def leave():
        raise SystemExit(3)
    if hand_id in (1, 4) and len(state.board) == 5:
        await asyncio.gather(leave())
    """
    bot = write_bot(tmp_path, body)
    result = compare(bot, CALLING, num_games=3, workers=1)
    assert (result.hands, result["Faulty"].errors) == (6, 2)
    assert capfd.readouterr().err.count("SystemExit: 3") == 1
    with pytest.raises(RunError, match="Faulty failed in a strict run"):
        compare(bot, CALLING, num_games=3, workers=1, strict=True)


@pytest.mark.parametrize("deed", ["sleep", "raise", "exit"])
def test_a_failing_historian_is_shown_once_and_the_run_goes_on(deed, capfd):
    class Diary(Historian):
        listens_to = [events.Award]  # noqa: RUF012

        async def record_action(self, hand_id, state, event):
            await asyncio.sleep(60 if deed == "sleep" else 0)
            raise KeyError(hand_id) if deed == "raise" else SystemExit

    class Keeper(CallingAgent):
        def historian(self):
            return Diary()

    assert compare(Keeper, CALLING, num_games=3, act_timeout=0.1, workers=0).hands == 6
    printed = capfd.readouterr().err
    assert printed.count("Keeper first failed in hand 0") == printed.count("historian, which") == 1


@pytest.mark.slow
def test_a_killed_workers_chunk_is_played_again(tmp_path):
    body = """
    if hand_id == 50 and not (HERE / "died").exists():
        (HERE / "died").touch()
        os.kill(os.getpid(), 9)
    """
    options = {"num_games": 60, "seed": 1}
    survived = compare(write_bot(tmp_path, body), CALLING, workers=1, **options)
    assert (tmp_path / "died").exists()
    assert survived == compare(tmp_path / "bot.py", CALLING, workers=0, **options)


@pytest.mark.parametrize(
    ("deed", "cause"),
    [
        ("os._exit(3)", "Faulty killed its worker 3 times"),
        ("while True: pass", "Faulty ran past the time-out"),
    ],
)
@pytest.mark.slow
def test_a_fatal_bot_ends_the_run_with_its_name_and_the_results_so_far(tmp_path, deed, cause):
    bot = write_bot(tmp_path, f"if hand_id == 400:\n    {deed}")
    with pytest.raises(RunError, match=cause) as stop:
        compare(bot, CALLING, act_timeout=0.3, workers=1)
    assert stop.value.partial.partial
    assert 0 < stop.value.partial.hands <= 400


@pytest.mark.slow
def test_no_worker_outlives_a_killed_run(tmp_path):
    bot = write_bot(tmp_path, "(HERE / f'{os.getpid()}.pid').touch()\nwhile True: pass")
    with start("compare", bot, CALLING, "--workers", 1) as run:
        wait_until(lambda: list(tmp_path.glob("*.pid")))
        run.kill()
    wait_until(lambda: not any(is_running(file.stem) for file in tmp_path.glob("*.pid")))


@pytest.mark.slow
def test_threads_and_processes_that_a_bot_starts_do_not_outlive_the_command(tmp_path):
    bot = write_bot(tmp_path, "pass")
    bot.write_text(f"""{bot.read_text()}
    def __init__(self):
        import subprocess, threading
        threading.Thread(target=threading.Event().wait).start()
        child = subprocess.Popen(["sleep", "600"], stdout=subprocess.DEVNULL)
        (HERE / f"{{child.pid}}.pid").touch()
""")
    # The shell's own child, which reads the result, must be left alone.
    command = shlex.join([*ARENA, "compare", str(bot), CALLING, "-n", "2", "--workers", "1"])
    script = f"{command} > >(text=$(cat); sleep 1.2; echo $text)"
    assert b"4 hands" in subprocess.check_output(["bash", "-c", script])
    children = list(tmp_path.glob("*.pid"))
    assert len(children) > 1
    wait_until(lambda: not any(is_running(file.stem) for file in children))


@pytest.mark.slow
def test_a_slow_exit_handler_finishes_though_the_bot_has_used_a_thread(tmp_path):
    bot = write_bot(tmp_path, "await asyncio.to_thread(int)")
    bot.write_text(f"""{bot.read_text()}
    async def open(self):
        import atexit
        atexit.register(lambda: time.sleep(1.3) or (HERE / "saved").touch())
""")
    compare(bot, CALLING, num_games=1, workers=1)
    assert (tmp_path / "saved").exists()


def test_a_replay_shows_no_fault_of_the_hands_that_lead_up_to_it(tmp_path):
    bot = write_bot(tmp_path, "assert hand_id not in (0, 4), f'in hand {hand_id}'")
    bot.write_text(f"{bot.read_text()}    stateful = True")
    arguments = "compare", bot, CALLING, "-s", 1, "--workers", 0, "--replay"
    assert "failed" not in run_arena(*arguments, 2).stderr
    assert "AssertionError: in hand 4" in run_arena(*arguments, 4).stderr


def test_a_bot_that_never_opens_ends_the_run_with_its_name(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "MIN_LOAD_SECONDS", 0.3)
    bot = write_bot(tmp_path, "pass")
    bot.write_text(f"{bot.read_text()}    async def open(self): await asyncio.Future()")
    with pytest.raises(RunError, match=r"Faulty did not load and open within 0\.3 s"):
        compare(bot, CALLING, act_timeout=0.01, workers=1)


@pytest.mark.parametrize(("source", "notes"), [("__import__('random')", 1), ("self.rng", 0)])
def test_unseeded_chance_is_pointed_out_once(tmp_path, capfd, source, notes):
    compare(write_bot(tmp_path, f"{source}.random()"), CALLING, num_games=50, workers=0)
    assert capfd.readouterr().err.count("the seed will not repeat") == notes


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_a_signal_gives_a_fair_partial_ledger(tmp_path, stop):
    flags = "-s", 4, "--json", "--workers", 1
    with start("compare", *FIVE_SIMPLE, "-n", 10**8, "-o", tmp_path, *flags) as run:
        wait_until(lambda: games_saved(tmp_path))
        run.send_signal(stop)
        ledger = json.loads(run.communicate()[0])
    assert (run.returncode, ledger["partial"]) == (130, True)
    assert {agent["hands"] for agent in ledger["agents"]} == {36 * ledger["games"]}
    assert json.loads((tmp_path / "results.json").read_text())["agents"] == ledger["agents"]
    assert "PARTIAL" in (tmp_path / "results.md").read_text()


@pytest.mark.slow
def test_resume_after_kill_ends_with_the_uninterrupted_result(tmp_path):
    body = """
    if (HERE / "slow").exists() and state.round < 5:
        await asyncio.sleep(0.3)  # slow enough to be killed midway, however late it first saves
    """
    bot, cut, whole = write_bot(tmp_path, body), tmp_path / "cut", tmp_path / "whole"
    field = bot, FIVE_SIMPLE[3]
    (tmp_path / "slow").touch()
    with start("compare", *field, "-n", 1000, "-o", cut, "--workers", 1) as run:
        wait_until(lambda: games_saved(cut))
        run.kill()
    (tmp_path / "slow").unlink()
    assert games_saved(cut) < 1000

    options = {"num_games": 1000, "output_dir": cut, "workers": 0}
    with pytest.raises(InputError, match="unfinished run"):
        compare(field, **options)
    with pytest.raises(InputError, match="ante was 0, and is now 1"):
        compare(field, resume=True, ante=1, **options)
    source = bot.read_text()
    bot.write_text(source + "# edited")
    with pytest.raises(InputError, match=r"the file bot\.py of Faulty has changed"):
        compare(field, resume=True, **options)
    bot.write_text(source)

    seed = arena_json("compare", *field, "-n", 1000, "-o", cut, "--resume", "--workers", 0)["seed"]
    compare(field, seed=seed, **options | {"output_dir": whole})
    for name in ("results.md", "report.html"):
        assert (cut / name).read_bytes() == (whole / name).read_bytes()
    assert json.loads((cut / "results.json").read_text()) == json.loads(
        (whole / "results.json").read_text()
    )


def test_resume_notices_a_changed_instance(tmp_path):
    agent = type(load_agent({"type": "random"}))
    options = {"num_games": 2, "output_dir": tmp_path, "workers": 0, "resume": True}
    assert compare(agent([0.1]), CALLING, **options) == compare(agent([0.1]), CALLING, **options)
    with pytest.raises(InputError, match="the code of RandomAgent has changed"):
        compare(agent([0.2]), CALLING, **options)


def test_a_released_checkpoint_resumes_to_its_released_results(tmp_path):
    shutil.copy(SAVED / "checkpoint-v1.npz", tmp_path / "checkpoint.npz")
    assert 0 < games_saved(tmp_path) < 40
    field = {"type": "random"}, {"type": "calling"}
    compare(field, num_games=40, output_dir=tmp_path, resume=True, workers=0)
    now = json.loads((tmp_path / "results.json").read_text())
    then = json.loads((SAVED / "results-v1.json").read_text())
    assert then.keys() <= now.keys()
    for old, new in zip(then["agents"], now["agents"], strict=True):
        assert old == {key: new[key] for key in old}


def test_a_damaged_checkpoint_is_refused_by_name(tmp_path):
    (tmp_path / "checkpoint.npz").write_bytes((SAVED / "checkpoint-v1.npz").read_bytes()[:900])
    with pytest.raises(InputError, match=r"checkpoint\.npz: damaged"):
        compare(CALLING, CALLING, output_dir=tmp_path, resume=True)


@pytest.mark.slow
def test_results_that_cannot_be_written_leave_the_old_ones_and_are_still_printed(tmp_path):
    command = "compare", CALLING, CALLING, "-o", tmp_path, "--workers", 0, "-n", 5
    run_arena(*command)
    report = (tmp_path / "report.html").read_bytes()
    limit = resource.RLIMIT_FSIZE, (len(report) // 2,) * 2
    done = run_arena(*command, status=1, preexec_fn=lambda: resource.setrlimit(*limit))
    assert "cannot write" in done.stderr
    assert "10 hands" in done.stdout
    assert (tmp_path / "report.html").read_bytes() == report
    assert not list(tmp_path.glob(".*"))
