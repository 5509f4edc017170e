"""The manual's examples run, and its links lead somewhere. A ```py block is only a fragment."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import ARENA, ROOT, run_arena

README = ROOT / "README.md"
PAGES = [README, ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
TUTORIAL = ROOT / "docs" / "guides" / "tutorial.md"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page != TUTORIAL and blocks(page, "python")],
    ids=lambda page: page.name,
)
@pytest.mark.slow
def test_python_examples_run(page, tmp_path):
    (tmp_path / "examples_of_the_page.py").write_text("\n".join(blocks(page, "python")))
    run([sys.executable, "examples_of_the_page.py"], tmp_path)


@pytest.mark.slow
def test_the_tutorial_goes_as_it_says(tmp_path):
    for source in blocks(TUTORIAL, "python"):
        (tmp_path / source.split()[1]).write_text(source)
    printed = run(["bash", "-e", "-c", "".join(blocks(TUTORIAL, "sh"))], tmp_path)
    assert "WaryBot is better than MyBot" in printed
    worst = json.loads((tmp_path / "advice" / "results.json").read_text())["leaks"][0]
    assert (worst["played"], worst["better"]) == ("call", "fold")
    assert worst["gain_bb_per_hand"] > 1 and "flop" in worst["streets"]
    assert (tmp_path / "decisions.parquet").read_bytes().startswith(b"PAR1")


@pytest.mark.slow
def test_the_readmes_commands_run(tmp_path):
    """As written, but shortened: of a repeated flag, the last counts."""
    shorter = {
        "compare": "-n 1 --seatings 30",
        "rate": "-n 12 --exploit-hands 4",
        "leaks": "-n 100",
        "tune": "--max-hands 3000 -s 1",
        "duel": "--max-hands 400 -s 1",
        "league": "-n 1",
        "generate": "-n 20",
    }
    constructor = "    def __init__(self, raise_at=0.7):\n        self.raise_at = raise_at\n"
    tunable = blocks(README, "python")[0].replace("0.7", "self.raise_at") + constructor
    (tmp_path / "my_bot.py").write_text(tunable)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    lines = re.findall(r"(?:^|/)arena (.*)", "".join(blocks(README, "sh")), re.MULTILINE)
    commands = [shlex.split(line, comments=True) for line in lines]
    assert {words[0] for words in commands} == {*shorter, "play"}
    for words in commands:
        if words[0] in shorter:
            flags = [*shorter[words[0]].split(), "--workers", 0]
            is_too_short_to_pass = "--gate" in words
            done = run_arena(*words, *flags, cwd=tmp_path, status=int(is_too_short_to_pass))
            assert ("too short" in " ".join(done.stdout.split())) >= is_too_short_to_pass
            continue
        serve = [*ARENA, *words, "--no-browser"]
        with subprocess.Popen(serve, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
            address = server.stdout.readline()
            server.send_signal(signal.SIGINT)
        assert "http://127.0.0.1:" in address
    assert (tmp_path / "rating" / "report.html").exists() and (tmp_path / "hands.ohh").exists()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), f"there is no {file}"
        assert not anchor or anchor in anchors(target), f"{target.name} has no heading #{anchor}"


def test_the_readme_lists_every_page():
    paths = [str(page.relative_to(ROOT)) for page in PAGES if page != README]
    missing = [path for path in paths if f"]({path}) |" not in README.read_text()]
    assert not missing, "add these to a table of pages in README.md"
