"""What holds for every command: the help, counts, Ctrl-C and the policy for users' files."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from inspect import signature
from pkgutil import resolve_name
from typing import get_args

import pytest
from support import ARENA, SAVED, arena_json, run_arena, wait_until
from support.bot_sources import bot, write

import arena
from arena import Blueprint, InputError
from arena.cli.app import COMMANDS, SECTIONS
from arena.historians import OpenHandHistoryHistorian

TRAIN = ["train", "blueprint", "--bets", "pushfold", "--stack", "10", "--workers", "1"]
WRITERS = {
    "solve kuhn": ["solve", "kuhn", "-i", 2, "--plot"],
    "solve leduc": ["solve", "leduc", "-i", 2, "--plot"],
    "solve pushfold": ["solve", "pushfold", "--stack", 5, "--plot"],
    "train blueprint": [*TRAIN, "-i", 10, "-o"],
    "train blueprint --export": [*TRAIN, "-i", 10, "--export"],
    "train pushfold": ["train", "pushfold", "-o"],
    "train pushfold --plot": ["train", "pushfold", "--plot"],
    "chart": ["chart", "@calling", "--plot"],
    "generate": ["generate", "@calling", "-o"],
    "hands stats": ["hands", "stats", SAVED / "hands-1.ohh", "--html"],
    "hands export": ["hands", "export", SAVED / "hands-1.ohh", "-o"],
    "hands convert": ["hands", "convert", SAVED / "hands-1.ohh", "--format", "ohh", "-o"],
}
SMALL_NUMBERS = {"players", "min_players", "max_players", "max_raises", "workers", "abstraction"}
NOT_COUNTS = {"seed", "replay", "port"}


def test_the_help_lists_every_command_whole_under_a_heading():
    shown = run_arena("--help").stdout
    assert "..." not in shown.replace("[ARGS]...", "")
    for title, commands in SECTIONS.items():
        section = shown.partition(f"{title}:")[2].partition("\n\n")[0]
        assert all(f"\n  {words}  " in section for words in commands)
    assert len(COMMANDS) == sum(map(len, SECTIONS.values()))


def test_every_count_may_be_typed_with_a_comma_or_a_suffix():
    checked = 0
    for words, home in COMMANDS.items():
        for name, parameter in signature(resolve_name(home)).parameters.items():
            kind, option = get_args(parameter.annotation) or (None, None)
            if kind in (int, int | None) and name not in SMALL_NUMBERS | NOT_COUNTS:
                assert option.parser, f"{words}: {name} needs count_option"
                checked += option.parser("0.002k") == 2
    assert checked > 5
    assert arena_json("equity", "AA", "random", "-n", "5,000")["deals"] == 5000
    run = "compare", "@all_in", "@folding", "--workers", 0
    assert arena_json(*run, "-n", "0.002k")["games"] == 2


@pytest.mark.slow
def test_a_report_is_written_into_a_pipe_and_never_over_a_read_only_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as reader:
        page = reader.submit(pipe.read_text)
        run_arena(*WRITERS["hands stats"], pipe)
    assert (pipe.is_fifo(), page.result().strip()[-7:]) == (True, "</html>")
    (kept := tmp_path / "report.html").write_text(page.result())
    kept.chmod(0o444)
    for command in (
        [*WRITERS["hands stats"], kept],
        ["compare", "@calling", "@all_in", "-o", tmp_path],
        ["league", "@calling", "@all_in", "-o", tmp_path],
    ):
        assert "read-only" in run_arena(*command, "--force", status=2).stderr


@pytest.mark.parametrize("command", WRITERS)
def test_no_command_replaces_a_users_file_unasked(command, tmp_path):
    (mine := tmp_path / "mine.svg").write_text("<svg>my own drawing</svg>")
    error = run_arena(*WRITERS[command], mine.name, cwd=tmp_path, status=2).stderr
    assert "mine.svg already exists" in error
    assert "--force" in error
    assert mine.read_text() == "<svg>my own drawing</svg>"
    assert os.listdir(tmp_path) == ["mine.svg"]  # noqa: PTH208


@pytest.mark.parametrize(
    "command",
    [
        "generate bot.py -n 2 -o bot.py",
        "generate bot.json -n 2 -o bot.py",
        "generate bot.json -n 2 -o bot.json",
        "compare bot.py @calling -n 2 --save-hands bot.py",
        "compare bot.py @calling -n 2 --isolate --save-hands bot.py",
        "compare results.json @calling -n 2 -o .",
        "duel bot.py @calling --max-hands 4 --save-hands bot.py",
        "duel results.json @calling --max-hands 4 -o .",
        "tournament bot.py @all_in -n 2 --save-hands bot.py",
        "tournament bot.py @all_in -n 2 --blinds blinds.json --save-hands blinds.json",
        "tournament results.json @all_in -n 2 -o .",
        "rate results.json -n 12 --exploit-hands 0 -o .",
        "league results.json @calling -n 2 -o .",
        "chart bot.json --position BTN --probes 1 --plot ranges.svg",
        "play bot.json --no-browser -o bot.json",
        "play @calling --hint bot.py --no-browser -o bot.py",
    ],
)
@pytest.mark.slow
def test_force_never_replaces_a_file_that_the_run_reads(command, tmp_path):
    files = {
        "bot.py": bot(),
        "bot.json": '{"type": "python", "class": "bot.py:MyBot", "files": ["ranges.svg"]}',
        "results.json": '{"type": "calling"}',
        "blinds.json": '[{"small_blind": 50, "big_blind": 100}]',
        "ranges.svg": "<svg/>",
    }
    done = run_arena(*command.split(), "--force", cwd=write(tmp_path, files), status=2)
    assert "this file is being read" in done.stderr
    assert {name: (tmp_path / name).read_text() for name in files} == files


PAIR, SMALL = ("@calling", "@all_in"), {"num_games": 2, "workers": 0}
LIBRARY_WRITERS = {
    "compare": lambda **flag: arena.compare(*PAIR, output_dir="out", **SMALL, **flag),
    "tournament": lambda **flag: arena.tournament(*PAIR, output_dir="out", **SMALL, **flag),
    "duel": lambda **flag: arena.duel(*PAIR, max_hands=4, save_hands="out", workers=0, **flag),
    "generate": lambda **flag: arena.generate(*PAIR, output="out", **SMALL, **flag),
    "rate": lambda **flag: arena.rate("@calling", 12, exploit_hands=0, output_dir="out", **flag),
    "train": lambda **flag: arena.train_blueprint("out", 10, bets="pushfold", stack=10, **flag),
    "spot": lambda **flag: arena.SpotSolution.load(SAVED / "spot-v1.npz").save("out", **flag),
    "historian": lambda **flag: OpenHandHistoryHistorian("out", **flag),
}


@pytest.mark.parametrize(
    ("writer", "flag"),
    [
        *((writer, "force") for writer in LIBRARY_WRITERS),
        *((writer, "resume") for writer in ("compare", "tournament", "train")),
        *((writer, "append") for writer in ("generate", "historian")),
    ],
)
def test_no_is_not_taken_for_true(writer, flag, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=f"^{flag} must be True or False, not 'no'"):
        LIBRARY_WRITERS[writer](**{flag: "no"})
    assert not any(tmp_path.iterdir())


def test_a_switch_may_be_zero_or_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for force, resume in [(0, 0), (1, 0), (0, 1)]:
        assert LIBRARY_WRITERS["compare"](force=force, resume=resume).games == 2


@pytest.mark.parametrize(
    "command",
    [
        "compare @calling @random -n 2 --workers 0 --replay 1",
        "tournament @all_in @random -n 2 --workers 0 --json -o out",
        "league @calling @random -n 2 --workers 0 --json -o out",
        "equity AA random -n 100 --json",
        "solve kuhn -i 2 --json",
        f"{' '.join(TRAIN)} -i 10 --json",
    ],
)
@pytest.mark.slow
def test_every_seed_that_the_library_takes_can_be_typed(command, tmp_path):
    run_arena(*command.split(), "--seed", 2**64 - 1, cwd=tmp_path)
    run_arena(*command.split(), "--seed", 2**64, cwd=tmp_path, status=2)


@pytest.mark.slow
def test_a_plot_is_forced_through_a_link_and_then_renewed(tmp_path):
    (target := tmp_path / "target").write_text("mine")
    (link := tmp_path / "plot.svg").symlink_to(target)
    run_arena(*WRITERS["solve kuhn"], link, "--force")
    run_arena(*WRITERS["solve leduc"], link)
    assert link.is_symlink()
    assert "Leduc" in target.read_text()


@pytest.mark.slow
def test_a_picture_that_was_changed_or_is_not_ours_is_kept(tmp_path):
    run_arena(*WRITERS["solve kuhn"], plot := tmp_path / "plot.svg")
    (copy := tmp_path / "copy.svg").write_bytes(plot.read_bytes())
    plot.write_text(plot.read_text().replace("Kuhn", "Mine"))
    for kept in (plot, copy):
        before = kept.read_bytes()
        assert "--force" in run_arena(*WRITERS["solve leduc"], kept, status=2).stderr
        assert kept.read_bytes() == before


@pytest.mark.slow
def test_a_second_training_into_one_file_is_refused(tmp_path):
    output = tmp_path / "blueprint.npz"
    command = [*ARENA, *TRAIN, "-o", output, "-i", "1e12", "-c", "5k"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as first:
        try:
            wait_until(output.exists)
            for flag in ("--resume", "--force"):
                assert "another run" in run_arena(*TRAIN, "-o", output, flag, status=2).stderr
        finally:
            first.kill()
    done = Blueprint.load(output).iterations
    assert arena_json(*TRAIN, "-o", output, "--resume", "-i", f"{done:,}")["resumed_from"] == done


INTERRUPTED_AT = """
import os, runpy, signal, sys

def interrupt():
    os.kill(os.getpid(), signal.SIGINT)
    sum(range(9))

def in_a_finalizer():
    type("Dropped", (), {"__del__": lambda self: interrupt()})()

def as_another_error():
    try:
        interrupt()
    except KeyboardInterrupt:
        pass
    raise ImportError("could not import datetime")

class Finder:
    def find_spec(self, name, *rest):
        if name == module and sys.meta_path.remove(self) is None:
            globals()[how]()

module, how = sys.argv[1:]
sys.meta_path.insert(0, Finder())
sys.argv[1:] = ["solve", "leduc", "-i", "1e9"]
runpy.run_module("arena", run_name="__main__")
"""


@pytest.mark.parametrize(
    ("module", "how"),
    [("typer", "interrupt"), ("numpy", "in_a_finalizer"), ("numpy", "as_another_error")],
)
def test_an_early_ctrl_c_ends_the_command_without_a_traceback(module, how):
    command = [sys.executable, "-P", "-c", INTERRUPTED_AT, module, how]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


@pytest.mark.parametrize("command", ["compare", "tournament", "league"])
@pytest.mark.slow
def test_a_run_ends_by_naming_its_report(command, tmp_path):
    done = run_arena(command, "@calling", "@all_in", "-n", 4, "-o", "out", "--json", cwd=tmp_path)
    assert done.stderr.endswith("Saved the report as out/report.html\n")
    assert (tmp_path / "out" / "report.html").is_file() and "Saved" not in done.stdout
